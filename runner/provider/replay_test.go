package provider

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"examen/data/record"
)

// recording is a line of the index of recorded replies.
type recording struct {
	File, Protocol string
	Status         int
	Expected       struct {
		Text, Thinking, Stop, Model, Upstream string
		Calls                                 []struct{ ID, Name, Arguments string } `json:"tool_calls"`
		Usage                                 record.Usage
		Cost                                  *float64
		Error                                 *struct{ Message string }
	}
}

// The recordings whose outcome does not follow from their stop reason or their status.
var (
	recordedEndings = map[string]record.Ending{
		"openai/chat-gpt-4o-2024-08-06-refusal.sse": record.Refused,
		"groq/gpt-oss-120b-error.sse":               record.MalformedCall,
		"openrouter/minimax-m2-free-error.sse":      record.TokenCap,
	}
	endingOfStop = map[string]record.Ending{"refusal": record.Refused, "length": record.TokenCap}
	// The one error that came with a 200 is a spent quota.
	kindOfStatus = map[int]FaultKind{200: Fatal, 400: Rejected, 401: Fatal, 404: Fatal, 429: RateLimited}
)

func TestRecordedReplies(t *testing.T) {
	folder := filepath.Join("..", "..", "..", "shared", "wire")
	index, err := os.ReadFile(filepath.Join(folder, "index.jsonl"))
	if err != nil {
		t.Skip("no reference material")
	}
	for line := range strings.Lines(string(index)) {
		var r recording
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		t.Run(r.File, func(t *testing.T) {
			body, err := os.ReadFile(filepath.Join(folder, r.File))
			if err != nil {
				t.Fatal(err)
			}
			r.check(t, scripted(t, r.model(), always(mockTurn{Status: r.Status, Body: string(body)})))
		})
	}
}

func (r *recording) model() string {
	prefix, _, _ := strings.Cut(r.File, "/")
	v, _ := splitName(prefix)
	switch {
	case r.Protocol == "responses":
		return viaResponses
	case r.Expected.Cost != nil:
		return "openrouter/a/b"
	case v.custom():
		return "my-lab/a"
	}
	return prefix + "/a"
}

func (r *recording) check(t *testing.T, mock *recorder) {
	want := r.Expected
	response, err := mock.Stream(t.Context(), withTools(), nil)
	equal(t, "requests", len(mock.requests()), 1)
	equal(t, "protocol", strings.Contains(string(mock.last().Protocol), r.Protocol), true)
	ending, listed := recordedEndings[r.File]
	if want.Error != nil && !listed {
		fault, ok := errors.AsType[*Fault](err)
		if !ok {
			t.Fatalf("got %+v, want a fault", response)
		}
		equal(t, fault.Error(), fault.Kind, kindOfStatus[r.Status])
		equal(t, "accepted", fault.Accepted, r.Status == http.StatusOK)
		contains(t, fault, want.Error.Message)
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	if !listed {
		ending = endingOfStop[want.Stop]
	}
	texts := map[record.StepKind]string{}
	for _, step := range response.Steps {
		texts[step.Kind] += step.CallID + step.Tool + step.Text
	}
	var calls string
	for _, call := range want.Calls {
		calls += call.ID + call.Name + call.Arguments
	}
	equal(t, "ending", response.Ending, ending)
	equal(t, "text", strings.TrimSpace(texts[record.Reply]), strings.TrimSpace(want.Text))
	equal(t, "thinking", strings.TrimSpace(texts[record.Thinking]), strings.TrimSpace(want.Thinking))
	equal(t, "calls", texts[record.ToolCall], calls)
	equal(t, "usage", response.Usage, want.Usage)
	equal(t, "version", response.Version, strings.TrimSuffix(want.Model+" via "+want.Upstream, " via "))
	if r.File == "xai/grok-4-fast-reasoning-call.sse" { // the index leaves out a cost in ticks
		want.Cost = new(0.0001487)
	}
	equal(t, "has a cost", response.CostUSD != nil, want.Cost != nil)
	if response.CostUSD != nil && want.Cost != nil {
		equal(t, "cost", *response.CostUSD, *want.Cost)
	}
}
