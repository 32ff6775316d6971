package provider

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"examen/runner/provider/testdata/providertest"
)

func TestFaultsAreToldApart(t *testing.T) {
	failing := providertest.Error
	body := func(status int, text string, header ...string) mockTurn {
		turn := mockTurn{Status: status, Body: text}
		if len(header) > 0 {
			turn.Header = http.Header{header[0]: header[1:]}
		}
		return turn
	}
	for i, c := range []struct {
		turn mockTurn
		kind FaultKind
		says string
	}{
		{failing(529, "overloaded_error", "Overloaded"), Passing, "HTTP 529: Overloaded"},
		{body(408, ""), Passing, "HTTP 408"},
		{body(409, ""), Passing, "HTTP 409"},
		{providertest.HTMLPage(502), Passing, "an HTML page Bad Gateway"},
		{providertest.HTMLPage(200), Passing, "an HTML page"},
		{mockTurn{Reset: true}, Passing, ""},
		{mockTurn{Text: "1", Cut: true}, Passing, "closed before"},
		{body(200, ""), Passing, "closed before"},
		{body(200, "{}"), Passing, "closed before"},
		{events(`{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`), Passing, "Overloaded"},
		{events(`{"a":` + strings.Repeat("[", 1_000_000)), Passing, "nested too deeply"},
		{body(400, "", "X-Should-Retry", "true"), Passing, ""},
		{body(500, "", "X-Should-Retry", "false"), Rejected, ""},
		{providertest.RateLimited(0), RateLimited, "Too many"},
		{events(`{"type":"error","error":{"code":429,"message":"Slow down"}}`), RateLimited, "Slow down"},
		{body(402, "in-flight budget", "Retry-After", "1"), RateLimited, ""},
		{body(429, `[{"error":{"code":429,"message":"You exceeded your current quota","status":"RESOURCE_EXHAUSTED"}}]`), RateLimited, "quota"},
		{failing(400, "context_length_exceeded", "The maximum context length is 10"), Rejected, "context length"},
		{body(413, ""), Rejected, "413"},
		{body(500, strings.Repeat("[", 60_000)), Passing, "…"},
		{providertest.SpentQuota(), Fatal, "add credit"},
		{failing(429, "project_spend_limit_exceeded", "No"), Fatal, "is spent"},
		{failing(429, "organization_usage_limit_exceeded", "No"), Fatal, "is spent"},
		{body(429, `{"error":{"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}}`), Fatal, "is spent"},
		{failing(400, "invalid_request_error", "You have reached your specified API usage limits."), Fatal, "is spent"},
		{failing(400, "invalid_request_error", "Your credit balance is too low"), Fatal, "is spent"},
		{body(402, ""), Fatal, "is spent"},
		{failing(401, "authentication_error", "invalid x-api-key"), Fatal, "_API_KEY to a valid key"},
		{body(400, `[{"error":{"message":"API key not valid."}}]`), Fatal, "key was refused"},
		{body(403, "no"), Fatal, "denied"},
		{failing(404, "not_found_error", "model: nope"), Fatal, "unknown or retired"},
		{body(400, `{"error":"nope is not a valid model ID"}`), Fatal, "unknown or retired"},
		{failing(429, "rate_limit_exceeded", "Limit reached on requests per day (RPD): Limit 1000. Please try again in 7h12m0.5s."), Fatal, "resume in 7h12m,"},
		{failing(429, "rate_limit_exceeded", "Limit reached on tokens per day (TPD). Please try again in 43.2s."), Fatal, "once it resets"},
		{body(429, `{"error":{"code":429,"message":"Rate limit exceeded: free-models-per-day"}}`), Fatal, "once it resets"},
		{body(429, `{"message":"Daily token allowance used up"}`), Fatal, "once it resets"},
		{body(429, `{"message":"Trial keys are limited to 1000 API calls / month"}`), Fatal, "once it resets"},
		{body(429, `[{"error":{"details":[{"violations":[{"quotaId":"GenerateRequestsPerDayPerProject"}]},{"retryDelay":"31s"}]}}]`), Fatal, "once it resets"},
		{body(429, "Please retry after 86400 seconds."), Fatal, "resume in 24h0m"},
		{body(429, "The window resets in 2 hours, 5 minutes"), Fatal, "resume in 2h5m"},
		{body(429, "Slow down", "Retry-After", "10800"), Fatal, "resume in 3h0m"},
		{body(429, "The limits are 60 per minute and 1000 per day. Try again in 2s."), RateLimited, ""},
		{body(429, "Busy today; retry in 3 attempts or 59 minutes"), RateLimited, ""},
		{body(503, "Maintenance", "Retry-After", "10800"), Passing, ""},
		{failing(400, "api_error", "registry.ollama.ai/library/phi4-reasoning does not support tools"), Fatal, "cannot use tools"},
		{failing(404, "", "No endpoints found that support tool use."), Fatal, "cannot use tools"},
		{failing(400, "BadRequestError", `"auto" tool choice requires --enable-auto-tool-choice`), Fatal, "cannot use tools"},
		{failing(500, "server_error", "tools param requires --jinja flag"), Fatal, "cannot use tools"},
		{failing(400, "invalid_request_error", "`tool calling` is not supported with this model"), Fatal, "cannot use tools"},
		{body(400, `{"code":"Client specified an invalid argument","error":"Incorrect API key provided"}`), Fatal, "key was refused"},
		{body(404, "404 page not found"), Fatal, "_BASE_URL has the form"},
	} {
		t.Run(fmt.Sprint(i, c.says), func(t *testing.T) {
			eachProtocol(t, func(t *testing.T, model string) {
				fault := faultOf(t, scripted(t, model, always(c.turn)), thinking())
				equal(t, fault.Error(), fault.Kind, c.kind)
				contains(t, fault, c.says)
			})
		})
	}
}

func TestAChatStreamThatIsNotWhole(t *testing.T) {
	for _, turn := range []mockTurn{
		events(`{"choices":[{"delta":{"content":"1"}}]}`, "[DONE]"),
		events(`{"choices":[{"delta":{"content":"1"}}],"usage":{"completion_tokens":1}}`),
		events(`{"choices":[{"delta":{"content":"1"}}],"usage":{"completion_tokens":1}}`, `{"choices":[{"delta":{"content":"2"}}],"usage":{"completion_tokens":2}}`, "[DONE]"),
		events(`{"choices":[{"delta":{"content":"1"},"finish_reason":"error"}]}`, "[DONE]"),
		{Status: 200, Body: `{"error":{"code":502,"message":"Upstream failed"}}`},
	} {
		equal(t, turn.Body, faultOf(t, scripted(t, viaChat, always(turn)), question()).Kind, Passing)
	}
}

func TestACutStreamReportsWhatItCost(t *testing.T) {
	fault := faultOf(t, scripted(t, viaMessages, always(mockTurn{Text: "1", Cut: true})), question())
	equal(t, "input", fault.Usage.Input, 5)
}

func TestAProxysPageDoesNotStopAModelThatHasAnswered(t *testing.T) {
	turn := mockTurn{Text: "1"}
	mock := scripted(t, viaChat, func(*mockRequest) mockTurn {
		defer func() { turn = providertest.HTMLPage(403) }()
		return turn
	})
	ask(t, mock, question())
	equal(t, "kind", faultOf(t, mock, question()).Kind, Passing)
}

func TestWaitHints(t *testing.T) {
	const date = "Sat, 02 Jan 2027 10:00:"
	for _, c := range []struct {
		header http.Header
		body   string
		want   time.Duration
	}{
		{header: http.Header{"Retry-After": {"2"}}, want: 2 * time.Second},
		{header: http.Header{"Retry-After": {"0.25"}}, want: 250 * time.Millisecond},
		{header: http.Header{"Retry-After": {"2"}, "Retry-After-Ms": {"1500"}}, want: 1500 * time.Millisecond},
		{header: http.Header{"Retry-After": {date + "07 GMT"}, "Date": {date + "00 GMT"}}, want: 7 * time.Second},
		{header: http.Header{"Retry-After": {date + "00 GMT"}, "Date": {date + "07 GMT"}}},
		{header: http.Header{"Retry-After": {"-1"}}},
		{header: http.Header{"Retry-After": {"NaN"}}},
		{header: http.Header{"Retry-After": {"1e300"}}, want: 24 * time.Hour},
		{body: "Please try again in 1m26.4s.", want: 86400 * time.Millisecond},
		{body: "Please try again in 20ms. Visit us.", want: 20 * time.Millisecond},
		{body: `[{"error":{"details":[{"reason":"x"},{"retryDelay":"31s"}]}}]`, want: 31 * time.Second},
	} {
		mock := scripted(t, viaChat, always(mockTurn{Status: 429, Header: c.header, Body: c.body}))
		equal(t, fmt.Sprint(c.header), faultOf(t, mock, question()).Wait, c.want)
	}
}

func TestAddressesThatDoNotWork(t *testing.T) {
	server := httptest.NewUnstartedServer(nil)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	client := open(t, viaChat, providertest.EnvFor(strings.Replace(server.URL, "//", "//me:hunter2@", 1)))
	equal(t, "an untrusted certificate", faultOf(t, client, question()).Kind, Fatal)
	server.Close()
	fault := faultOf(t, client, question())
	equal(t, "a closed port", fault.Kind, Unreachable)
	equal(t, "shows the password", strings.Contains(fault.Error(), "hunter2"), false)
}

func TestAStallIsAFaultAndASlowStreamIsNot(t *testing.T) {
	client := func(model string, turn mockTurn, limit string) Client {
		env := providertest.Start(t, always(turn)).Env()
		env[idleTimeoutName] = limit
		return open(t, model, env)
	}
	eachProtocol(t, func(t *testing.T, model string) {
		for _, turn := range []mockTurn{{Text: "1", Stall: true}, {Delay: time.Hour}} {
			fault := faultOf(t, client(model, turn, "0.05"), thinking())
			equal(t, "kind", fault.Kind, Passing)
			contains(t, fault, "stalled for 50ms")
		}
	})
	slow := mockTurn{Text: strings.Repeat("a ", 120), Pace: 10 * time.Millisecond}
	equal(t, "reply", ask(t, client(viaChat, slow, "1s"), question()).Steps[0].Text, slow.Text)
}

func TestTheIdleLimitFollowsTheServer(t *testing.T) {
	var p idlePolicy
	equal(t, "at first", p.limits(shortestIdle), silences{10 * time.Minute, 30 * time.Second})
	for range 20 {
		p.replied(silences{time.Second, time.Millisecond})
	}
	equal(t, "with a quick server", p.limits(shortestIdle), silences{30 * time.Second, 30 * time.Second})
	p.stalled(30 * time.Second)
	equal(t, "after a stall", p.limits(shortestIdle), silences{time.Minute, time.Minute})
	p.replied(silences{50 * time.Second, time.Second})
	equal(t, "with a slow one", p.limits(shortestIdle), silences{500 * time.Second, 30 * time.Second})
}

func TestAnEndlessReplyMeetsALimit(t *testing.T) {
	filler := strings.Repeat("x", 1<<16)
	for repeated, limit := range map[string]string{
		`data: {"choices":[{"delta":{"content":"` + filler + `"}}]}` + "\n\n": "4 MB of text",
		filler:                   "8 MB in one event",
		"data: " + filler + "\n": "8 MB in one event",
		":" + filler + "\n":      "64 MB of events",
	} {
		env := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			for write(w, repeated) {
			}
		})
		fault := faultOf(t, open(t, viaChat, env), question())
		equal(t, "kind", fault.Kind, Rejected)
		contains(t, fault, limit)
	}
}

func TestAnEchoedKeyIsScrubbed(t *testing.T) {
	const key = providertest.Key
	eachProtocol(t, func(t *testing.T, model string) {
		for _, turn := range []mockTurn{
			providertest.Error(401, "authentication_error", "Incorrect key:"+key),
			providertest.Error(500, "api_error", strings.Repeat("x", 380)+key),
			events(`{"type":"error","error":{"message":"` + key + `"}}`),
			{Status: 302, Header: http.Header{"Location": {"/login/" + key}}},
			{Thinking: "It is " + key, Text: key, Calls: []providertest.Call{{Tool: key, Arguments: key}}},
		} {
			all := ""
			response, err := scripted(t, model, always(turn)).Stream(t.Context(), withTools(), func(d Delta) { all += d.Tool + d.Text })
			if response != nil {
				for _, step := range response.Steps {
					all += step.Text + step.Tool + string(step.Opaque)
				}
			}
			all += fmt.Sprint(err)
			contains(t, all, "[key]")
			equal(t, all, strings.Contains(all, key[:12]), false)
		}
	})
}

func TestARedirectCarriesNoKeyElsewhere(t *testing.T) {
	var strays atomic.Int32
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { strays.Add(1) })["OPENAI_BASE_URL"]
	eachProtocol(t, func(t *testing.T, model string) {
		fault := faultOf(t, scripted(t, model, always(mockTurn{Status: 307, Header: http.Header{"Location": {elsewhere}}})), thinking())
		equal(t, "kind", fault.Kind, Fatal)
		contains(t, fault, elsewhere)
	})
	equal(t, "requests elsewhere", strays.Load(), 0)
}
