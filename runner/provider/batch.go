package provider

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync"
	"time"
	"unique"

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
	// later lines with the same options too.
	Client
	// Limits bounds one batch. bytes is a bound on the sum of its lines' lengths.
	Limits() (requests, bytes int)
	// Encode writes one request as a line. A custom id is 1 to 64 letters,
	// digits, hyphens and underscores.
	Encode(customID string, r *Request) ([]byte, error)
	// Describe gives the Sent and Notes of a request as Encode would write it
	// now. Results cannot know them.
	Describe(r *Request) (sent string, notes []string)
	// Submit may refuse lines that differ in what Describe says was sent: OpenAI
	// takes one API in a batch, and thinking decides which a line goes by.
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
var ErrUndecided error = &Fault{
	Kind:  Passing,
	Cause: "a batch that may be this run's is still in progress; waiting for it, so as not to pay twice",
}

// ErrBatchGone is wrapped by the Fatal fault for a batch that the provider no longer
// has, or whose results it has deleted. Poll and Results can both give it.
var ErrBatchGone = errors.New("the batch is gone")

// clockSlack allows for a clock that is ahead of the provider's.
const clockSlack = time.Hour

// OpenBatcher makes a batcher for a model that CheckBatch accepts. It sends nothing.
func OpenBatcher(model string, env Env) (Batcher, error) {
	if err := CheckBatch(model); err != nil {
		return nil, err
	}
	c, err := newClient(model, env)
	if err != nil {
		return nil, err
	}
	return c.vendor.newBatcher(c), nil
}

// CheckBatch reports a model whose provider has no batch API. It needs no key.
func CheckBatch(model string) error {
	v, _ := splitName(model)
	if v.newBatcher != nil {
		return nil
	}
	var able []string
	for _, v := range vendors {
		if v.newBatcher != nil {
			able = append(able, v.prefix+"/")
		}
	}
	list := strings.Join(able, " and ")
	return record.InputErrorf("%s: only %s models have a batch API", record.ModelLabel(model), list)
}

// batcher is what the batch APIs share.
type batcher struct {
	*client
	encoded sync.Map // custom id to unique.Handle[encodedLine], until the line has its reply
}

// encodedLine is what it takes to answer a line's refusal.
type encodedLine struct {
	key    traitKey
	traits traits
}

func (b *batcher) Describe(r *Request) (string, []string) {
	s, _, _ := b.prepare(b.recall(traitKeyOf(r)), r) // Encode reports the error
	return s.String(), s.notes
}

// line is an object of the custom id, what beforeBody gives, and the request's body.
func (b *batcher) line(customID string, r *Request, beforeBody func(Protocol) string) ([]byte, error) {
	if customID == "" || len(customID) > 64 || strings.Trim(customID, nameCharacters) != "" {
		return nil, &Fault{Kind: Rejected, Cause: "not a valid custom id: " + customID}
	}
	key := traitKeyOf(r)
	t := b.recall(key)
	s, conv, err := b.prepare(t, r)
	if err != nil {
		return nil, err
	}
	s.batch = true
	b.encoded.Store(customID, unique.Make(encodedLine{key, t}))
	line := bytes.NewBufferString(`{"custom_id":` + string(quoteJSON(customID)) + "," + beforeBody(s.protocol))
	err = b.encode(line, s, conv)
	return append(line.Bytes(), '}'), err
}

// result reads one request's reply, or else explains the error that stands for it.
func (b *batcher) result(customID string, p Protocol, body []byte, err error) (*Response, error) {
	reply := b.newTurn(&settings{traits: b.guess}, nil)
	if err == nil {
		reply.begun = true
		err = protocols[p].newDecoder(reply).whole(body)
	}
	response, fault := b.conclude(reply, err)
	if fault == nil {
		b.encoded.Delete(customID)
		nameCalls(response.Steps, 0)
		return response, nil
	}
	if f, ok := errors.AsType[*failure](err); ok && b.reviseForLine(customID, f) {
		fault.Kind = Passing
	}
	return nil, fault
}

// reviseForLine starts from the traits that the line was written with, which makes
// one change of a thousand lines' same refusal.
func (b *batcher) reviseForLine(customID string, f *failure) (changed bool) {
	handle, ok := b.encoded.Load(customID)
	if !ok {
		return false
	}
	line := handle.(unique.Handle[encodedLine]).Value()
	s := b.fit(line.traits, line.key.options, &conversation{})
	after := b.revise(s, f, line.key.sizeClass*sizeClassBytes)
	b.remember(line.key, line.traits, after)
	return after != line.traits
}

// gone is the fault for a batch that can give no results.
func gone(id, why string) *Fault {
	cause := "the provider no longer has the results of batch " + id + ": " + why
	return &Fault{Kind: Fatal, Cause: cause, wrapped: ErrBatchGone}
}

// goneIfAbsent takes the error from fetching a batch or its results.
func goneIfAbsent(id string, err error) error {
	if errors.Is(err, errAbsent) {
		return gone(id, "they were deleted, or the key or the address is not the one that sent the batch")
	}
	return err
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
