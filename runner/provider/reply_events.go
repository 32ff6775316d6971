package provider

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
)

// The limits on one reply.
const (
	maxTextMB   = 4
	maxEventMB  = 8
	maxStreamMB = 64
)

func pastLimit(limit string) *Fault {
	return &Fault{Kind: Rejected, Cause: "the reply ran past the limit of " + limit}
}

var scanBuffers = sync.Pool{New: func() any { return new([4096]byte) }}

// read takes a body up to its end marker. It goes by the content, as servers mislabel
// it, and some ignore the request to stream. onEvent follows each good event, and may give up.
func (t *turn) read(protocol Protocol, body io.Reader, onEvent func() error) error {
	d := protocols[protocol].newDecoder(t)
	buffer := scanBuffers.Get().(*[4096]byte)
	defer scanBuffers.Put(buffer)
	limited := &io.LimitedReader{R: body, N: maxStreamMB << 20}
	lines := bufio.NewScanner(limited)
	lines.Buffer(buffer[:], maxEventMB<<20)

	var data, other []byte // an event's data so far; what is not an event at all
	dispatch := func() (end bool, err error) {
		event := bytes.TrimSpace(data)
		data = data[:0]
		isPing := len(event) < 20 && bytes.Contains(event, []byte(`"ping"`))
		if len(event) == 0 || isPing {
			return false, nil
		}
		if end, err = d.event(event); err != nil {
			return end, err
		}
		t.begun = true
		if err := onEvent(); err != nil && !end {
			return false, err
		}
		return end, nil
	}
	for len(data)+len(other) <= maxEventMB<<20 && lines.Scan() {
		line := bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF"))
		value, isData := bytes.CutPrefix(line, []byte("data:"))
		switch {
		case isData:
			data = append(append(data, value...), '\n')
		case len(line) == 0:
			end, err := dispatch()
			if end || err != nil {
				return err
			}
		case !t.begun && line[0] != ':' && !bytes.HasPrefix(line, []byte("event:")):
			other = append(append(other, line...), '\n')
		}
	}
	switch {
	case limited.N == 0:
		return pastLimit(fmt.Sprint(maxStreamMB, " MB of events"))
	case errors.Is(lines.Err(), bufio.ErrTooLong) || len(data)+len(other) > maxEventMB<<20:
		return pastLimit(fmt.Sprint(maxEventMB, " MB in one event"))
	}
	// The last event counts even without the blank line after it.
	end, err := dispatch()
	_, reported := errors.AsType[*failure](err)
	other = bytes.TrimSpace(other)
	switch {
	case end || reported:
		return err
	case d.complete(lines.Err() != nil || err != nil):
		return nil
	case lines.Err() != nil:
		return lines.Err()
	case t.begun || len(other) == 0:
		return io.ErrUnexpectedEOF
	case other[0] != '{':
		return parseFailure(http.StatusOK, nil, other)
	}
	if err := d.whole(other); err != nil {
		return err
	}
	t.begun = true
	_ = onEvent() // it is too late to give up
	return nil
}
