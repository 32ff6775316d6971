package safe

import (
	"strings"
	"testing"
	"unicode"

	"examen/data/seeded"

	"pgregory.net/rapid"
)

func TestTextStaysText(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Text("a\tb\r\n50%\r100%\x1b[2J"), "a\tb\n50%␍100%␛[2J"},
		{Line("a\tb\nc\u009b2J\u202e"), "a b c␦2J␦"},
		{Markdown("# ![x](http://h) <b>|"), `\# !\[x\](http\://h) &lt;b&gt;\|`},
		{Markdown("1. one, 2.5"), `1\. one, 2.5`},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestNoControlCharacterSurvives(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		if line := Line(string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))); strings.ContainsFunc(line, unicode.IsControl) {
			t.Fatalf("%q", line)
		}
	})
}
