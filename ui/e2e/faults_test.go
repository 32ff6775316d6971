package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
)

var overloaded = providertest.Error(503, "overloaded_error", "Overloaded")

func TestAFifthOfRequestsFailingChangesNothing(t *testing.T) {
	each(t, []string{claude, gpt, reasoner}, func(t *testing.T, model string) {
		faults := []turn{
			providertest.RateLimited(0), overloaded, providertest.HTMLPage(502), {Reset: true},
			{Text: "B", Cut: true}, {Text: "B", Stall: true},
		}
		var failing atomic.Bool
		var attempts counter
		u, server := served(t, func(r *request) turn {
			luck := draw(r.User, r.System, strconv.Itoa(attempts.add(r.System+r.User)))
			if failing.Load() && luck < 0.2 {
				return faults[int(luck*5*float64(len(faults)))]
			}
			return fallible(r)
		})
		u.Env = append(u.Env, "EXAMEN_IDLE_TIMEOUT=1s")
		u.capitals(100, "thinking: low")
		u.do("run study.yaml --yes --model " + model)
		clean := u.counted("done", 400, 0)
		failing.Store(true)
		u.ends(0, "run study.yaml --yes --model "+model, "retries")
		equal(t, "figures", figures(u.counted("done", 400, 0)), figures(clean))
		between(t, "requests", server.Requests(), 860, 1200)
	})
}

func TestAnOutagePausesARun(t *testing.T) {
	t.Parallel()
	const length = 17 * time.Second // longer than one request's retries last
	var users []user
	var runs []*process
	for _, fault := range []*turn{nil, &overloaded, {Reset: true}} {
		var answered, began atomic.Int64
		handler := providertest.New(func(r *request) turn {
			if answered.Load() >= 100 && fault != nil {
				if began.CompareAndSwap(0, time.Now().UnixNano()); time.Since(time.Unix(0, began.Load())) < length {
					return *fault
				}
			}
			answered.Add(1)
			reply := fallible(r)
			reply.Delay = 10 * time.Millisecond
			return reply
		})
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		u := newUser(t)
		u.pointAt(server.URL)
		u.capitals(150)
		users, runs = append(users, u), append(runs, u.start("run study.yaml --concurrency 4 --model "+local))
		if fault == nil {
			until(t, "some answers", func() bool { return answered.Load() >= 100 })
			go server.Config.Close()
			time.AfterFunc(length, func() { serveAgain(t, server.Listener.Addr().String(), handler) })
		}
	}
	for i, run := range runs {
		run.ends(0, "trying again")
		users[i].counted("done", 600, 0)
	}
}

func serveAgain(t *testing.T, address string, handler http.Handler) {
	for t.Context().Err() == nil {
		listener, err := net.Listen("tcp", address)
		if err != nil { // the port is lent to a connection
			time.Sleep(100 * time.Millisecond)
			continue
		}
		go func() { _ = http.Serve(listener, handler) }() // until the listener closes
		<-t.Context().Done()
		listener.Close()
	}
}

func TestARequestThatAlwaysFailsBecomesAnError(t *testing.T) {
	t.Parallel()
	var mended atomic.Bool
	u, server := served(t, func(r *request) turn {
		switch {
		case mended.Load():
		case strings.Contains(r.User, "postcard 3?"):
			return providertest.Error(500, "api_error", "This one breaks us")
		case strings.Contains(r.User, "postcard 4?") && strings.Contains(r.System, "France"):
			return providertest.Error(400, "invalid_request_error", "Not this one")
		}
		return paris(r)
	})
	u.capitals(50)
	u.ends(0, "run study.yaml --model "+gpt, "6 of the trials ended in errors")
	near(t, "errors are not wrong answers", u.counted("done", 194, 6).Get("cells.1.balanced.value"), 1)

	mended.Store(true)
	before := server.Requests()
	u.do("resume")
	u.counted("done", 200, 0)
	equal(t, "requests by resume", server.Requests()-before, 6)
	equal(t, "trials", len(u.trials()), 200)
}

func TestAFirstItemThatFailsEverywhereDoesNotStopTheModel(t *testing.T) {
	t.Parallel()
	var first atomic.Value
	u, _ := served(t, func(r *request) turn {
		question, _, _ := strings.Cut(r.User, "?")
		if first.CompareAndSwap(nil, question); first.Load() == question {
			return providertest.Error(400, "invalid_request_error", "Not this one")
		}
		return paris(r)
	})
	u.capitals(5, "repeats: 8")
	u.do("run study.yaml --concurrency 1 --model " + gpt)
	u.counted("done", 128, 32)
}

func TestAHopelessModelStopsAtOnceAndCanBeResumed(t *testing.T) {
	cases := map[string]struct {
		reply turn
		says  []string
	}{
		"bad key":       {providertest.Error(401, "authentication_error", "Incorrect key "+providertest.Key), []string{"key was refused", "OPENAI_API_KEY"}},
		"unknown model": {providertest.Error(404, "model_not_found", "No such model"), []string{"unknown or retired"}},
		"spent quota":   {providertest.SpentQuota(), []string{"quota is spent", "resume"}},
		"unreadable":    {turn{Text: "Let me think about"}, []string{"readable", "Let me think about", "max_tokens"}},
		"all refused":   {providertest.Error(400, "invalid_request_error", "No thanks"), []string{"No thanks"}},
	}
	each(t, []string{"bad key", "unknown model", "spent quota", "unreadable", "all refused"}, func(t *testing.T, name string) {
		var mended atomic.Bool
		var wasted atomic.Int64
		u, _ := served(t, func(r *request) turn {
			if r.Model == "gpt-4o" && !mended.Load() {
				wasted.Add(1)
				return cases[name].reply
			}
			return paris(r)
		})
		u.capitals(200)
		result := u.ends(1, "run study.yaml --model "+gpt+" --model "+local, cases[name].says...)
		lacks(t, result.Stdout+result.Stderr+u.read("examen.db"), providertest.Key)
		between(t, "requests to the hopeless model", wasted.Load(), 1, 200)
		equal(t, "the other model's answers", u.report().Get(`cells.#(model=="vllm/local")#.answered`).Raw, "[400,400]")
		mended.Store(true)
		u.do("resume")
		u.counted("done", 1600, 0)
	})
}

func TestNothingAtTheAddress(t *testing.T) {
	t.Parallel()
	gone := httptest.NewServer(http.NotFoundHandler())
	gone.Close()
	u := newUser(t, "HTTPS_PROXY="+gone.URL)
	u.pointAt(gone.URL)
	u.capitals(50)
	u.ends(1, "run study.yaml --model "+local, "resume when the server answers")
	u.counted("stopped", 0, 0)
	result := u.Try("run", "anomaly", "--model", "sim/steady")
	between(t, "status of a failed download", result.Status, 1, 2)
	holds(t, result.Stderr, "--data")
}

func TestAShortenedPromptStopsTheRun(t *testing.T) {
	each(t, []string{"2048", "4096"}, func(t *testing.T, context string) {
		var limit atomic.Int64
		size, _ := strconv.ParseInt(context, 10, 64)
		limit.Store(size)
		u, server := served(t, func(r *request) turn {
			reply := paris(r)
			reply.Usage = record.Usage{Input: min(limit.Load(), int64(len(r.System)+len(r.User))/4), Output: 1}
			return reply
		})
		u.capitals(200, "instruction: "+strings.Repeat("Answer with one letter. ", 850))
		u.ends(1, "run study.yaml --model ollama/small", "context limit", context)
		between(t, "requests", server.Requests(), 1, 100)
		equal(t, "answers to a cut prompt", u.report().Get("trials.answered").Int(), 0)
		limit.Store(1 << 20)
		u.do("resume")
		u.counted("done", 800, 0)
	})
}

func TestAnEndlessReplyMeetsALimit(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for more := strings.Repeat("la ", 3000); r.Context().Err() == nil; {
			fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%q}}]}\n\n", more)
		}
	}))
	t.Cleanup(server.Close)
	u := newUser(t)
	u.pointAt(server.URL)
	u.capitals(1)
	u.ends(1, "run study.yaml --model "+local, "no trial got an answer", "4 MB")
}

func TestAnEchoedKeyIsNeverKept(t *testing.T) {
	each(t, []string{claude, gpt, local}, func(t *testing.T, model string) {
		u, _ := served(t, func(r *request) turn {
			if draw(r.User) < 0.3 {
				return providertest.Error(400, "invalid_request_error", "Bad request from "+providertest.Key)
			}
			return turn{Thinking: "My key is " + providertest.Key, Text: "A\nSigned, " + providertest.Key}
		})
		u.capitals(10)
		result := u.ends(0, "run study.yaml --model "+model, "[key]")
		all := result.Stdout + result.Stderr + u.read("examen.db")
		for _, line := range []string{"export", "export -f csv", "export -f inspect", "report -f html", "report -f json", "search key"} {
			all += u.do(line)
		}
		lacks(t, all, providertest.Key)
	})
}

func TestKeysComeFromDotEnv(t *testing.T) {
	t.Parallel()
	var sent counter
	server := providertest.Start(t, func(r *request) turn {
		sent.add(r.Header.Get("Authorization"))
		return paris(r)
	})
	u := newUser(t, "OPENAI_BASE_URL="+server.URL+"/v1")
	u.capitals(1)
	u.Write(".env", "VLLM_BASE_URL="+server.URL+"/v1\r\nVLLM_API_KEY=from-the-file\r\n")
	u.do("run study.yaml --model " + local)
	equal(t, "requests with the key", sent.get("Bearer from-the-file"), 4)
}
