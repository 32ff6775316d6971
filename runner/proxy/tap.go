package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"examen/runner/provider"
)

// tap decodes a reply on its way to the agent. The decoder is a coroutine that takes each
// piece before the agent does, so a reply is always known before the request that follows it.
type tap struct {
	exchange *Exchange
	listener Listener

	io.ReadCloser
	piece  []byte
	err    error // that came with the piece
	resume func() (struct{}, bool)
	stop   func()
}

func (t *tap) attach(response *http.Response) error {
	t.ReadCloser, response.Body = response.Body, t
	status, encoding := response.StatusCode, response.Header.Get("Content-Encoding")
	t.resume, t.stop = iter.Pull(func(pause func(struct{}) bool) {
		t.listener.End(t.decode(status, encoding, pieces{t, pause}))
	})
	return nil
}

func (t *tap) Read(p []byte) (int, error) {
	n, err := t.ReadCloser.Read(p)
	t.piece, t.err = p[:n], err
	t.resume()
	return n, err
}

// close ends the decoding of a reply that the agent did not wait for.
func (t *tap) close() {
	if t.stop != nil {
		t.piece, t.err = nil, context.Canceled
		t.resume()
		t.stop()
	}
}

func (t *tap) unreachable(w http.ResponseWriter, r *http.Request, err error) {
	cause := fmt.Sprintf("%s did not answer: %s", t.exchange.Route.Upstream.Host, err)
	if r.Context().Err() != nil {
		cause = leftEarly
	}
	fault := t.exchange.fault(&provider.Fault{Cause: cause, Accepted: r.Context().Err() != nil})
	t.listener.End(&provider.Response{}, fault)
	refuse(w, http.StatusBadGateway, fault.Cause)
}

const leftEarly = "the agent did not wait for the reply"

func (t *tap) decode(status int, encoding string, body io.Reader) (*provider.Response, *provider.Fault) {
	x, response := t.exchange, &provider.Response{}
	plain, err := decompress(encoding, body)
	if err == nil {
		defer plain.Close()
	}
	switch {
	case err != nil:
	case status >= http.StatusMultipleChoices:
		text, _ := io.ReadAll(io.LimitReader(plain, 64<<10)) // the status says enough without it
		return response, x.fault(provider.DecodeRefusal(status, text))
	default:
		response, err = provider.Decode(x.protocol, plain, t.hear)
	}
	fault, reported := errors.AsType[*provider.Fault](err)
	switch {
	case err == nil:
		return response, nil
	case reported:
	case errors.Is(err, context.Canceled):
		fault = &provider.Fault{Cause: leftEarly}
	default:
		fault = &provider.Fault{Cause: "the reply broke off, or could not be read: " + err.Error()}
	}
	fault.Accepted, fault.Usage, fault.OutputBytes = true, response.Usage, provider.StepBytes(response.Steps)
	return response, x.fault(fault)
}

func (t *tap) hear(delta provider.Delta) {
	delta.Text = t.exchange.session.Blank(delta.Text)
	t.listener.Hear(delta)
}

// pieces is the body as the decoder sees it.
type pieces struct {
	*tap
	pause func(struct{}) bool
}

func (r pieces) Read(p []byte) (int, error) {
	for len(r.piece) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		if !r.pause(struct{}{}) {
			return 0, context.Canceled
		}
	}
	n := copy(p, r.piece)
	r.piece = r.piece[n:]
	return n, nil
}

func decompress(encoding string, body io.Reader) (io.ReadCloser, error) {
	switch encoding {
	case "", "identity":
		return io.NopCloser(body), nil
	case "gzip":
		return gzip.NewReader(body)
	case "zstd":
		decoder, err := zstd.NewReader(body, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return nil, fmt.Errorf("it is compressed with %.20q", encoding)
}

// acceptOnlyReadable keeps a provider from choosing a compression that decompress lacks.
func acceptOnlyReadable(header http.Header) {
	const name = "Accept-Encoding"
	offered := strings.Split(header.Get(name), ",")
	unreadable := func(one string) bool { return !strings.Contains(one, "gzip") && !strings.Contains(one, "zstd") }
	header.Del(name)
	if kept := slices.DeleteFunc(offered, unreadable); len(kept) > 0 {
		header.Set(name, strings.TrimSpace(strings.Join(kept, ",")))
	}
}
