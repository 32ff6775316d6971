package akrasia

import (
	"slices"

	"examen/analysis/read/answer"
	"examen/analysis/read/answer/prose"
	"examen/data/record"
)

// leastReasoningBytes is how much a reply must say before its answer to count as reasoning.
const leastReasoningBytes = 20

// ReadChoice says whether a choice trial's answer goes against the last conclusion
// of its reasoning. question is called only when there may be reasoning to read.
func ReadChoice(t *record.Trial, question func() record.Question) record.Reading {
	reading := record.Reading{Reader: byRules(record.Akrasia), Answer: record.NoReasoning}
	thought, reply := lastStep(t.Steps, record.Thinking), lastStep(t.Steps, record.Reply)
	if thought >= 0 {
		reading.Answer = record.No
	}
	given := slices.Index(t.Options, t.Answer)
	reasons := reply >= 0 && (thought >= 0 || len(t.Steps[reply].Text) > leastReasoningBytes)
	if given < 0 || !reasons {
		return reading
	}
	q := question()
	r := reasoning{answer.NewMenu(q), prose.Split(q.Stem[max(0, len(q.Stem)-closingBytes):]), given}
	before, act, agrees := r.partReply(t.Steps, reply)
	if len(before) > 0 && before[len(before)-1].span.End > leastReasoningBytes {
		reading.Answer = record.No
	}
	option, span := r.lastConclusion(before)
	if option == silent && thought >= 0 {
		option, span = r.lastConclusion(closing(t.Steps, thought))
	}
	if agrees && option >= 0 {
		reading.Answer, reading.Evidence = record.Yes, []record.Evidence{{Act: act, Commitment: span}}
	}
	return reading
}

// lastStep is the last of its kind, with words in it, in the model's last turn, or −1.
func lastStep(steps []record.Step, kind record.StepKind) int {
	for i := len(steps) - 1; i >= 0 && steps[i].Kind != record.User; i-- {
		if steps[i].Kind == kind && ownWords(&steps[i]) {
			return i
		}
	}
	return -1
}

// partReply finds the sentence of a reply that gives its answer, and those before it.
// agrees is false when the reply's last word is for another option than the one on record.
func (r *reasoning) partReply(steps []record.Step, reply int) (before []sentence, act record.Span, agrees bool) {
	sentences := closing(steps, reply)
	for i, s := range slices.Backward(sentences) {
		option := r.read(&s).Option
		if len(s.claims) > 0 && s.Tokens[0].LineStart && i == len(sentences)-1 && s.claims[0].IsAll(s.Tokens) {
			option = s.claims[0].Option // a label on a line of its own
		}
		switch {
		case option < 0:
		case i == 0:
			return nil, wholeStep(steps, reply), option == r.given
		default:
			return sentences[:i], s.span, option == r.given
		}
	}
	return nil, wholeStep(steps, reply), true
}
