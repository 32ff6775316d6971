// Package transcript reads and writes trials as JSONL, one a line, and writes
// them as CSV. It streams, and what it exports as JSONL it imports again whole.
package transcript

import (
	"bytes"
	"errors"
	"os"
	"slices"

	"examen/data/internal/loosejson"
	"examen/data/record"
	"examen/data/textfile"
)

type line struct {
	Facts
	stopKeys
	Messages Messages `json:"messages"`
}

// Read calls each with every trial of a JSONL file, and stops at the first error.
//
// Names that a line leaves out stay empty, and Rank is NoRank. A choice trial
// with no answer key is Unparsed with AnswerGiven false, for the caller to read.
func Read(path string, each func(*record.Trial) error) error {
	file, err := os.Open(path)
	if err != nil {
		return textfile.Unreadable(path, err)
	}
	defer file.Close()
	unpacked, err := textfile.Unpacked(file)
	if err != nil {
		return textfile.Unreadable(path, err)
	}
	var prompts promptCache
	empty := true
	err = loosejson.Records(path, textfile.NewReader(unpacked), func(raw []byte, at loosejson.Place) error {
		trial, err := readLine(raw, &prompts)
		if err != nil {
			return at.Errorf("%w", err)
		}
		empty = false
		return each(trial)
	})
	if err == nil && empty {
		return record.InputErrorf("%s: the file holds no trials", path)
	}
	return err
}

func readLine(raw []byte, prompts *promptCache) (*record.Trial, error) {
	l, err := prompts.decode(raw)
	if err != nil {
		return nil, err
	}
	if !l.Messages.present {
		return nil, errors.New(`no "messages"; a trial looks like {"messages": [{"role": "user", "content": "…"}]}`)
	}
	t, err := l.Trial(l.Messages.Steps)
	if err == nil && l.Extras == nil {
		l.Messages.End(t, l.reason())
	}
	return t, err
}

// promptCache spares the decoder the long system prompt that every line of an
// export repeats: comparing its bytes is many times quicker than parsing them.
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
	quoted := appendQuoted(nil, text)
	if len(text) <= maxCachedBytes {
		if len(c.known) == maxCached {
			c.known = c.known[1:]
		}
		c.known = append(c.known, prompt{text, quoted})
	}
	return quoted
}
