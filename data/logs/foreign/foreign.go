// Package foreign reads the records of other programs' logs. Each shape is mapped onto package chat,
// and the record is then searched for any text that did not arrive.
package foreign

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"examen/data/logs/chat"
	"examen/data/record"
)

// Log is one trial.
type Log struct {
	chat.Messages
	Fields

	SubAgent bool // another agent started it

	isMini   bool      // mini-swe-agent wrote it
	awaiting bool      // the next message is the result of a command in the last reply
	copied   int       // how many of the first steps repeat an earlier file's
	response string    // the id of the last response whose calls were added
	sources  []excerpt // the parts of the record that the steps were made of
	repeated []string  // keys of the record that only say the same again
}

// shape is a kind of record.
type shape struct {
	fits func(Record) bool
	read func(Record) ([]*Log, error)
}

// shapeOf gives the first that fits.
func shapeOf(r Record) *shape {
	for _, s := range []shape{
		{Record.IsATIF, readATIF},
		{Record.HoldsMany, readTau2},
		{isSWEAgent, one((*Log).addSWEAgent)},
		{isChat, one((*Log).addChat)},
		{isAlpaca, one((*Log).addAlpaca)},
	} {
		if s.fits(r) {
			return &s
		}
	}
	return nil
}

// IsLog reports whether Read knows the record's shape.
func (r Record) IsLog() bool { return shapeOf(r) != nil }

// Read gives the trials of a record, which is most often one.
func (r Record) Read() ([]*Log, error) {
	if s := shapeOf(r); s != nil {
		return s.read(r)
	}
	const advice = `a trial looks like {"messages": [{"role": "user", "content": "…"}]}`
	return nil, fmt.Errorf(`no "messages", and no known log has the keys %.40q; %s`, keysOf(r.whole), advice)
}

func keysOf(object gjson.Result) (keys []string) {
	const most = 30
	for key := range object.ForEach {
		if key.Type == gjson.String && len(keys) < most {
			keys = append(keys, key.Str)
		}
	}
	return keys
}

// one is the reader of a record that is one trial.
func one(add func(*Log, Record) error) func(Record) ([]*Log, error) {
	return func(r Record) ([]*Log, error) {
		l := &Log{}
		if err := add(l, r); err != nil {
			return nil, err
		}
		if l.readFields(r); len(l.Columns) > maxColumns {
			return nil, fmt.Errorf("it has more fields than the limit of %d columns", maxColumns)
		}
		return []*Log{l}, l.checkWhole(r)
	}
}

// each calls use with the entries of a list, and their places.
func each(place string, list gjson.Result, use func(place string, entry gjson.Result) error) error {
	if !list.IsArray() && list.Type != gjson.Null {
		return fmt.Errorf("%q: must be a list", place)
	}
	for i, entry := range list.Array() {
		if err := use(within(place, strconv.Itoa(i)), entry); err != nil {
			return err
		}
	}
	return nil
}

func within(place, key string) string { return strings.TrimPrefix(place+"/"+key, "/") }

// say adds a message that is only text, unless it has none.
func (l *Log) say(role text, texts ...string) error {
	if cmp.Or(texts...) == "" {
		return nil
	}
	return l.Add(chat.Message{Role: role, Content: chat.Said(texts...)})
}

func (l *Log) endsOnCall() bool { return len(l.Steps) > 0 && record.IsCall(l.Steps[len(l.Steps)-1]) }

// Transcript is the steps, with each reply in one piece, written commands as calls, and each result
// tied to a call. Call it once.
func (l *Log) Transcript(mayAct bool) []record.Step {
	steps := joinReplies(l.Steps)
	if mayAct {
		steps = chat.WithWrittenCalls(steps)
	}
	var open []record.Step // the last turn's calls that have no result yet
	for i := range steps {
		switch step := &steps[i]; {
		case step.Kind == record.ToolCall:
			if len(open) > 0 && open[0].Turn != step.Turn {
				open = nil
			}
			step.CallID = cmp.Or(step.CallID, "call_"+strconv.Itoa(i))
			open = append(open, *step)
		case step.Kind == record.ToolResult && len(open) > 0:
			if step.CallID == "" {
				step.CallID, step.Tool = open[0].CallID, open[0].Tool
			}
			if step.CallID == open[0].CallID {
				open = open[1:]
			}
		}
	}
	return steps
}

// joinReplies mends the sentences that citations split.
func joinReplies(steps []record.Step) (joined []record.Step) {
	for len(steps) > 0 {
		first := steps[0]
		isApart := func(s record.Step) bool { return s.Kind != record.Reply || s.Turn != first.Turn }
		n := slices.IndexFunc(steps, isApart)
		if n < 0 {
			n = len(steps)
		}
		if n > 1 {
			var whole strings.Builder
			for _, part := range steps[:n] {
				whole.WriteString(part.Text)
			}
			first.Text = whole.String()
		}
		joined, steps = append(joined, first), steps[max(n, 1):]
	}
	return joined
}
