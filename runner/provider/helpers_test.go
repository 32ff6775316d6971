package provider

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
)

type (
	mockRequest = providertest.Request
	mockTurn    = providertest.Turn
)

// Models that reach each protocol when they are asked to think.
const (
	viaMessages  = "anthropic/claude-sonnet-4-6"
	viaChat      = "vllm/qwen"
	viaResponses = "openai/gpt-6-luna"
)

func eachProtocol(t *testing.T, test func(t *testing.T, model string)) {
	for _, model := range []string{viaMessages, viaChat, viaResponses} {
		t.Run(model, func(t *testing.T) { test(t, model) })
	}
}

var tools = []record.ToolSpec{{Name: "fetch", Description: "Fetches.", Parameters: []byte(`{"type":"object"}`)}}

func question() *Request {
	return &Request{
		Steps:       []record.Step{{Kind: record.System, Text: "Be \"brief\".\n"}, {Kind: record.User, Text: "1 or 2?"}},
		Temperature: new(0.0), MaxTokens: 16, Thinking: "off",
	}
}

func thinking() *Request {
	r := question()
	r.Thinking = "low"
	return r
}

func withTools() *Request {
	r := thinking()
	r.Tools = tools
	return r
}

func open(t testing.TB, model string, env map[string]string) Client {
	t.Helper()
	client, err := Open(model, NewEnv(env))
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// recorder is a mock that remembers what it was asked.
type recorder struct {
	Client
	mu   sync.Mutex
	seen []*mockRequest
}

func scripted(t *testing.T, model string, script providertest.Script) *recorder {
	r := &recorder{}
	server := providertest.Start(t, func(request *mockRequest) mockTurn {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.seen = append(r.seen, request)
		return script(request)
	})
	env := server.Env()
	env["MY_LAB_BASE_URL"] = server.URL + "/v1"
	r.Client = open(t, model, env)
	return r
}

func always(turn mockTurn) providertest.Script { return func(*mockRequest) mockTurn { return turn } }

func (r *recorder) requests() []*mockRequest {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.seen)
}

func (r *recorder) last() *mockRequest { return r.requests()[len(r.requests())-1] }

func serve(t testing.TB, handler http.HandlerFunc) map[string]string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return providertest.EnvFor(server.URL)
}

func write(w io.Writer, text string) bool {
	_, err := io.WriteString(w, text)
	return err == nil
}

// events is a stream written by hand.
func events(data ...string) mockTurn {
	return mockTurn{Status: http.StatusOK, Body: "data: " + strings.Join(data, "\n\ndata: ") + "\n\n"}
}

func chatEvents(deltas ...string) mockTurn {
	var data []string
	for _, delta := range deltas {
		data = append(data, `{"choices":[{"delta":`+delta+`}]}`)
	}
	return events(append(data, `{"choices":[{"delta":{},"finish_reason":"stop"}]}`, "[DONE]")...)
}

func ask(t *testing.T, client Client, r *Request) *Response {
	t.Helper()
	response, err := client.Stream(t.Context(), r, nil)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

// watchSteps also returns the steps as a viewer would build them from the deltas.
func watchSteps(t *testing.T, client Client, r *Request) (*Response, []record.Step) {
	t.Helper()
	var shown []record.Step
	response, err := client.Stream(t.Context(), r, func(d Delta) {
		if d.Begins {
			shown = append(shown, record.Step{Kind: d.Kind, Tool: d.Tool})
		}
		shown[len(shown)-1].Text += d.Text
	})
	if err != nil {
		t.Fatal(err)
	}
	return response, shown
}

func faultOf(t *testing.T, client Client, r *Request) *Fault {
	t.Helper()
	response, err := client.Stream(t.Context(), r, nil)
	fault, ok := errors.AsType[*Fault](err)
	if !ok {
		t.Fatalf("got %+v, %v; want a fault", response, err)
	}
	return fault
}

func outline(steps []record.Step) string {
	var parts []string
	for _, step := range steps {
		parts = append(parts, fmt.Sprintf("%s:%s%s", step.Kind, step.Tool, step.Text))
	}
	return strings.Join(parts, "|")
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); !strings.Contains(text, want) {
		t.Errorf("got %q, want it to hold %q", text, want)
	}
}
