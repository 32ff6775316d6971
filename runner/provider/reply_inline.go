package provider

import (
	"github.com/go-json-experiment/json/jsontext"

	"examen/data/reasoning"
	"examen/data/record"
)

// inlineThinking tracks thinking that a model writes into its reply, between markers.
type inlineThinking struct {
	pieces   joiner
	splitter reasoning.Splitter
	open     *block // the latest thinking
}

// addReply takes a piece of the reply, and splits it into Reply and Thinking.
func (t *turn) addReply(piece jsontext.Value) {
	t.inline.splitter.Write(t.inline.pieces.next(piece), inlineBlocks{t})
}

// flushReply gives up waiting for the rest of a marker.
func (t *turn) flushReply() { t.inline.splitter.Flush(inlineBlocks{t}) }

func (t *turn) replying() bool { return t.last() != nil && t.last().Kind == record.Reply }

// inlineBlocks makes a turn's blocks of what the splitter finds.
type inlineBlocks struct{ *turn }

func (t inlineBlocks) Reply(text string) { t.write(t.current(record.Reply), text) }
func (t inlineBlocks) Think(text string) { t.write(t.inline.open, text) }

func (t inlineBlocks) Open(style reasoning.Style) {
	t.inline.open = t.begin(record.Thinking)
	t.inline.open.kept.Tag = style
	if style != reasoning.Thought {
		t.inline.open.Visibility = record.Verbatim
	}
}

func (t inlineBlocks) Reclaim(style reasoning.Style) {
	for _, b := range t.blocks {
		if b.Kind == record.Reply {
			b.Kind, b.kept.Tag = record.Thinking, style
		}
	}
}
