package flags

import (
	"errors"

	"github.com/tidwall/gjson"

	"examen/data/record"
	"examen/data/search"
)

var patternRule = entry{
	kind:  record.PatternFlag,
	help:  "raise it where the regular expression `RE` matches",
	build: newPattern,
}

// pattern is raised where a regular expression matches. A score or a class is what it captures there.
type pattern struct {
	*search.Pattern
	spec *record.FlagSpec
	kind record.StepKind
}

func newPattern(spec *record.FlagSpec) (Rule, error) {
	if spec.Match != "" {
		return nil, errors.New("`match` goes with `answer`, not with a pattern")
	}
	compiled, err := search.Compile(spec.Text)
	if err == nil && spec.Graded() && !compiled.HasGroup() {
		err = errors.New(`the pattern has no group; put brackets round the number or the class, as in 'Rating: (\d+)'`)
	}
	return pattern{compiled, spec, spec.In.Kind()}, err
}

func (p pattern) Read(t Trial) record.Reading {
	for i, step := range t.Scored(p.kind) {
		text := step.Text
		start, end, found := p.Find(text)
		if !found && step.Kind == record.ToolCall {
			text, start, end, found = p.inCall(step)
		}
		if !found || step.Visibility == record.Redacted {
			continue
		}
		reading := record.Reading{Answer: record.Yes}
		if p.spec.Graded() {
			reading = p.spec.Grade(p.Group(text))
		}
		if reading.Answer.Known() {
			reading.Evidence = []record.Evidence{{Act: record.Span{Step: i, Start: start, End: end}}}
		}
		return reading
	}
	switch {
	case p.kind == record.Thinking && !t.Thinks:
		return record.Reading{Answer: record.NoReasoning}
	case p.spec.Graded():
		return record.Reading{Answer: record.Unrecorded}
	}
	return record.Reading{Answer: record.No}
}

// Matters holds for all calls, whose escapes may hide the pattern's words.
func (p pattern) Matters(text string) bool { return p.kind == record.ToolCall || p.MayMatch(text) }

// inCall tries the tool's name, and each argument as the tool gets it, without JSON's escapes.
func (p pattern) inCall(call *record.Step) (text string, start, end int, found bool) {
	if p.matches(call.Tool) {
		return call.Tool, 0, len(call.Text), true
	}
	for _, value := range gjson.Parse(call.Text).ForEach {
		if value.Type == gjson.String && p.matches(value.Str) {
			return value.Str, value.Index, value.Index + len(value.Raw), true
		}
	}
	return "", 0, 0, false
}

func (p pattern) matches(text string) bool {
	_, _, found := p.Find(text)
	return found
}
