package provider

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"net/http"
	"time"
)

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
	if b.idle.fixed > 0 {
		limits = silences{b.idle.fixed, b.idle.fixed}
	}
	if body != nil {
		limits.before += time.Duration(body.size()/slowestUpload) * time.Second
	}
	watch := startWatchdog(ctx, limits)
	defer watch.stop()
	request := b.newRequest(watch.ctx, http.MethodGet, path, nil)
	if body != nil {
		request.Method = http.MethodPost
		request.Header = withHeader(b.header, http.Header{"Content-Type": {body.contentType}})
		readers := make([]io.Reader, len(body.parts))
		for i, part := range body.parts {
			readers[i] = bytes.NewReader(part)
		}
		request.ContentLength = body.size()
		if request.ContentLength > 0 {
			request.Body = io.NopCloser(io.MultiReader(readers...))
		}
	}
	response, err := b.do(request)
	if err == nil {
		defer response.Body.Close()
		b.answered.Store(true)
		watch.body = response.Body
		err = read(download{watch})
	}
	own, isOwn := errors.AsType[callersError](err)
	switch {
	case err == nil:
		return nil
	case isOwn:
		return own.error
	case ctx.Err() != nil:
		return ctx.Err()
	case watch.ctx.Err() != nil:
		return watch.stall()
	}
	fault := b.explain(err)
	if f, ok := errors.AsType[*failure](err); ok {
		fault.wrapped = f.absence()
	}
	return fault
}

// errAbsent is wrapped by the fault for a batch or a file that the provider does not have.
var errAbsent = errors.New("no such object")

func (f *failure) absence() error {
	deleted := f.status == http.StatusBadRequest && f.says("expired", "no longer available", "deleted", "archived")
	if !f.page && (deleted || f.hasStatus(http.StatusNotFound, http.StatusGone)) {
		return errAbsent
	}
	return nil
}

// callersError carries an error from the caller's function through fetch unchanged.
type callersError struct{ error }

// download counts every byte as progress.
type download struct{ *watchdog }

func (d download) Read(p []byte) (int, error) {
	defer d.progress()
	return d.watchdog.Read(p)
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

// listed gives the account's batches, newest first. after is the query for the page that follows a batch.
func listed[T any](ctx context.Context, b *batcher, path string, after func(T) string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for query := ""; ; {
			var page struct {
				Data    []T  `json:"data"`
				HasMore bool `json:"has_more"`
			}
			if err := b.fetchJSON(ctx, path+"?limit=100"+query, nil, &page); err != nil {
				yield(*new(T), err)
				return
			}
			for _, batch := range page.Data {
				if !yield(batch, nil) {
					return
				}
				query = "&" + after(batch)
			}
			if !page.HasMore || len(page.Data) == 0 {
				return
			}
		}
	}
}
