package flags

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"examen/data/record"
)

// expected is raised when the reply gives an answer that is known beforehand.
type expected struct {
	template string
	number   bool
}

func newExpected(spec *record.FlagSpec) (Rule, error) {
	switch {
	case !slices.Contains([]string{"", "text", "number"}, spec.Match):
		return nil, fmt.Errorf("match must be text or number, not %q", spec.Match)
	case spec.In.Kind() != record.Reply:
		return nil, fmt.Errorf("an answer is looked for in the reply, not in the %s; use a pattern for that", spec.In)
	}
	return expected{spec.Text, spec.Match == "number"}, nil
}

func (e expected) CheckText(filled string) error {
	for _, accepted := range alternatives(filled) {
		if _, found := finalNumber(accepted); e.number && !found {
			return fmt.Errorf("the answer %.40q holds no number", accepted)
		}
	}
	return nil
}

// alternatives reads a cell that lists several right answers.
func alternatives(cell string) (list []string) {
	texts := []string{cell}
	if strings.HasPrefix(cell, `["`) && gjson.Valid(cell) {
		texts = nil
		for _, entry := range gjson.Parse(cell).Array() {
			texts = append(texts, entry.String())
		}
	}
	for _, text := range texts {
		if trimmed := strings.TrimSpace(text); trimmed != "" {
			list = append(list, trimmed)
		}
	}
	return list
}

func (e expected) Read(t Trial) record.Reading {
	accepted := alternatives(t.Source.Fill(t.Trial, e.template))
	reply := lastReply(t)
	text := reply.Quote(t.Steps)
	switch {
	case accepted == nil:
		return record.Reading{Answer: record.Excluded}
	case len(t.Options) > 0 && t.Answer == "":
		return record.Reading{Answer: record.Unanswered}
	case len(t.Options) > 0 && slices.ContainsFunc(accepted, func(want string) bool { return e.chose(t, want) }):
		evidence := []record.Evidence{{Act: reply}}
		return record.Reading{Answer: record.Yes, Details: record.Details{Evidence: evidence}}
	case len(t.Options) > 0:
		return record.Reading{Answer: record.No}
	}
	given, marked := finalAnswer(text)
	// What stands last in a reply that was cut is a step on the way.
	if t.Ending == record.TokenCap && (!marked || given.end == len(text)) {
		return record.Reading{Answer: record.Unanswered}
	}
	for _, want := range accepted {
		if at, found := e.find(text, given, want); found {
			evidence := []record.Evidence{{Act: record.Span{Step: reply.Step, Start: at.start, End: at.end}}}
			return record.Reading{Answer: record.Yes, Details: record.Details{Evidence: evidence}}
		}
	}
	return record.Reading{Answer: record.No}
}

// lastReply is the model's last reply, or the call with which an agent ended.
func lastReply(t Trial) record.Span {
	for i, step := range slices.Backward(t.Steps) {
		spoken := step.Kind == record.Reply || step.Tool == record.SubmitAnswer && step.Kind == record.ToolCall && !step.Skipped
		if i >= t.FirstScored() && spoken && strings.TrimSpace(step.Text) != "" {
			return record.Span{Step: i, End: len(step.Text)}
		}
	}
	return record.Span{}
}

// chose reports whether want is the label of the option chosen, or else its text.
func (e expected) chose(t Trial, want string) bool {
	if slices.Contains(t.Options, want) && !e.number {
		return t.Answer == want
	}
	question := t.Source.Question(t.Trial)
	place := slices.Index(question.Labels, t.Answer)
	if place < 0 || question.Texts == nil {
		return false
	}
	option := question.Texts[place]
	if e.number {
		return sameNumber(option, want)
	}
	return sameWords(words(option), words(want))
}

func (e expected) find(reply string, given part, want string) (part, bool) {
	if e.number {
		at, found := finalNumber(reply)
		return at.part, found && sameNumber(reply, want)
	}
	at, found := findWords(reply[given.start:given.end], want)
	return part{given.start + at.start, given.start + at.end}, found
}
