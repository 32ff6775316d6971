package provider

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"examen/data/record"
)

var (
	openers = []string{"<think>", "<thinking>", "<thought>"}
	closers = []string{"</think>", "</thinking>", "</thought>"}
	// A chat template may have written the opener itself, so a closer counts too.
	replyTags = append(openers[:len(openers):len(openers)], closers[0])
)

// inlineThinking tracks thinking that a model writes into its reply, between tags.
type inlineThinking struct {
	pieces joiner
	held   string // what may be the start of a tag, or the space before one
	open   *block // the thinking, while inside the tags
	closed bool   // some thinking has ended
}

// addReply takes a piece of the reply, and parts it into Reply and Thinking.
func (t *turn) addReply(piece jsontext.Value) {
	in := &t.inline
	text := in.held + in.pieces.next(piece)
	for {
		tags := replyTags
		if in.open != nil {
			tags = closers
		}
		at, tag := findTag(text, tags)
		if tag == "" {
			if in.open == nil && !t.replying() && at < 64 && strings.TrimSpace(text[:at]) == "" {
				at = 0
			}
			t.writeInline(text[:at])
			in.held = text[at:]
			return
		}
		if in.open != nil || t.replying() || strings.TrimSpace(text[:at]) != "" {
			t.writeInline(text[:at])
		}
		t.takeTag(tag)
		text = text[at+len(tag):]
	}
}

func (t *turn) replying() bool { return t.last() != nil && t.last().Kind == record.Reply }

func (t *turn) takeTag(tag string) {
	in, name := &t.inline, strings.Trim(tag, "</>")
	switch {
	case in.open != nil:
		in.open, in.closed = nil, true
	case t.replying() && bytes.HasSuffix(t.last().text, []byte("`")), tag == closers[0] && in.closed:
		t.writeInline(tag) // the reply speaks of the tag
	case tag == closers[0]:
		if t.replying() {
			t.last().Kind, t.last().kept.Tag = record.Thinking, name
		}
		in.closed = true
	default:
		in.open = t.begin(record.Thinking)
		in.open.kept.Tag = name
		if name != "thought" { // which is how Gemini gives its summaries
			in.open.Visibility = record.Verbatim
		}
	}
}

func (t *turn) writeInline(text string) {
	in := &t.inline
	if in.open == nil && in.closed && !t.replying() {
		text = strings.TrimLeft(text, " \t\r\n")
	}
	switch {
	case text == "":
	case in.open != nil:
		t.write(in.open, text)
	default:
		t.write(t.current(record.Reply), text)
	}
}

// flushReply gives up waiting for the rest of a tag.
func (t *turn) flushReply() {
	if t.inline.open != nil || t.replying() || strings.TrimSpace(t.inline.held) != "" {
		t.writeInline(t.inline.held)
	}
	t.inline.held = ""
}

// findTag finds the first of the tags. With none, at is where one may be starting.
func findTag(text string, tags []string) (at int, found string) {
	for at = range len(text) {
		if text[at] != '<' {
			continue
		}
		for _, tag := range tags {
			if strings.HasPrefix(text[at:], tag) {
				return at, tag
			}
			if strings.HasPrefix(tag, text[at:]) {
				return at, ""
			}
		}
	}
	return len(text), ""
}

// afterThinking drops the tokens up to the end of any inline thinking.
func afterThinking(tokens []Token) []Token {
	start, text := 0, ""
	for i, token := range tokens {
		text = text[max(0, len(text)-len("</thinking")):] + token.Text
		if mentions(text, closers...) {
			start, text = i+1, ""
		}
	}
	return tokens[start:]
}
