package sandbox

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"examen/data/seeded"

	"pgregory.net/rapid"
)

func TestAReplyReadsAlikeHoweverItArrives(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		size := rapid.OneOf(rapid.IntRange(0, 100_000), rapid.IntRange(outputBytes-2, outputBytes+2)).Draw(t, "size")
		printed := strings.Repeat("0123456", size/7+1)[:size]
		stream := printed + "MARKER1"
		cut := len(stream) - rapid.IntRange(0, len(stream)).Draw(t, "last piece")

		want := printed
		if size > outputBytes {
			want = fmt.Sprintf("%s\n[output truncated: %d bytes left out]\n%s", printed[:headBytes], size-outputBytes, printed[size-tailBytes:])
		}
		got, err := readReply(io.MultiReader(strings.NewReader(stream[:cut]), strings.NewReader(stream[cut:])), "MARKER")
		if err != nil || got != (Result{Output: want, Failed: true}) {
			t.Fatalf("got %d bytes, %v; want %d", len(got.Output), err, len(want))
		}
	})
}
