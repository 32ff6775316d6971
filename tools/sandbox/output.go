package sandbox

import (
	"bytes"
	"fmt"
	"io"
	"strings"
)

// The end of long output is kept as well as the start, since a traceback is last.
const (
	tailBytes = outputBytes / 4
	headBytes = outputBytes - tailBytes
)

// excerpt keeps the start and the end of what is written to it, in constant memory.
type excerpt struct {
	kept    []byte
	dropped int
	spare   int // how many more bytes of the end are kept
}

func (e *excerpt) Write(text []byte) (int, error) {
	e.kept = append(e.kept, text...)
	if excess := len(e.kept) - outputBytes - e.spare; excess > 0 {
		e.kept = append(e.kept[:headBytes], e.kept[headBytes+excess:]...)
		e.dropped += excess
	}
	return len(text), nil
}

func (e *excerpt) String() string {
	text := string(e.kept)
	if e.dropped > 0 {
		gap := fmt.Sprintf("\n[output truncated: %d bytes left out]\n", e.dropped)
		text = text[:headBytes] + gap + text[headBytes:]
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// readReply reads up to the marker and the digit after it.
func readReply(r io.Reader, marker string) (Result, error) {
	output := excerpt{spare: len(marker) + 1}
	chunk := make([]byte, tailBytes) // so that no marker is dropped unseen
	for {
		n, err := r.Read(chunk)
		_, _ = output.Write(chunk[:n])
		// A process that the code has started may print after the marker.
		if before, after, _ := bytes.Cut(output.kept, []byte(marker)); len(after) > 0 {
			output.kept = before
			return Result{Output: output.String(), Failed: after[0] != '0'}, nil
		}
		if err != nil {
			return Result{Output: output.String()}, err
		}
	}
}
