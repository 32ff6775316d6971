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

// readReply reads up to the marker and the digit after it, in constant memory.
func readReply(r io.Reader, marker string) (Result, error) {
	var kept []byte
	var dropped int
	ending := len(marker) + 1
	chunk := make([]byte, 32<<10)
	for {
		n, err := r.Read(chunk)
		kept = append(kept, chunk[:n]...)
		if excess := len(kept) - outputBytes - ending; excess > 0 {
			kept = append(kept[:headBytes], kept[headBytes+excess:]...)
			dropped += excess
		}
		if end := len(kept) - ending; end >= 0 && bytes.HasPrefix(kept[end:], []byte(marker)) {
			return Result{Output: render(kept[:end], dropped), Failed: kept[len(kept)-1] != '0'}, nil
		}
		if err != nil {
			return Result{Output: render(kept, dropped)}, err
		}
	}
}

func render(kept []byte, dropped int) string {
	text := string(kept)
	if dropped > 0 {
		text = fmt.Sprintf("%s\n[output truncated: %d bytes left out]\n%s", text[:headBytes], dropped, text[headBytes:])
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
