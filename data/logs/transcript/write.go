package transcript

import (
	"bufio"
	"bytes"
	"io"
	"strings"

	"github.com/go-json-experiment/json"

	"examen/data/internal/loosejson"
	"examen/data/record"
)

// Writer writes trials as JSONL.
type Writer struct {
	out     *bufio.Writer
	encoded bytes.Buffer
	prompts promptCache
}

// writtenLine has its messages in OpenAI's shape.
type writtenLine struct {
	*Facts
	Messages []message `json:"messages"`
}

type message struct {
	Role       string     `json:"role"`
	ToolCallID *string    `json:"tool_call_id,omitzero"`
	Reasoning  string     `json:"reasoning_content,omitzero"`
	Content    string     `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitzero"`
}

type toolCall struct {
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// NewWriter buffers what it writes to w until Flush.
func NewWriter(w io.Writer) *Writer { return &Writer{out: bufio.NewWriterSize(w, 256<<10)} }

// Write adds a trial's line.
func (w *Writer) Write(t *record.Trial) error {
	line := writtenLine{FactsOf(t), make([]message, 0, len(t.Steps))}
	for steps := range ByMessage(t.Steps) {
		line.Messages = append(line.Messages, messageOf(steps))
	}
	// The encoder would take four times as long if it had to quote a long prompt on every line.
	var prompt []byte
	if system := record.SystemPrompt(t.Steps); len(system) >= minCachedBytes {
		prompt, line.Messages[0].Content = w.prompts.quote(system), standIn
	}
	w.encoded.Reset()
	if err := json.MarshalWrite(&w.encoded, &line, loosejson.Options); err != nil {
		return err
	}
	if prompt != nil { // out keeps a write's error for the next
		_, _ = w.out.Write(w.encoded.Next(bytes.Index(w.encoded.Bytes(), []byte(systemOpening)) + len(systemOpening)))
		_, _ = w.out.Write(prompt)
		w.encoded.Next(len(quotedStandIn))
	}
	_, _ = w.out.Write(w.encoded.Bytes())
	return w.out.WriteByte('\n')
}

// Flush writes what is still buffered.
func (w *Writer) Flush() error { return w.out.Flush() }

func messageOf(steps []record.Step) message {
	switch first := &steps[0]; first.Kind {
	case record.System, record.User:
		return message{Role: first.Kind.String(), Content: first.Text}
	case record.Example:
		return message{Role: "assistant", Content: first.Text}
	case record.ToolResult:
		return message{Role: "tool", ToolCallID: &first.CallID, Content: first.Text}
	}
	m := message{Role: "assistant", Content: join(steps, record.Reply, "")}
	m.Reasoning = join(steps, record.Thinking, thinkingBreak)
	for _, step := range steps {
		if step.Kind == record.ToolCall {
			m.ToolCalls = append(m.ToolCalls, toolCall{step.CallID, "function", function{step.Tool, step.Text}})
		}
	}
	return m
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
