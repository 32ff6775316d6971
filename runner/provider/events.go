package provider

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The limits on one reply.
const (
	maxTextMB   = 4
	maxEventMB  = 8
	maxStreamMB = 64
)

func endless(limit string) *Fault {
	return &Fault{Kind: Rejected, Cause: "the reply ran past the limit of " + limit}
}

var scanBuffers = sync.Pool{New: func() any { return new([4096]byte) }}

// readReply feeds a body to a decoder up to the end marker. It goes by the
// content, as servers mislabel it, and some ignore the request to stream.
func readReply(dog *watchdog, d decoder, accept func()) error {
	buffer := scanBuffers.Get().(*[4096]byte)
	defer scanBuffers.Put(buffer)
	limited := &io.LimitedReader{R: dog, N: maxStreamMB << 20}
	lines := bufio.NewScanner(limited)
	lines.Buffer(buffer[:], maxEventMB<<20)

	started := dog.heard
	var data, other []byte // an event's data so far; what is not an event at all
	dispatch := func() (end bool, err error) {
		event := bytes.TrimSpace(data)
		data = data[:0]
		if len(event) == 0 || len(event) < 20 && bytes.Contains(event, []byte(`"ping"`)) {
			return false, nil
		}
		if dog.heard.Sub(started) > max(longestReply, 2*dog.limits.before) {
			return false, endless("one hour")
		}
		if end, err = d.event(event); err == nil {
			if !dog.begun {
				accept()
			}
			dog.progress()
		}
		return end, err
	}
	for len(data)+len(other) <= maxEventMB<<20 && lines.Scan() {
		line := bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF"))
		if value, isData := bytes.CutPrefix(line, []byte("data:")); isData {
			data = append(append(data, value...), '\n')
		} else if len(line) == 0 {
			if end, err := dispatch(); end || err != nil {
				return err
			}
		} else if !dog.begun && line[0] != ':' && !bytes.HasPrefix(line, []byte("event:")) {
			other = append(append(other, line...), '\n')
		}
	}
	switch {
	case limited.N == 0:
		return endless(fmt.Sprint(maxStreamMB, " MB of events"))
	case errors.Is(lines.Err(), bufio.ErrTooLong) || len(data)+len(other) > maxEventMB<<20:
		return endless(fmt.Sprint(maxEventMB, " MB in one event"))
	}
	// The end marker counts even without the blank line after it.
	if end, err := dispatch(); end && err == nil {
		return nil
	}
	switch other = bytes.TrimSpace(other); {
	case lines.Err() != nil:
		return lines.Err()
	case dog.begun || len(other) == 0:
		return io.ErrUnexpectedEOF
	case other[0] != '{':
		return parseFailure(http.StatusOK, nil, other)
	}
	if err := d.whole(other); err != nil {
		return err
	}
	accept()
	dog.progress()
	return nil
}

// decode reads JSON from a server.
func decode(data []byte, target any) error {
	if json.Unmarshal(data, target, lenient) != nil {
		return &Fault{Kind: Passing, Cause: "the server sent JSON that is malformed, nested too deeply or of another API"}
	}
	return nil
}

// unused is a member that every event has and nobody reads. Naming it spares the
// decoder a search for an unknown name, which took a twentieth of a trial's CPU.
type unused struct{}

func (*unused) UnmarshalJSONFrom(d *jsontext.Decoder) error { return d.SkipValue() }
