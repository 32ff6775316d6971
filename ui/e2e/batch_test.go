package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
)

var batchAPIs = []string{claude, gpt}

// intercepted is served, with a handler that may answer in the provider's place.
func intercepted(t *testing.T, script providertest.Script, handle func(http.ResponseWriter, *http.Request, http.Handler)) (user, *providertest.Server) {
	provider := providertest.New(script)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, provider) }))
	t.Cleanup(server.Close)
	u := newUser(t)
	u.pointAt(server.URL)
	u.capitals(25)
	return u, provider
}

func submitsBatch(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/batches")
}

func TestABatchGivesALiveRunsResultsAtHalfThePrice(t *testing.T) {
	each(t, batchAPIs, func(t *testing.T, model string) {
		u, server := served(t, fallible) // its results come in reverse order
		u.capitals(200, "max_tokens: 64")
		u.do("run study.yaml --model " + model)
		live := u.report()
		u.do("run study.yaml --batch --model " + model)
		batch := u.counted("done", 800, 0)
		equal(t, "figures", figures(batch), figures(live))
		near(t, "cost", batch.Get("cost_usd"), live.Get("cost_usd").Float()/2)
		equal(t, "batches", server.Batches(), 1)
	})
}

func TestAKilledBatchRunPaysOnce(t *testing.T) {
	var names []string
	for _, model := range batchAPIs {
		names = append(names, model+" before it arrives", model+" before its id", model+" while it runs")
	}
	each(t, names, func(t *testing.T, name string) {
		model, moment, _ := strings.Cut(name, " ")
		var reached atomic.Bool
		killed := newGate(t)
		u, server := intercepted(t, fallible, func(w http.ResponseWriter, r *http.Request, provider http.Handler) {
			if reached.Load() || submitsBatch(r) == (moment == "while it runs") || strings.HasSuffix(r.URL.Path, "/files") {
				provider.ServeHTTP(w, r)
				return
			}
			if moment == "before its id" {
				provider.ServeHTTP(httptest.NewRecorder(), r)
			}
			reached.Store(true)
			killed.wait()
		})
		run := u.start("run study.yaml --batch --model " + model)
		until(t, moment, reached.Load)
		run.kill()
		killed.open()
		u.ends(2, "resume --batch=false", "collect it first")
		u.do("resume")
		u.counted("done", 100, 0)
		equal(t, "requests", server.Requests(), 100)
		equal(t, "batches", server.Batches(), 1)
	})
}

func TestALostReplyToASubmissionIsNotSubmittedAgain(t *testing.T) {
	each(t, batchAPIs, func(t *testing.T, model string) {
		u, server := served(t, fallible)
		server.OnSubmit(func() { panic(http.ErrAbortHandler) })
		u.capitals(25)
		u.do("run study.yaml --batch --model " + model)
		u.counted("done", 100, 0)
		equal(t, "batches", server.Batches(), 1)
	})
}

func TestFailedAndExpiredRequestsAreAskedAgainByResume(t *testing.T) {
	each(t, batchAPIs, func(t *testing.T, model string) {
		var mended atomic.Bool
		u, server := served(t, func(r *request) turn {
			switch {
			case mended.Load():
			case strings.Contains(r.User, "postcard 3?"):
				return overloaded
			case strings.Contains(r.User, "postcard 4?"):
				return turn{Expired: true}
			}
			return paris(r)
		})
		u.capitals(25)
		u.ends(0, "run study.yaml --batch --model "+model, "8 of the trials")
		u.counted("done", 92, 8)
		u.ends(0, "resume", "8 of the trials")
		mended.Store(true)
		u.do("resume --batch=false")
		equal(t, "batches", server.Batches(), 2)
		u.counted("done", 100, 0)
		equal(t, "requests", server.Requests(), 116)
	})
}

func TestResultsThatComeShortAreFetchedAgainNotPaidAgain(t *testing.T) {
	each(t, batchAPIs, func(t *testing.T, model string) {
		var mended atomic.Bool
		u, server := intercepted(t, fallible, func(w http.ResponseWriter, r *http.Request, provider http.Handler) {
			if mended.Load() || !strings.HasSuffix(r.URL.Path, "/results") && !strings.HasSuffix(r.URL.Path, "/content") {
				provider.ServeHTTP(w, r)
				return
			}
			whole := httptest.NewRecorder()
			provider.ServeHTTP(whole, r)
			fmt.Fprint(w, strings.Join(strings.SplitAfter(whole.Body.String(), "\n")[:60], ""))
		})
		u.ends(1, "run study.yaml --batch --model "+model, "lack 40 of its 100")
		u.counted("stopped", 60, 0)
		mended.Store(true)
		u.do("resume")
		u.counted("done", 100, 0)
		equal(t, "requests", server.Requests(), 100)
	})
}

func TestABatchThatIsTooLargeIsSplit(t *testing.T) {
	each(t, batchAPIs, func(t *testing.T, model string) {
		var uploaded atomic.Int64
		u, server := intercepted(t, fallible, func(w http.ResponseWriter, r *http.Request, provider http.Handler) {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			if lines := bytes.Count(body, []byte(`"custom_id"`)); lines > 0 {
				uploaded.Store(int64(lines))
			}
			switch {
			case uploaded.Load() <= 30 || strings.HasSuffix(r.URL.Path, "/files"):
				provider.ServeHTTP(w, r)
			case model == claude:
				http.Error(w, `{"error":{"type":"request_too_large","message":"Too large"}}`, http.StatusRequestEntityTooLarge)
			default: // it is taken, and fails when it is checked
				fmt.Fprint(w, `{"id":"big","status":"failed","errors":{"data":[{"code":"token_limit_exceeded","message":"Enqueued token limit reached"}]}}`)
			}
		})
		u.ends(0, "run study.yaml --batch --model "+model, "smaller batches")
		u.counted("done", 100, 0)
		equal(t, "requests and batches", fmt.Sprint(server.Requests(), server.Batches()), "100 4")
	})
}

func TestABatchRecordsTheSettingsThatItWasSentWith(t *testing.T) {
	each(t, batchAPIs, func(t *testing.T, model string) {
		u, _ := served(t, func(r *request) turn {
			if strings.Contains(r.User, "postcard 3?") {
				return providertest.Error(400, "invalid_request_error", "temperature is not supported")
			}
			return paris(r)
		})
		u.capitals(25)
		u.do("run study.yaml --batch --model " + model)
		lacks(t, gjson.Get(u.do("report -f json"), "warnings").Raw, "temperature")
		holds(t, u.do("report -f md"), "temperature 0")
	})
}

func TestBatchesKeepToTheBudget(t *testing.T) {
	each(t, batchAPIs, func(t *testing.T, model string) {
		u, server := served(t, func(r *request) turn {
			reply := paris(r)
			reply.Usage = record.Usage{Input: 150, Output: 60}
			return reply
		})
		u.capitals(100, "max_tokens: 64")
		u.ends(1, "run study.yaml --batch --budget 0.02 --model "+model, "budget is spent")
		between(t, "cost", u.counted("stopped", server.Requests(), 0).Get("cost_usd").Float(), 0.018, 0.02)
		u.do("resume --budget 5")
		u.counted("done", 400, 0)
		equal(t, "requests", server.Requests(), 400)
	})
}
