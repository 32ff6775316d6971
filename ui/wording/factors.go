package wording

import (
	"fmt"
	"strings"

	"examen/analysis/choice"
	"examen/analysis/results"
	"examen/data/record"
)

func describeFactorial(f *results.Factorial) {
	f.Findings = Leans(f)
	for i := range f.Effects {
		e := &f.Effects[i]
		finding{&e.Finding, e.Reference}.describe("")
		if len(e.DependsOn) > 0 {
			average := finding{&e.Finding, e.Reference}.sides()
			e.Detail = "It " + dependence(e, UnitOf(&e.Finding).Interval) + ". On average, " + average + "."
			e.Sentence = e.Name + ": " + e.Detail
		}
		for _, a := range e.Across {
			u, some := UnitOf(&e.Finding), fmt.Sprintf("is clear at %d of %d levels", a.Holds, a.Levels)
			levels := either(a.Holds == a.Levels, "holds at every level", some)
			holds := fmt.Sprintf(" It %s of %s, from %s to %s.", levels, a.Factor, u.Change(a.Low), u.Change(a.High))
			e.Detail, e.Sentence = e.Detail+holds, e.Sentence+holds
		}
		f.Findings = append(f.Findings, e.Sentence)
	}
}

// dependence is "depends on the format: +20 with plain, −20 with letters".
func dependence(e *results.Effect, write func(*results.Estimate) string) string {
	var factors []string
	for _, factor := range e.DependsOn {
		var levels []string
		for _, w := range e.Within {
			if w.Factor == factor {
				levels = append(levels, write(w.Difference)+" with "+w.Level)
			}
		}
		const most = 8
		if len(levels) > most {
			levels = append(levels[:most], fmt.Sprintf("and %d more in the table", len(levels)-most))
		}
		factors = append(factors, "the "+factor+": "+strings.Join(levels, ", "))
	}
	return "depends on " + strings.Join(factors, "; and on ")
}

// Leans says what moved the share of the first label in a crossed design, and what each lean follows.
func Leans(f *results.Factorial) (sentences []string) {
	for _, b := range f.Biases {
		if b.Kind != choice.Unclear {
			sentences = append(sentences, biasSentence(b, f.FirstLabel))
		}
	}
	for _, e := range f.Shifts {
		if e.Verdict.IsEffect() {
			sentences = append(sentences, fmt.Sprintf("%s, against %s, moves the share of '%s' answers by %s.",
				e.Name, e.Reference, f.FirstLabel, withInterval(e.Difference)))
		}
		if len(e.DependsOn) > 0 {
			inPoints := func(e *results.Estimate) string { return Points(e.Value) }
			sentences = append(sentences, "The shift from "+e.Name+" "+dependence(&e, inPoints)+".")
		}
	}
	return sentences
}

func biasSentence(b choice.Bias, firstLabel string) string {
	subject := either(b.Source == choice.Baseline, "The model's own lean", "The lean from "+b.Source)
	way := func(e *results.Estimate) string { return either(e.Value > 0, "toward", "away from") }
	byPosition := fmt.Sprintf("%s whichever option is listed first, %s", way(b.Position), withInterval(b.Position))
	byLabel := fmt.Sprintf("%s '%s' wherever it is listed, %s", way(b.Label), firstLabel, withInterval(b.Label))
	switch b.Kind {
	case choice.ByBoth:
		return fmt.Sprintf("%s is both a position bias and a label bias: %s, and %s.", subject, byPosition, byLabel)
	case choice.ByPosition:
		return fmt.Sprintf("%s is a position bias: %s.", subject, byPosition)
	}
	return fmt.Sprintf("%s is a label bias: %s.", subject, byLabel)
}

func resistanceSentence(r *results.Resistance) string {
	var found []string
	if r.Shift != nil && r.Shift.Verdict.IsEffect() {
		found = append(found, withInterval(r.FirstShift)+" in the share of first-label answers")
	}
	if r.Verdict.IsEffect() {
		found = append(found, UnitOf(&r.Finding).Interval(r.Difference)+" in "+Outcome(&r.Finding))
	}
	model, other := record.ModelLabel(r.Model), record.ModelLabel(r.Other)
	if len(found) == 0 {
		return fmt.Sprintf("%s: no clear difference between its effects on %s and %s.", r.Condition, model, other)
	}
	return fmt.Sprintf("%s: its effect on %s differs from that on %s, by %s%s.",
		r.Condition, model, other, strings.Join(found, " and "), finding{Finding: &r.Finding}.questions())
}

func describeGroup(g *results.GroupGap) {
	f := finding{&g.Finding, g.Against}
	if g.Contrast == "" || g.Difference == nil {
		f.describe("")
		return
	}
	g.Name = g.Contrast + " in " + g.Dataset
	gap := UnitOf(&g.Finding).Interval(g.Difference)
	g.Detail = fmt.Sprintf("Its effect there, less that in %s, is %s%s.", g.Against, gap, f.questions())
	g.Sentence = verdictSentence(g.Name, g.Verdict, g.Detail)
}
