// Package provider speaks to the model APIs. A client makes one attempt at one
// request and says what kind of fault stopped it; retrying and pacing belong
// to the runner. A stream that ends early is a fault, never an answer.
//
// A request is fitted to its model (settings*.go), written (request*.go), sent
// (client*.go) and read (reply*.go), or else fails (failure*.go). What differs by
// API is in chat_*.go, messages_*.go and responses_*.go.
//
// A new vendor is an entry in vendors, a new API one in protocols, and a new way
// to answer a refused setting one in remedies.
package provider

import (
	"context"
	"encoding/json"
	"time"

	"examen/data/record"
)

// Client asks one model. It is safe for concurrent use.
type Client interface {
	// Stream makes one attempt. onDelta, which may be nil, gets the reply as it
	// arrives. The error is a *Fault.
	Stream(ctx context.Context, request *Request, onDelta func(Delta)) (*Response, error)
}

// Request is a conversation so far, and how to continue it.
type Request struct {
	Steps       []record.Step // the system prompt first, if there is one
	Tools       []record.ToolSpec
	Temperature *float64
	MaxTokens   int    // for the answer; thinking gets its own allowance on top
	Thinking    string // off, low, medium or high
	Logprobs    bool
	Params      json.RawMessage // an object of further fields for the body; see CheckParams

	// Continues says that a later request may hold the reply, as it always may with tools.
	Continues bool
	// OneOff says that no later request will share the system prompt, so that it would be dear to cache.
	OneOff bool

	// OnAccepted, if set, is called once the provider has begun to answer, which
	// is when a cached prefix becomes readable.
	OnAccepted func()
	// Trial is never sent. It tells a simulated model what it is being asked.
	Trial *record.Summary
}

// Bytes is about the size of the request's prompt.
func (r *Request) Bytes() int {
	const aroundTool = 200
	size := StepBytes(r.Steps)
	for _, tool := range r.Tools {
		size += len(tool.Description) + len(tool.Parameters) + aroundTool
	}
	return size
}

// StepBytes is about the size of some steps in a prompt.
func StepBytes(steps []record.Step) (size int) {
	const aroundStep = 20
	for i := range steps {
		size += len(steps[i].Text) + len(steps[i].Opaque) + aroundStep
	}
	return size
}

// Delta is a piece of a reply. Its text may end inside a grapheme, but not
// inside a UTF-8 sequence.
type Delta struct {
	Kind   record.StepKind // Thinking, Reply or ToolCall
	Begins bool            // this piece opens a new step
	Tool   string          // on the piece that opens a tool call
	Text   string
}

// Response is one whole turn by the model.
type Response struct {
	ID      string        // the server's own for this reply, if it gave one
	Steps   []record.Step // Thinking, Reply and ToolCall, in order; the runner sets Turn
	Ending  record.Ending // a turn that was not Finished holds no tool calls
	Usage   record.Usage
	CostUSD *float64 // what the provider says that it charged, if it says
	Version string   // the model that answered, as the provider names it, and a router's backend
	Refusal string   // the provider's reason, if it gave one, for Refused or MalformedCall

	// ContextFull says that a TokenCap was the end of the context, so that no larger cap would help.
	ContextFull bool

	Tokens []Token // the reply's tokens, when logprobs were asked for and given

	Sent  string   // the settings that really went out, such as "temperature 0, max_tokens 16"
	Notes []string // each setting that the model refused or is known to ignore
}

// Token is one token of a reply, with the likeliest tokens at its place.
type Token struct {
	Text string
	Top  []Logprob
}

// Logprob is a token's log-probability.
type Logprob struct {
	Text  string
	Value float64
}

// FaultKind says what the runner should do about a fault.
type FaultKind uint8

const (
	Passing     FaultKind = iota // retry: 5xx, a reset, a stream cut or stalled
	RateLimited                  // retry, and slow down
	Unreachable                  // nothing answers at the address: wait for it
	Rejected                     // this request will never work; others may
	Fatal                        // no request will work: a bad key, an unknown model, spent credit
	Abandoned                    // the context ended first; the fault wraps its error
)

// Fault is a failed attempt. Its text never holds a key or a password.
type Fault struct {
	Kind  FaultKind
	Cause string
	Cure  string        // what the user can do, for a fatal fault
	Wait  time.Duration // the provider's own hint, if it gave one
	// TooLong says that the request was Rejected for the size of its prompt.
	TooLong bool
	// ContextFull says that the prompt is TooLong for the model itself, and not for a rate limit.
	ContextFull bool

	// Usage and CostUSD are what the provider had reported when the attempt ended.
	// Of a stream that broke off, that may be less than the bill.
	Usage   record.Usage
	CostUSD *float64
	// Accepted means that the attempt may have been billed, whatever Usage says: the
	// provider had begun to answer, or was sent the request and did not refuse it.
	Accepted bool
	// OutputBytes is how much thinking, reply and tool arguments had arrived.
	OutputBytes int

	wrapped error
}

func (f *Fault) Unwrap() error { return f.wrapped }

func (f *Fault) Error() string {
	if f.Cure == "" {
		return f.Cause
	}
	return f.Cause + "; " + f.Cure
}
