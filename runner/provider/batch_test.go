package provider

import (
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"examen/runner/provider/testdata/providertest"
)

func openBatcher(t *testing.T, model string, env map[string]string) Batcher {
	batcher, err := OpenBatcher(model, NewEnv(env))
	if err != nil {
		t.Fatal(err)
	}
	return batcher
}

func submit(t *testing.T, batcher Batcher, token string, r *Request, count int) (string, error) {
	var lines [][]byte
	for i := range count {
		line, err := batcher.Encode(fmt.Sprint(token, "-", i), r)
		equal(t, "encoding", err, nil)
		lines = append(lines, line)
	}
	return batcher.Submit(t.Context(), token, lines)
}

func results(t *testing.T, batcher Batcher, id string) string {
	all := map[string]string{}
	err := batcher.Results(t.Context(), id, func(customID string, r *Response, err error) error {
		if fault, ok := errors.AsType[*Fault](err); ok {
			all[customID] = []string{"passing", "limited", "unreachable", "rejected", "fatal", "abandoned"}[fault.Kind]
		} else {
			all[customID] = fmt.Sprint(outline(r.Steps), ",", r.Usage.Prompt())
		}
		return nil
	})
	equal(t, "results", err, nil)
	return fmt.Sprint(all)
}

func eachBatchAPI(t *testing.T, test func(t *testing.T, model string)) {
	for _, model := range []string{viaMessages, "openai/unfamiliar", viaResponses} {
		t.Run(model, func(t *testing.T) { test(t, model) })
	}
}

func TestABatchWithPartialFailureAndExpiry(t *testing.T) {
	eachBatchAPI(t, func(t *testing.T, model string) {
		server := providertest.Start(t, func(r *mockRequest) mockTurn {
			equal(t, "streams", r.Get("stream").Exists() || r.Get("stream_options").Exists(), false)
			equal(t, "prompt", outline(r.Steps), outline(question().Steps))
			return map[string]mockTurn{
				"t-0": {Thinking: "Hm", Text: "1"},
				"t-1": providertest.Error(400, "invalid_request_error", "No"),
				"t-2": {Expired: true},
				"t-3": providertest.Error(500, "api_error", "Oops"),
				"t-4": {Text: "2"},
			}[r.CustomID]
		})
		server.HoldBatches(true)
		batcher := openBatcher(t, model, server.Env())
		id, err := submit(t, batcher, "t", thinking(), 5)
		equal(t, "submit", err, nil)
		status, err := batcher.Poll(t.Context(), id)
		equal(t, fmt.Sprint("held ", err), status, BatchStatus{State: "in_progress", Total: 5})

		server.HoldBatches(false)
		batcher = openBatcher(t, model, server.Env())
		status, err = batcher.Poll(t.Context(), id)
		equal(t, fmt.Sprint("ended ", err), status, BatchStatus{State: status.State, Ended: true, Total: 5, Succeeded: 2, Failed: 3})
		equal(t, "results", results(t, batcher, id), "map[t-0:thinking:Hm|reply:1,5 t-1:rejected t-2:passing t-3:passing t-4:reply:2,5]")

		full := errors.New("disk full")
		equal(t, "the caller's error", batcher.Results(t.Context(), id, func(string, *Response, error) error { return full }), full)
	})
}

func TestABatchWhoseIDWasLostIsFound(t *testing.T) {
	eachBatchAPI(t, func(t *testing.T, model string) {
		server := providertest.Start(t, providertest.Say("1"))
		batcher, since := openBatcher(t, model, server.Env()), time.Now()
		server.OnSubmit(func() { panic(http.ErrAbortHandler) })
		_, err := submit(t, batcher, "mine", question(), 2)
		contains(t, err, "closed before")
		equal(t, "batches", server.Batches(), 1)

		server.OnSubmit(nil)
		for i := range 7 {
			_, err := submit(t, batcher, fmt.Sprint("other", i), question(), 2)
			equal(t, "submit", err, nil)
		}
		find := func(token string, count int) string {
			id, err := batcher.Find(t.Context(), token, since, count)
			return fmt.Sprint(id, " ", err)
		}
		equal(t, "among its like", find("mine", 2), "batch_1 <nil>")
		equal(t, "never sent", find("absent", 2), " <nil>")

		server.HoldBatches(true)
		equal(t, "none of its size", find("absent", 3), " <nil>")
		want := "batch_1 <nil>"
		if model == viaMessages {
			want = " " + ErrUndecided.Error()
		}
		equal(t, "in progress", find("mine", 2), want)

		server.HoldBatches(false)
		equal(t, "once ended", find("mine", 2), "batch_1 <nil>")
	})
}

func TestABatchTeachesTheNextOne(t *testing.T) {
	eachBatchAPI(t, func(t *testing.T, model string) {
		batcher := openBatcher(t, model, providertest.Start(t, func(r *mockRequest) mockTurn {
			if r.Temperature != nil {
				return providertest.Error(400, "invalid_request_error", "temperature is not supported")
			}
			return mockTurn{Text: "1"}
		}).Env())
		for _, want := range []string{"map[t-0:passing t-1:passing]", "map[t-0:reply:1,5 t-1:reply:1,5]"} {
			id, err := submit(t, batcher, "t", question(), 2)
			equal(t, fmt.Sprint("results ", err), results(t, batcher, id), want)
		}
		_, notes := batcher.Describe(question())
		contains(t, notes, "temperature 0 was not sent")
	})
}

func TestManyLinesOfOneRefusalAreOneLesson(t *testing.T) {
	refusal := providertest.Error(400, "invalid_request_error", `"thinking.type.enabled" is not supported`)
	batcher := openBatcher(t, "anthropic/new", providertest.Start(t, always(refusal)).Env())
	id, err := submit(t, batcher, "t", thinking(), 2)
	equal(t, fmt.Sprint("results ", err), results(t, batcher, id), "map[t-0:passing t-1:passing]")
	sent, _ := batcher.Describe(thinking())
	contains(t, sent, "thinking adaptive")
}

func TestABatchRefusedAsAWholeSaysWhy(t *testing.T) {
	for code, kind := range map[string]FaultKind{"token_limit_exceeded": RateLimited, "model_not_found": Fatal, "invalid_json_line": Rejected} {
		env := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			write(w, `{"id":"b","status":"failed","errors":{"data":[{"code":"`+code+`","message":"Because"}]}}`)
		})
		status, err := openBatcher(t, viaResponses, env).Poll(t.Context(), "b")
		equal(t, fmt.Sprint(code, err), status.Failure.Kind, kind)
		contains(t, status.Failure, "Because")
	}
}

func TestWhatABatchCannotTake(t *testing.T) {
	contains(t, CheckBatch("vllm/x"), "only anthropic/ and openai/")
	_, err := openBatcher(t, viaMessages, variables{"ANTHROPIC_API_KEY": "k"}).Encode("a b", question())
	contains(t, err, "not a valid custom id")
}
