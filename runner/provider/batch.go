package provider

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"examen/data/record"
)

// Batcher sends requests through a provider's batch API. Each method makes one
// attempt, and its error is a *Fault or the context's.
//
// To pay only once, save a unique token before Submit and begin every custom id
// with it. If Submit fails with a Passing fault or is interrupted, the
// batch may exist all the same: Find settles that.
type Batcher interface {
	// Client asks live. A setting that it learns to leave out is left out of
	// later lines too.
	Client
	// Limits bounds one batch. bytes is a bound on the sum of its lines' lengths.
	Limits() (requests, bytes int)
	// Encode writes one request as a line. A custom id is 1 to 64 letters,
	// digits, hyphens and underscores.
	Encode(customID string, r *Request) ([]byte, error)
	// Describe gives the Sent and Notes of a request as Encode would write it
	// now. Results cannot know them.
	Describe(r *Request) (sent string, notes []string)
	Submit(ctx context.Context, token string, lines [][]byte) (id string, err error)
	// Find looks for a batch of count requests that was submitted with this token
	// at or after since. An empty id means that there is surely none. Its error is
	// ErrUndecided while a batch that may be the one cannot yet be told apart.
	Find(ctx context.Context, token string, since time.Time, count int) (id string, err error)
	Poll(ctx context.Context, id string) (BatchStatus, error)
	// Results streams an ended batch's results, in any order, until each returns
	// an error. A request that expired or was cancelled has a Passing fault, or no
	// result at all, and was not billed.
	Results(ctx context.Context, id string, each func(customID string, r *Response, err error) error) error
}

// BatchStatus is how far a batch has come.
type BatchStatus struct {
	State                    string // in the provider's words
	Ended                    bool
	Total, Succeeded, Failed int
	Failure                  *Fault // why the provider refused the batch as a whole
}

// ErrUndecided means that Find must be asked again later. Anthropic shows a
// batch's custom ids only once it has ended.
var ErrUndecided error = &Fault{Kind: Passing, Cause: "a batch that may be this run's is still in progress; waiting for it, so as not to pay twice"}

// clockSlack allows for a clock that is ahead of the provider's.
const clockSlack = time.Hour

// OpenBatcher makes a batcher for an anthropic/ or openai/ model. It sends nothing.
func OpenBatcher(model string, env Env) (Batcher, error) {
	if err := CheckBatch(model); err != nil {
		return nil, err
	}
	c, err := newClient(model, env)
	if err != nil {
		return nil, err
	}
	if c.vendor == anthropic {
		return &anthropicBatcher{batcher{client: c}}, nil
	}
	return &openAIBatcher{batcher{client: c}}, nil
}

// CheckBatch reports a model whose provider has no batch API. It needs no key.
func CheckBatch(model string) error {
	if v, _, _ := splitName(model); v != anthropic && v != openAI {
		return record.InputErrorf("%s: only anthropic/ and openai/ models have a batch API", record.ModelLabel(model))
	}
	return nil
}

// batcher is what the two batch APIs share.
type batcher struct {
	*client
	encoded atomic.Pointer[settings] // of the first line, to learn from its refusal
}

func (b *batcher) Describe(r *Request) (string, []string) {
	s := b.fit(*b.traits.Load(), r)
	return s.String(), s.notes
}

func (b *batcher) line(customID string, r *Request, wrap func(path string, body any) any) ([]byte, error) {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	if customID == "" || len(customID) > 64 || strings.Trim(customID, allowed) != "" {
		return nil, &Fault{Kind: Rejected, Cause: "not a valid custom id: " + customID}
	}
	s := b.fit(*b.traits.Load(), r)
	s.batch = true
	b.encoded.CompareAndSwap(nil, s)
	var line bytes.Buffer
	err := b.encode(&line, wrap(s.protocol.path, s.protocol.request(b.client, s, r)), r)
	return line.Bytes(), err
}

// result reads one request's reply, or else judges the error that stands for it.
func (b *batcher) result(p *protocol, body []byte, err error) (*Response, error) {
	t, sent := *b.traits.Load(), b.encoded.Load()
	reply := b.newTurn(t, &settings{}, &Request{}, nil)
	if err == nil {
		err = p.newDecoder(reply).whole(body)
	}
	response, fault := b.conclude(reply, err)
	if fault == nil {
		return response, nil
	}
	if f, ok := errors.AsType[*failure](err); ok && sent != nil {
		// Starting from the guess makes one lesson of a thousand lines' same refusal.
		guess := guessTraits(b.vendor, b.name)
		if lesson := b.learn(guess, sent, f); lesson != guess {
			t.refused, t.off, t.lessThought = t.refused|lesson.refused, max(t.off, lesson.off), max(t.lessThought, lesson.lessThought)
			b.traits.Store(new(t))
			fault.Kind = Passing
		}
	}
	return nil, fault
}

// upload is a body made of parts that are not copied.
type upload struct {
	contentType string
	parts       [][]byte
}

const slowestUpload = 50_000 // bytes a second

func (u *upload) size() (total int64) {
	for _, part := range u.parts {
		total += int64(len(part))
	}
	return total
}

// joined puts lines between a head and a tail.
func joined(head string, lines [][]byte, separator, tail string) [][]byte {
	parts, between := [][]byte{[]byte(head)}, []byte(separator)
	for i, line := range lines {
		if i > 0 {
			parts = append(parts, between)
		}
		parts = append(parts, line)
	}
	return append(parts, []byte(tail))
}

// fetch makes a request, which is a POST if it has a body, and has read take the response.
func (b *batcher) fetch(ctx context.Context, path string, body *upload, read func(io.Reader) error) error {
	limits := silences{2 * time.Minute, 2 * time.Minute}
	if fixed := b.patience.fixed; fixed > 0 {
		limits = silences{fixed, fixed}
	}
	if body != nil {
		limits.before += time.Duration(body.size()/slowestUpload) * time.Second
	}
	dog := watch(ctx, limits)
	defer dog.stop()
	request := b.newRequest(dog.ctx, http.MethodGet, path, nil)
	if body != nil {
		request.Method, request.Header = http.MethodPost, b.header.Clone()
		request.Header.Set("Content-Type", body.contentType)
		readers := make([]io.Reader, len(body.parts))
		for i, part := range body.parts {
			readers[i] = bytes.NewReader(part)
		}
		if request.ContentLength = body.size(); request.ContentLength > 0 {
			request.Body = io.NopCloser(io.MultiReader(readers...))
		}
	}
	response, err := b.do(request)
	if err == nil {
		defer response.Body.Close()
		b.answered.Store(true)
		dog.body = response.Body
		err = read(steady{dog})
	}
	own, isOwn := errors.AsType[callersError](err)
	switch {
	case err == nil:
		return nil
	case isOwn:
		return own.error
	case ctx.Err() != nil:
		return ctx.Err()
	case dog.ctx.Err() != nil:
		return dog.stall()
	}
	return b.explain(err)
}

// callersError carries an error from the caller's function through fetch unchanged.
type callersError struct{ error }

// steady counts every byte as progress.
type steady struct{ *watchdog }

func (s steady) Read(p []byte) (int, error) {
	defer s.progress()
	return s.watchdog.Read(p)
}

func (b *batcher) fetchJSON(ctx context.Context, path string, body *upload, target any) error {
	return b.fetch(ctx, path, body, func(r io.Reader) error {
		data, err := io.ReadAll(io.LimitReader(r, maxEventMB<<20))
		if err != nil {
			return err
		}
		return decode(data, target)
	})
}

// eachLine downloads a JSONL file.
func eachLine[T any](ctx context.Context, b *batcher, path string, each func(*T) error) error {
	return b.fetch(ctx, path, nil, func(r io.Reader) error {
		lines := bufio.NewScanner(r)
		lines.Buffer(nil, maxEventMB<<20)
		for lines.Scan() {
			if len(bytes.TrimSpace(lines.Bytes())) == 0 {
				continue
			}
			var line T
			if err := decode(lines.Bytes(), &line); err != nil {
				return err
			}
			if err := each(&line); err != nil {
				return callersError{err}
			}
		}
		return lines.Err()
	})
}

// created is the id of a new object. Without one, it is unknown whether there is an object.
func created(id string, err error) (string, error) {
	if err == nil && id == "" {
		err = &Fault{Kind: Passing, Cause: "the provider's answer to the batch held no id"}
	}
	return id, err
}

func notRun(why string) *Fault {
	return &Fault{Kind: Passing, Cause: "the batch ended before this request ran: " + why}
}
