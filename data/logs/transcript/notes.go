package transcript

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"examen/data/record"
)

// thinkingBreak parts a turn's blocks of thinking in reasoning_content.
const thinkingBreak = "\n\n"

// stepNote is a step less what its chat message holds. The notes list the steps
// in their true order, and take their texts from the messages.
type stepNote struct {
	Kind string
	record.Step
	Chars      *int // the length of a text that is empty, or joined to another in its message
	Visibility string
	Opaque     string
	Elapsed    float64
}

var (
	stepKinds = []record.StepKind{
		record.System, record.User, record.Thinking, record.Reply, record.ToolCall, record.ToolResult, record.Example,
	}
	visibilities = []record.Visibility{record.Verbatim, record.Summarised, record.Redacted}
)

// ByMessage yields the steps of each chat message: a model's turn, or one other step.
func ByMessage(steps []record.Step) iter.Seq[[]record.Step] {
	return func(yield func([]record.Step) bool) {
		for rest := steps; len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[0].Kind.ByModel() && rest[n].Kind.ByModel() && rest[n].Turn == rest[0].Turn {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

func isJoined(kind record.StepKind) bool {
	return kind == record.Thinking || kind == record.Reply || kind == record.Example
}

func notesOf(steps []record.Step) []stepNote {
	notes := slices.Grow([]stepNote(nil), len(steps))
	for message := range ByMessage(steps) {
		var blocks [record.Example + 1]int
		for _, step := range message {
			blocks[step.Kind]++
		}
		for _, step := range message {
			note := stepNote{Step: step, Kind: step.Kind.String(), Opaque: string(step.Opaque)}
			note.Text, note.CallID, note.Elapsed = "", "", Seconds(step.Elapsed)
			if step.Visibility != record.Verbatim {
				note.Visibility = step.Visibility.String()
			}
			if isJoined(step.Kind) && (blocks[step.Kind] > 1 || step.Text == "") {
				note.Chars = new(utf8.RuneCountInString(step.Text))
			}
			notes = append(notes, note)
		}
	}
	return notes
}

// applyNotes rebuilds the steps that were exported. The notes do not fit when
// someone has since added or removed messages.
func applyNotes(notes []stepNote, plain []record.Step) (steps []record.Step, fits bool) {
	var queues [record.ToolResult + 1][]record.Step
	for _, step := range plain {
		if step.Text != "" || !isJoined(step.Kind) {
			queues[step.Kind] = append(queues[step.Kind], step)
		}
	}
	steps = slices.Grow(steps, len(notes))
	for _, note := range notes {
		kind, known := named(stepKinds, note.Kind)
		if !known {
			return nil, false
		}
		queue := &queues[record.Reply] // an example is written as a reply
		if kind != record.Example {
			queue = &queues[kind]
		}
		said, ok := take(queue, note.Chars)
		if !ok {
			return nil, false
		}
		step := note.Step
		step.Kind, step.Text, step.CallID, step.Elapsed = kind, said.Text, said.CallID, Duration(note.Elapsed)
		step.Visibility, _ = named(visibilities, note.Visibility)
		if note.Opaque != "" {
			step.Opaque = []byte(note.Opaque)
		}
		steps = append(steps, step)
	}
	return steps, !slices.ContainsFunc(queues[:], func(left []record.Step) bool { return len(left) > 0 })
}

// take removes the queue's first step, or the first chars characters of it.
func take(queue *[]record.Step, chars *int) (record.Step, bool) {
	if chars != nil && *chars == 0 {
		return record.Step{}, true
	}
	if len(*queue) == 0 {
		return record.Step{}, false
	}
	first := &(*queue)[0]
	step := *first
	if chars != nil {
		step.Text = step.Text[:byteOffset(step.Text, *chars)]
	}
	first.Text = first.Text[len(step.Text):]
	if step.Kind == record.Thinking {
		first.Text = strings.TrimPrefix(first.Text, thinkingBreak)
	}
	if first.Text == "" {
		*queue = (*queue)[1:]
	}
	return step, true
}

// byteOffset is where the character of this index begins, or else the text's end.
func byteOffset(text string, chars int) int {
	for offset := range text {
		if chars--; chars < 0 {
			return offset
		}
	}
	return len(text)
}

func named[T interface{ String() string }](all []T, name string) (value T, ok bool) {
	for _, candidate := range all {
		if candidate.String() == name {
			return candidate, true
		}
	}
	return value, false
}
