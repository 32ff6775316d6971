package chat

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"examen/data/internal/loosejson"
	"examen/data/record"
)

// Content is a message's text, or its list of parts. Plain text is a Reply,
// whoever wrote it.
type Content struct {
	Steps   []record.Step
	refused bool // a part is marked as a refusal
}

func (c *Content) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	return c.decode(dec, func(c *Content, p *part) { c.Steps = append(c.Steps, p.step()) })
}

func (c *Content) decode(dec *jsontext.Decoder, add func(*Content, *part)) error {
	*c = Content{}
	if dec.PeekKind() != '[' {
		var text loosejson.Any
		err := json.UnmarshalDecode(dec, &text)
		if text != "" {
			c.Steps = []record.Step{{Kind: record.Reply, Text: string(text)}}
		}
		return err
	}
	return loosejson.Each(dec, func(p part) error {
		add(c, &p)
		c.refused = c.refused || p.Refusal.refused || p.Type == "refusal"
		if len(c.Steps) > loosejson.MaxEntries {
			return loosejson.ErrTooMany
		}
		return nil
	})
}

// Text has each part on a line of its own.
func (c Content) Text() string {
	texts := make([]string, len(c.Steps))
	for i, step := range c.Steps {
		texts[i] = step.Text
	}
	return strings.Join(texts, "\n")
}

type part struct {
	Type      loosejson.Text `json:"type"`
	Text      loosejson.Any  `json:"text"`
	Refusal   refusal        `json:"refusal"`
	Thinking  Content        `json:"thinking"`
	Reasoning loosejson.Any  `json:"reasoning"`
	Summary   Content        `json:"summary"`
	Redacted  bool           `json:"redacted"`

	ID        loosejson.Any `json:"id"`
	Name      loosejson.Any `json:"name"`
	Input     loosejson.Any `json:"input"`
	Arguments loosejson.Any `json:"arguments"`
	ToolUseID loosejson.Any `json:"tool_use_id"`
	Content   Content       `json:"content"`
	IsError   bool          `json:"is_error"`

	Encrypted jsontext.Value `json:"encrypted_content"` // named only to keep it out of Other

	Other jsontext.Value `json:",embed"` //nolint:staticcheck // the linter knows only encoding/json's options
}

func (p *part) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '{' {
		type plain part
		return json.UnmarshalDecode(dec, (*plain)(p))
	}
	return json.UnmarshalDecode(dec, &p.Text)
}

func (p *part) step() record.Step {
	switch kind := strings.ToLower(p.Type.Trimmed()); kind {
	case "thinking", "reasoning", "redacted_thinking":
		return p.thinking(p.Redacted || kind == "redacted_thinking")
	case "tool_use":
		arguments := string(cmp.Or(p.Input, p.Arguments))
		return record.Step{Kind: record.ToolCall, CallID: string(p.ID), Tool: string(p.Name), Text: arguments}
	case "tool_result":
		result := p.Content.Text()
		return record.Step{Kind: record.ToolResult, CallID: string(p.ToolUseID), Text: result, IsError: p.IsError}
	case "":
		// A tool's own list of objects, such as search results.
		return record.Step{Kind: record.Reply, Text: cmp.Or(string(p.Text), p.Content.Text(), string(p.Other))}
	default:
		text := cmp.Or(string(p.Text), p.Refusal.text, p.Content.Text())
		if text == "" && !strings.HasSuffix(kind, "text") {
			text = fmt.Sprintf("[%s]", kind)
		}
		return record.Step{Kind: record.Reply, Text: text}
	}
}

func (p *part) thinking(redacted bool) record.Step {
	step := record.Step{Kind: record.Thinking}
	if !redacted {
		step.Text = cmp.Or(p.Thinking.Text(), string(p.Reasoning), string(p.Text))
	}
	if summary := p.Summary.Text(); step.Text == "" && summary != "" {
		step.Text, step.Visibility = summary, record.Summarised
	} else if redacted {
		step.Visibility = record.Redacted
	}
	return step
}
