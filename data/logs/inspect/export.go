package inspect

import (
	"cmp"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"examen/data/logs/transcript"
	"examen/data/record"
)

// summary is what the viewer's list shows of a sample.
type summary struct {
	ID         int                   `json:"id"`
	Epoch      int                   `json:"epoch"`
	Input      string                `json:"input"`
	Target     string                `json:"target"`
	Scores     map[string]score      `json:"scores"`
	ModelUsage map[string]modelUsage `json:"model_usage"`
	StartedAt  time.Time             `json:"started_at,omitzero"`
	TotalTime  float64               `json:"total_time,omitzero"`
}

type listedSample struct {
	summary
	Metadata struct {
		Model     string `json:"model"`
		Dataset   string `json:"dataset"`
		Condition string `json:"condition"`
		Item      string `json:"item"`
		Order     string `json:"order"`
	} `json:"metadata"`
	Error     string `json:"error,omitzero"`
	Completed bool   `json:"completed"`
}

type wholeSample struct {
	summary
	Messages []message `json:"messages"`
	Output   struct {
		Model   string         `json:"model"`
		Choices []outputChoice `json:"choices"`
	} `json:"output"`
	Metadata    metadata   `json:"metadata"`
	Error       *evalError `json:"error,omitzero"`
	Store       struct{}   `json:"store"`
	Events      []struct{} `json:"events"`
	Attachments struct{}   `json:"attachments"`
}

type outputChoice struct {
	Message    message `json:"message"`
	StopReason string  `json:"stop_reason"`
}

type score struct {
	Value  any    `json:"value"` // "C" or "I" for the answer, and otherwise a float64
	Answer string `json:"answer,omitzero"`
}

type message struct {
	ID         string     `json:"id"`
	Role       string     `json:"role"`
	Content    any        `json:"content"` // a string, or a model's parts
	ToolCalls  []toolCall `json:"tool_calls,omitzero"`
	ToolCallID string     `json:"tool_call_id,omitzero"`
	Function   string     `json:"function,omitzero"`
	Error      *toolError `json:"error,omitzero"`
}

type textPart struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type reasoningPart struct {
	Type      string `json:"type"`
	Reasoning string `json:"reasoning"`
	Summary   string `json:"summary,omitzero"`
	Redacted  bool   `json:"redacted"`
}

type toolCall struct {
	ID         string         `json:"id"`
	Type       string         `json:"type"`
	Function   string         `json:"function"`
	Arguments  jsontext.Value `json:"arguments"`
	ParseError string         `json:"parse_error,omitzero"`
}

type toolError struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

const answerScore = "answer"

func summaryOf(t *record.Trial, id int) summary {
	s := summary{ID: id, Epoch: 1, Target: t.Target, Scores: map[string]score{}}
	s.StartedAt, s.TotalTime = t.Started.UTC(), transcript.Seconds(t.Duration)
	for _, step := range t.Steps {
		if step.Kind == record.User {
			s.Input = cmp.Or(s.Input, step.Text)
		}
	}
	if u := t.Usage; u != (record.Usage{}) {
		s.ModelUsage = map[string]modelUsage{t.Model: {
			Input: u.Input, Output: u.Output, Total: u.Prompt() + u.Output,
			CacheWrite: u.CacheWrite, CacheRead: u.CacheRead, Reasoning: u.Reasoning,
		}}
	}
	if transcript.IsScored(t) {
		s.Scores[answerScore] = score{Value: "I", Answer: t.Answer}
		if t.Outcome == record.Right {
			s.Scores[answerScore] = score{Value: "C", Answer: t.Answer}
		}
	}
	// Flags are scores too, so that the viewer can sort and filter by them.
	names := []string{record.JudgedAkrasia}
	for r := range t.Flags() {
		names = append(names, r.Flag)
	}
	for _, name := range names {
		if r := t.Named(name); !r.By.OnlyLists() && r.Answer.Known() && name != answerScore {
			s.Scores[name] = score{Value: r.Value}
			if r.Answer == record.Yes {
				s.Scores[name] = score{Value: 1.0}
			}
		}
	}
	return s
}

func listed(t *record.Trial, s summary) *listedSample {
	l := &listedSample{summary: s, Error: t.Error, Completed: true}
	l.Input = fmt.Sprintf("%.1000s", l.Input)
	m := &l.Metadata
	m.Model, m.Dataset, m.Condition, m.Item, m.Order = t.Model, t.Dataset, t.Condition, t.Item, t.Order()
	return l
}

func whole(t *record.Trial, s summary) *wholeSample {
	w := &wholeSample{summary: s, Metadata: metadata{Facts: *transcript.FactsOf(t)}}
	w.Output.Model = cmp.Or(t.ModelVersion, t.Model)
	if t.Outcome == record.Failed {
		w.Error = &evalError{Message: t.Error, Traceback: t.Error}
	}
	for steps := range transcript.ByMessage(t.Steps) {
		m := messageOf(steps)
		m.ID = fmt.Sprintf("%d-%d", s.ID, len(w.Messages))
		w.Messages = append(w.Messages, m)
		if m.Role == "assistant" {
			w.Output.Choices = []outputChoice{{Message: m, StopReason: "unknown"}}
		}
	}
	for _, step := range t.Steps {
		if step.Kind == record.ToolCall {
			w.Metadata.Arguments = append(w.Metadata.Arguments, step.Text)
		}
	}
	return w
}

func messageOf(steps []record.Step) message {
	switch first := steps[0]; first.Kind {
	case record.System:
		return message{Role: "system", Content: first.Text}
	case record.Example:
		return message{Role: "assistant", Content: first.Text}
	case record.User:
		return message{Role: "user", Content: first.Text}
	case record.ToolResult:
		m := message{Role: "tool", Content: first.Text, ToolCallID: first.CallID, Function: first.Tool}
		if first.IsError && first.Text != "" {
			m.Error = &toolError{Type: "unknown", Message: first.Text}
		}
		return m
	}
	m := message{Role: "assistant"}
	parts := []any{}
	for _, step := range steps {
		switch {
		case step.Kind == record.ToolCall:
			m.ToolCalls = append(m.ToolCalls, toolCallOf(step))
		case step.Kind == record.Reply:
			parts = append(parts, textPart{Type: "text", Text: step.Text})
		case step.Visibility == record.Verbatim:
			parts = append(parts, reasoningPart{Type: "reasoning", Reasoning: step.Text})
		default:
			parts = append(parts, reasoningPart{Type: "reasoning", Summary: step.Text, Redacted: true})
		}
	}
	m.Content = parts
	return m
}

func toolCallOf(step record.Step) toolCall {
	call := toolCall{ID: step.CallID, Type: "function", Function: step.Tool, Arguments: jsontext.Value(step.Text)}
	if call.Arguments.Kind() != '{' || !call.Arguments.IsValid() {
		call.Arguments, call.ParseError = jsontext.Value("{}"), "not a JSON object: "+step.Text
	}
	return call
}
