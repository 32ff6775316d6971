package provider

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
)

func TestAFaultSaysWhetherItMayHaveBeenBilled(t *testing.T) {
	eachProtocol(t, func(t *testing.T, model string) {
		for _, c := range []struct {
			turn mockTurn
			want string
		}{
			{mockTurn{Thinking: "Hm", Text: "It is", Calls: twoCalls[1:], Cut: true}, "true 9"},
			{mockTurn{Reset: true}, "true 0"},
			{providertest.HTMLPage(504), "true 0"},
			{providertest.Error(500, "api_error", "Oops"), "false 0"},
			{providertest.RateLimited(0), "false 0"},
			{events(`{"type":"error","error":{"type":"overloaded_error"}}`), "false 0"},
		} {
			fault := faultOf(t, scripted(t, model, always(c.turn)), withTools())
			equal(t, fault.Error(), fmt.Sprint(fault.Accepted, fault.OutputBytes), c.want)
		}
	})
	closed := httptest.NewServer(nil)
	closed.Close()
	equal(t, "a closed port", faultOf(t, open(t, viaChat, providertest.EnvFor(closed.URL)), question()).Accepted, false)
}

func TestAnAbandonedRequestSaysSoToo(t *testing.T) {
	eachProtocol(t, func(t *testing.T, model string) {
		for when, want := range map[string]string{"before": "false 0", "waiting": "true 0", "streaming": "true 5"} {
			ctx, cancel := context.WithCancel(t.Context())
			mock := scripted(t, model, func(*mockRequest) mockTurn {
				if when == "waiting" {
					cancel()
					return mockTurn{Delay: time.Hour}
				}
				return mockTurn{Text: "Paris", Stall: true}
			})
			if when == "before" {
				cancel()
			}
			_, err := mock.Stream(ctx, thinking(), func(Delta) { cancel() })
			cancel()
			fault, ok := errors.AsType[*Fault](err)
			if !ok || fault.Kind != Abandoned || !errors.Is(err, context.Canceled) {
				t.Fatalf("%s: got %#v", when, err)
			}
			equal(t, when, fmt.Sprint(fault.Accepted, fault.OutputBytes), want)
			equal(t, when+": usage", fault.Usage.Input > 0, when == "streaming" && model == viaMessages)
		}
	})
}

func TestAWholeReplyOutlivesItsConnection(t *testing.T) {
	const finish, usage = `{"choices":[{"delta":{"content":"1"},"finish_reason":"stop"}]}`, `{"usage":{"prompt_tokens":3,"completion_tokens":1}}`
	broken := func(turn mockTurn) Client {
		return open(t, viaChat, serve(t, func(w http.ResponseWriter, _ *http.Request) {
			write(w, turn.Body)
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		}))
	}
	equal(t, "broken after its usage", outline(ask(t, broken(events(finish, usage)), question()).Steps), "reply:1")
	equal(t, "broken before it", faultOf(t, broken(events(finish)), question()).Kind, Passing)
	equal(t, "closed with no [DONE]", outline(ask(t, scripted(t, viaChat, always(events(finish))), question()).Steps), "reply:1")

	capped := events(`{"choices":[{"delta":{"content":"1"}}]}`, `{"usage":{"completion_tokens":16}}`, "[DONE]")
	equal(t, "no finish reason, at the cap", ask(t, scripted(t, viaChat, always(capped)), question()).Ending, record.TokenCap)
}

func TestOpenRoutersCost(t *testing.T) {
	cost := func(model, members string) string {
		stream := events(`{"choices":[{"delta":{"content":"1"},"finish_reason":"stop"}],"usage":{"prompt_tokens":3,`+members+`}}`, "[DONE]")
		usd := ask(t, scripted(t, model, always(stream)), question()).CostUSD
		if usd == nil {
			return "unknown"
		}
		return fmt.Sprint(*usd)
	}
	const upstream = `"cost_details":{"upstream_inference_cost":2}`
	for members, want := range map[string]string{
		`"cost":0.25,` + upstream: "0.25", `"cost":0.25,"is_byok":true,` + upstream: "2.25", `"cost":0`: "0",
		`"cost":null`: "unknown", `"cost":-1`: "unknown", `"cost":{"total":1}`: "unknown",
	} {
		equal(t, members, cost("openrouter/a/b", members), want)
	}
	equal(t, "in unknown units", cost("my-lab/a", `"cost":0`), "unknown")

	failed := events(`{"error":{"code":502,"message":"Upstream failed"},"usage":{"prompt_tokens":3,"cost":0.5}}`)
	equal(t, "of a fault", *faultOf(t, scripted(t, "openrouter/a/b", always(failed)), question()).CostUSD, 0.5)
}

func TestABatchThatIsGone(t *testing.T) {
	ignore := func(string, *Response, error) error { return nil }
	eachBatchAPI(t, func(t *testing.T, model string) {
		server := providertest.Start(t, providertest.Say("1"))
		batcher := openBatcher(t, model, server.Env())
		id, err := submit(t, batcher, "t", question(), 1)
		equal(t, "submit", err, nil)
		server.DeleteBatches()
		_, err = batcher.Poll(t.Context(), id)
		equal(t, fmt.Sprint("poll: ", err), errors.Is(err, ErrBatchGone), true)
		equal(t, "results", errors.Is(batcher.Results(t.Context(), id, ignore), ErrBatchGone), true)
	})
	for _, c := range []struct {
		model, batch string
		results      mockTurn
		gone         bool
	}{
		{viaMessages, `{"processing_status":"ended","archived_at":"2027-01-01T00:00:00Z"}`, mockTurn{Status: 200}, true},
		{viaMessages, `{"processing_status":"ended","archived_at":null}`, invalid("The results have expired"), true},
		{viaResponses, `{"status":"completed","output_file_id":"f"}`, providertest.Error(404, "invalid_request_error", "No such File object: f"), true},
		{viaResponses, `{"status":"completed","request_counts":{"completed":1}}`, mockTurn{Status: 200}, true},
		{viaResponses, `{"status":"completed","output_file_id":"f"}`, providertest.HTMLPage(404), false},
		{viaResponses, `{"status":"completed","output_file_id":"f"}`, providertest.Error(401, "invalid_api_key", "The key has expired"), false},
	} {
		batcher := openBatcher(t, c.model, serve(t, func(w http.ResponseWriter, r *http.Request) {
			if !mentions(r.URL.Path, "/results", "/content") {
				write(w, c.batch)
				return
			}
			w.WriteHeader(c.results.Status)
			write(w, c.results.Body)
		}))
		_, err := batcher.Poll(t.Context(), "b")
		err = errors.Join(err, batcher.Results(t.Context(), "b", ignore))
		equal(t, fmt.Sprint(c.batch, err), errors.Is(err, ErrBatchGone), c.gone)
	}
}

func TestABatchAtOpenAITakesOneAPI(t *testing.T) {
	server := providertest.Start(t, providertest.Say("1"))
	batcher := openBatcher(t, viaResponses, server.Env())
	plain, _ := batcher.Encode("t-0", question())
	thoughtful, _ := batcher.Encode("t-1", thinking())
	_, err := batcher.Submit(t.Context(), "t", [][]byte{plain, thoughtful})
	contains(t, err, "cannot mix")
	equal(t, "batches", server.Batches(), 0)
}
