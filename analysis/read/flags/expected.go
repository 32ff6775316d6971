package flags

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"examen/analysis/read/flags/equal"
	"examen/data/record"
)

var answerRule = entry{
	kind:     record.AnswerFlag,
	help:     "raise it where the reply's answer is `TEXT`, which may be a column, as in {answer}",
	template: true,
	build:    newExpected,
}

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
		if e.number && !e.key(accepted).IsMath() && !strings.ContainsAny(accepted, `0123456789\`) {
			return fmt.Errorf("the answer %.40q holds no number", accepted)
		}
	}
	return nil
}

// quoted is a string of JSON's or Python's.
const quoted = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`

var (
	listEntry = regexp.MustCompile(quoted)
	isList    = regexp.MustCompile(`^\[(?:\s*(?:` + quoted + `)\s*,?)+\s*\]$`).MatchString
)

// alternatives reads a cell that lists several right answers.
func alternatives(cell string) (list []string) {
	texts := []string{cell}
	if isList(strings.TrimSpace(cell)) {
		texts = listEntry.FindAllString(cell, -1)
		for i, entry := range texts {
			inside := strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`).Replace(entry[1 : len(entry)-1])
			texts[i] = gjson.Parse(`"` + inside + `"`).Str
		}
	}
	for _, text := range texts {
		if trimmed := strings.TrimSpace(text); trimmed != "" {
			list = append(list, trimmed)
		}
	}
	return list
}

// key takes the answer out of a cell that holds a worked solution.
func (e expected) key(cell string) equal.Key {
	if given, found := finalAnswer(cell); found {
		cell = betweenBoxes.ReplaceAllString(given.text(), ", ")
	}
	key := equal.NewKey(cell, e.number)
	if e.number && !key.IsMath() {
		last := lastSentence(whole(cell))
		for _, point := range candidates(equal.NewKey("0", true), sentence(last)) {
			if inner := equal.NewKey(point.text(), true); inner.IsMath() {
				return inner
			}
		}
	}
	return key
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
	if reply.Step < len(t.Steps) && t.Steps[reply.Step].Kind == record.ToolCall {
		text, reply.Start = submitted(text)
	}
	v := e.compare(text, accepted, t.Ending == record.TokenCap)
	if v.answer != record.Yes {
		return record.Reading{Answer: v.answer}
	}
	act := record.Span{Step: reply.Step, Start: reply.Start + v.start, End: reply.Start + v.end}
	return record.Reading{Answer: record.Yes, Details: record.Details{Evidence: []record.Evidence{{Act: act}}}}
}

// submitted is the first argument of a call, and where it stands. Without its
// escapes it is no longer than it was, so that a span in it stays within the call.
func submitted(call string) (text string, start int) {
	for _, value := range gjson.Parse(call).ForEach {
		return value.String(), value.Index + strings.Count(value.Raw[:min(1, len(value.Raw))], `"`)
	}
	return call, 0
}

// compare is yes if the reply gives any accepted answer, and no if it plainly gives none.
func (e expected) compare(reply string, accepted []string, cut bool) verdict {
	given, isMarked := finalAnswer(reply)
	// What stands last in a reply that was cut is a step on the way.
	if cut && (!isMarked || sentence(given.span).end == len(reply)) {
		return verdict{answer: record.Unanswered}
	}
	result := verdict{answer: record.No}
	for _, want := range accepted {
		key := e.key(want)
		var v verdict
		if isMarked {
			v = compareMarked(key, given)
		} else {
			v = compareUnmarked(key, whole(reply))
		}
		if v.answer == record.Yes {
			return verdict{record.Yes, figureIn(key, v.span)}
		}
		if v.answer == record.Undecided {
			result = v
		}
	}
	return result
}

// figureIn narrows the evidence for a number to the number.
func figureIn(key equal.Key, s span) span {
	result := s.from(strings.LastIndex(s.text(), "=") + 1)
	if at := figure.FindStringIndex(result.text()); at != nil && key.IsMath() {
		if number := result.slice(at[0], at[1]); key.Compare(number.text()) == record.Yes {
			return number
		}
	}
	return s
}

// lastReply is the model's last reply, or the call with which an agent ended.
func lastReply(t Trial) record.Span {
	for i, step := range slices.Backward(t.Steps) {
		submits := step.Kind == record.ToolCall && step.Tool == record.SubmitAnswer && !step.Skipped
		spoken := step.Kind == record.Reply || submits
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
	return e.key(want).Compare(question.Texts[place]) == record.Yes
}
