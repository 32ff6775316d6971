package providertest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"examen/data/record"
)

// Turn is a scripted reply, or a fault in its place.
type Turn struct {
	Thinking string
	Redacted bool // thinking happened, and is not shown
	Text     string
	Calls    []Call
	Capped   bool
	Refused  bool
	// Usage defaults to a token for every four bytes, with a system prompt of
	// 1,024 tokens or more cached from its first use.
	Usage record.Usage
	// Logprobs are the likeliest tokens at the start of Text.
	Logprobs map[string]float64

	Delay time.Duration // before the response begins
	Pace  time.Duration // between events; text streams a word to an event

	// A Status sends Header and Body in place of a reply.
	Status int
	Header http.Header
	Body   string

	Reset   bool // break the connection without a response
	Cut     bool // close cleanly after the content, before the stop reason and the end marker
	Stall   bool // fall silent at that point, until the client leaves
	Expired bool // in a batch: the request never ran
}

// Call is a tool call. Its arguments need not be valid JSON.
type Call struct{ Tool, Arguments string }

// Say is a script that always gives the same reply.
func Say(text string) Script { return func(*Request) Turn { return Turn{Text: text} } }

// Error is an error response that reads as both Anthropic's and OpenAI's.
func Error(status int, code, message string) Turn {
	const form = `{"type":"error","error":{"type":%[1]s,"code":%[1]s,"message":%s}}`
	return Turn{Status: status, Body: fmt.Sprintf(form, quote(code), quote(message))}
}

// RateLimited is a 429, with a Retry-After unless wait is 0.
func RateLimited(wait time.Duration) Turn {
	turn := Error(http.StatusTooManyRequests, "rate_limit_error", "Too many requests")
	if wait > 0 {
		turn.Header = http.Header{"Retry-After": {strconv.FormatFloat(wait.Seconds(), 'f', -1, 64)}}
	}
	return turn
}

// SpentQuota is the 429 that no retry cures.
func SpentQuota() Turn {
	return Error(http.StatusTooManyRequests, "insufficient_quota", "You exceeded your current quota")
}

// HTMLPage is an error page from a proxy.
func HTMLPage(status int) Turn {
	return Turn{
		Status: status, Header: http.Header{"Content-Type": {"text/html"}},
		Body: "<html>\n<head><title>" + http.StatusText(status) + "</title></head>\n<body>Try later.</body>\n</html>\n",
	}
}

// Signature is what the server signs the model's nth turn of thinking with, from 1.
func Signature(turn int) string { return "signed+/" + strconv.Itoa(turn) + "==" }

// rendering is a turn in one protocol, both streamed and whole.
type rendering struct {
	content, ending []string // events
	whole           string
}

func (t *Turn) render(r *Request) rendering {
	switch r.Protocol {
	case Messages:
		return t.renderMessages(r)
	case Responses:
		return t.renderResponses(r)
	}
	return t.renderChat(r)
}

func (t *Turn) serve(ctx context.Context, w http.ResponseWriter, r *Request) {
	control := http.NewResponseController(w)
	sleep(ctx, t.Delay)
	switch {
	case t.Reset:
		conn, _, _ := control.Hijack()
		if tcp, ok := conn.(*net.TCPConn); ok {
			_ = tcp.SetLinger(0) // failing that, a plain close is fault enough
			tcp.Close()
		}
		return
	case t.Status != 0:
		w.Header().Set("Content-Type", "application/json")
		maps.Copy(w.Header(), t.Header)
		w.WriteHeader(t.Status)
		send(w, t.Body)
		return
	case r.Whole:
		w.Header().Set("Content-Type", "application/json")
		send(w, t.render(r).whole)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	rendered := t.render(r)
	if !t.Cut && !t.Stall {
		rendered.content = append(rendered.content, rendered.ending...)
	}
	for _, event := range rendered.content {
		send(w, event)
		if t.Pace > 0 && control.Flush() == nil {
			sleep(ctx, t.Pace)
		}
	}
	if t.Stall && control.Flush() == nil {
		<-ctx.Done()
	}
}

// send ignores a client that has gone, as tests make them do.
func send(w io.Writer, text string) { _, _ = io.WriteString(w, text) }

func sleep(ctx context.Context, length time.Duration) {
	if length > 0 {
		select {
		case <-time.After(length):
		case <-ctx.Done():
		}
	}
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // it replaces invalid UTF-8, and only reports it
	return string(quoted)
}

// words are the quoted pieces in which a text streams.
func words(text string) (pieces []string) {
	for word := range strings.SplitAfterSeq(text, " ") {
		if word != "" {
			pieces = append(pieces, quote(word))
		}
	}
	return pieces
}

func list(values []string) string { return "[" + strings.Join(values, ",") + "]" }

// namedEvent is an event whose data repeats its name. members begins with a comma.
func namedEvent(name, members string, args ...any) string {
	return "event: " + name + "\ndata: {\"type\":\"" + name + `"` + fmt.Sprintf(members, args...) + "}\n\n"
}

func callID(r *Request, index int) string { return fmt.Sprintf(`"call_%d_%d"`, r.Turns+1, index) }

// logprobs is the list that goes with the first word, or an empty one.
func (t *Turn) logprobs(r *Request, word int) string {
	if !r.Logprobs || word > 0 || len(t.Logprobs) == 0 || t.Text == "" {
		return "[]"
	}
	entry := func(token string, value float64) string {
		return fmt.Sprintf(`{"token":%s,"logprob":%g,"bytes":[]`, token, value)
	}
	var top []string
	likeliest := func(a, b string) int { return cmp.Or(cmp.Compare(t.Logprobs[b], t.Logprobs[a]), cmp.Compare(a, b)) }
	for _, token := range slices.SortedFunc(maps.Keys(t.Logprobs), likeliest) {
		top = append(top, entry(quote(token), t.Logprobs[token])+"}")
	}
	return "[" + entry(words(t.Text)[0], t.Logprobs[t.Text]) + `,"top_logprobs":` + list(top) + "}]"
}

// openAIUsage takes the protocol's words for input and output.
func (t *Turn) openAIUsage(input, output string) string {
	u := t.Usage
	return fmt.Sprintf(`{"%[1]s_tokens":%[3]d,"%[2]s_tokens":%[4]d,"total_tokens":%[5]d,`+
		`"%[1]s_tokens_details":{"cached_tokens":%[6]d,"cache_write_tokens":%[7]d},`+
		`"%[2]s_tokens_details":{"reasoning_tokens":%[8]d}}`,
		input, output, u.Prompt(), u.Output, u.Prompt()+u.Output, u.CacheRead, u.CacheWrite, u.Reasoning)
}

// stopReason takes the protocol's words for each way of ending.
func (t *Turn) stopReason(finished, calls, capped, refused string) string {
	switch {
	case t.Refused:
		return refused
	case t.Capped:
		return capped
	case len(t.Calls) > 0:
		return calls
	}
	return finished
}
