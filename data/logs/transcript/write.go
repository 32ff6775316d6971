package transcript

import (
	"bufio"
	"bytes"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"examen/data/internal/loosejson"
	"examen/data/record"
)

// Writer writes trials as JSONL.
type Writer struct {
	out     *bufio.Writer
	facts   bytes.Buffer
	line    []byte
	prompts promptCache
}

// NewWriter buffers what it writes to w until Flush.
func NewWriter(w io.Writer) *Writer { return &Writer{out: bufio.NewWriterSize(w, 256<<10)} }

// Write adds a trial's line.
func (w *Writer) Write(t *record.Trial) error {
	w.facts.Reset()
	if err := json.MarshalWrite(&w.facts, FactsOf(t), loosejson.Options); err != nil {
		return err
	}
	// The messages are spliced in, because an encoder would check the cached prompt again.
	line := w.line[:0]
	line = append(line, bytes.TrimSuffix(w.facts.Bytes(), []byte("}"))...)
	line = append(line, `,"messages":[`...)
	for message := range ByMessage(t.Steps) {
		line = append(w.appendMessage(line, message), ',')
	}
	w.line = append(closeList(line), "}\n"...)
	_, err := w.out.Write(w.line)
	return err
}

// Flush writes what is still buffered.
func (w *Writer) Flush() error { return w.out.Flush() }

func (w *Writer) appendMessage(line []byte, steps []record.Step) []byte {
	switch first := steps[0]; first.Kind {
	case record.System:
		line = append(append(line, `{"role":"system","content":`...), w.prompts.quote(first.Text)...)
	case record.User:
		line = appendAfter(line, `{"role":"user","content":`, first.Text)
	case record.Example:
		line = appendAfter(line, `{"role":"assistant","content":`, first.Text)
	case record.ToolResult:
		line = appendAfter(line, `{"role":"tool","tool_call_id":`, first.CallID)
		line = appendAfter(line, `,"content":`, first.Text)
	default:
		line = appendTurn(line, steps)
	}
	return append(line, '}')
}

func appendTurn(line []byte, steps []record.Step) []byte {
	line = append(line, `{"role":"assistant"`...)
	if thinking := join(steps, record.Thinking, thinkingBreak); thinking != "" {
		line = appendAfter(line, `,"reasoning_content":`, thinking)
	}
	line = appendAfter(line, `,"content":`, join(steps, record.Reply, ""))
	var calls []byte
	for _, step := range steps {
		if step.Kind == record.ToolCall {
			calls = appendAfter(calls, `{"id":`, step.CallID)
			calls = appendAfter(calls, `,"type":"function","function":{"name":`, step.Tool)
			calls = append(appendAfter(calls, `,"arguments":`, step.Text), "}},"...)
		}
	}
	if calls == nil {
		return line
	}
	return closeList(append(append(line, `,"tool_calls":[`...), calls...))
}

// join puts together the texts of one kind of step.
func join(steps []record.Step, kind record.StepKind, separator string) string {
	var texts []string
	for _, step := range steps {
		if step.Kind == kind && step.Text != "" {
			texts = append(texts, step.Text)
		}
	}
	return strings.Join(texts, separator)
}

func closeList(line []byte) []byte { return append(bytes.TrimSuffix(line, []byte(",")), ']') }

func appendAfter(line []byte, opening, text string) []byte {
	return appendQuoted(append(line, opening...), text)
}

func appendQuoted(line []byte, text string) []byte {
	line, _ = jsontext.AppendQuote(line, text) // its one error is invalid UTF-8, which it replaces
	return line
}
