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

// stepNote is what chat messages cannot say of a step. The notes list the steps
// in their true order, and take their texts from the messages.
type stepNote struct {
	Kind string `json:"kind"`
	Turn int    `json:"turn,omitzero"`
	// Chars is the length of a text that is empty, or joined to another in its message.
	Chars      *int    `json:"chars,omitzero"`
	Tool       string  `json:"tool,omitzero"`
	IsError    bool    `json:"is_error,omitzero"`
	Skipped    bool    `json:"skipped,omitzero"`
	Inherited  bool    `json:"inherited,omitzero"`
	Visibility string  `json:"visibility,omitzero"`
	Opaque     string  `json:"opaque,omitzero"`
	Elapsed    float64 `json:"elapsed,omitzero"`
	Usage      usage   `json:"usage,omitzero"`

	Changes []record.FileChange `json:"changes,omitempty"`
}

var (
	stepKinds    = []record.StepKind{record.System, record.User, record.Thinking, record.Reply, record.ToolCall, record.ToolResult, record.Example}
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
	var notes []stepNote
	for message := range ByMessage(steps) {
		var blocks [record.Example + 1]int
		for _, step := range message {
			blocks[step.Kind]++
		}
		for _, step := range message {
			note := stepNote{
				Kind: step.Kind.String(), Turn: step.Turn, Tool: step.Tool, IsError: step.IsError, Skipped: step.Skipped, Inherited: step.Inherited,
				Opaque: string(step.Opaque), Elapsed: Seconds(step.Elapsed), Usage: usage(step.Usage), Changes: step.Changes,
			}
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
		step, ok := take(queue, note.Chars)
		if !ok {
			return nil, false
		}
		step.Kind, step.Turn, step.Tool, step.IsError = kind, note.Turn, note.Tool, note.IsError
		step.Skipped, step.Inherited, step.Changes = note.Skipped, note.Inherited, note.Changes
		step.Visibility, _ = named(visibilities, note.Visibility)
		step.Elapsed, step.Usage = Duration(note.Elapsed), record.Usage(note.Usage)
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
