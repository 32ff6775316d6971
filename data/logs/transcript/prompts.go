package transcript

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"examen/data/internal/loosejson"
)

// promptCache spares the encoder and the decoder the long system prompt that every line of
// an export repeats: comparing its bytes is many times quicker than parsing them.
type promptCache struct {
	known   []prompt
	scratch []byte
}

type prompt struct {
	text   string
	quoted []byte
}

const (
	systemOpening = `"messages":[{"role":"system","content":`
	// standIn takes a known prompt's place, and shows that it was the line's own.
	standIn, quotedStandIn = "\x00", `"\u0000"`

	minCachedBytes = 256
	maxCachedBytes = 1 << 20
	maxCached      = 64
)

func (c *promptCache) decode(raw []byte) (*line, error) {
	before, after, found := bytes.Cut(raw, []byte(systemOpening))
	if !found {
		return loosejson.Decode[line](raw)
	}
	at := slices.IndexFunc(c.known, func(p prompt) bool { return bytes.HasPrefix(after, p.quoted) })
	if at >= 0 {
		c.scratch = append(append(c.scratch[:0], before...), systemOpening+quotedStandIn...)
		c.scratch = append(c.scratch, after[len(c.known[at].quoted):]...)
		if l, err := loosejson.Decode[line](c.scratch); err == nil && l.opening() == standIn {
			l.Messages.Steps[0].Text = c.known[at].text
			return l, nil
		}
	}
	l, err := loosejson.Decode[line](raw)
	if err == nil && len(l.opening()) >= minCachedBytes {
		c.quote(l.opening())
	}
	return l, err
}

func (l *line) opening() string {
	if len(l.Messages.Steps) == 0 {
		return ""
	}
	return l.Messages.Steps[0].Text
}

// quote is the text as a JSON string.
func (c *promptCache) quote(text string) []byte {
	if at := slices.IndexFunc(c.known, func(p prompt) bool { return p.text == text }); at >= 0 {
		return c.known[at].quoted
	}
	quoted, _ := jsontext.AppendQuote(nil, text) // its one error is invalid UTF-8, which it replaces
	if len(text) <= maxCachedBytes {
		if len(c.known) == maxCached {
			c.known = c.known[1:]
		}
		c.known = append(c.known, prompt{text, quoted})
	}
	return quoted
}
