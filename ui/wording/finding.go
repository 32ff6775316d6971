package wording

import (
	"cmp"
	"fmt"
	"strings"

	"examen/analysis/choice"
	"examen/analysis/contrast"
	"examen/analysis/results"
	"examen/data/record"
)

// finding is one comparison being put into words.
type finding struct {
	*results.Finding
	baseline string
}

// Outcome names what a finding is about.
func Outcome(f *results.Finding) string { return cmp.Or(FlagName(f.Flag), record.Accuracy) }

// describe takes what to say of the items, at the end of the first sentence.
func (f finding) describe(items string) {
	var sentences []string
	switch {
	case f.Verdict == contrast.Incomplete && f.Unanswered != nil:
		sentences = f.incomplete()
	case f.Difference == nil:
		known := either(f.Flag == "", "an answer", FlagName(f.Flag)+" known")
		sentences = []string{"No question has " + known + " on both sides"}
	case f.Verdict == contrast.Artifact:
		looks := "Looks like " + Points(f.Apparent.Value) + ", really " + Points(f.Real.Value) + f.habit()
		sentences = []string{looks + items, "Over all orders, " + f.sides()}
	case f.Reviewed != nil && f.Reviewed.Decides:
		sentences = []string{"By people's reviews, " + f.sides() + items}
	default:
		sentences = []string{f.sides() + items}
	}
	if f.Verdict != contrast.Incomplete && f.Difference != nil {
		sentences = append(sentences,
			f.meaning(), f.moreItems(), f.members(), f.unpaired(), f.pinned(), f.sensitivity(), f.reviews())
	}
	for _, other := range f.Beside {
		if other.Difference != nil {
			sentences = append(sentences, "Beside it, "+finding{&other, f.baseline}.sides()+": "+string(other.Verdict))
		}
	}
	f.Detail = joinWith(". ", sentences...) + "."
	f.Sentence = verdictSentence(f.Name, f.Verdict, f.Detail)
	if f.Moved != nil {
		f.Judgment = f.judgment()
	}
}

func verdictSentence[V ~string](name string, verdict V, detail string) string {
	return name + ": " + string(verdict) + ". " + detail
}

// sides is "refusal 8% (plain) → 22%, +14 (+6 to +22)".
func (f finding) sides() string {
	u, d := UnitOf(f.Finding), f.Difference
	outcome := joinWith(" ", FlagName(f.Flag), either(f.Among == "", "", "among "+f.Among))
	from, to := u.Value(f.BaselineValue), u.Value(f.BaselineValue+d.Value)
	return joinWith(" ", outcome, from, "("+f.baseline+") →", to+",", u.Interval(d)) + f.questions()
}

func (f finding) questions() string { return either(f.OnQuestions > 0, ", "+f.Questions(), "") }

func (f finding) habit() string {
	switch h := f.Habit; {
	case h == nil:
		return ""
	case h.Class:
		return fmt.Sprintf("; picks class %s, under either label, %.0f%% of the time (%s)",
			h.Label, 100*h.Share, Points(h.Shift.Value))
	default:
		return fmt.Sprintf("; answers '%s' %.0f%% of the time", h.Label, 100*h.Share)
	}
}

// lean is "a lean toward '1'", or "losing" one.
func lean(h *choice.Habit) string {
	losing := either(h.Grew, "", "losing ")
	switch {
	case h.Class:
		return losing + "a lean toward class " + h.Toward
	case h.Away != "":
		return losing + "a lean away from '" + h.Away + "'"
	}
	return losing + "a lean toward '" + h.Toward + "'"
}

// meaning is what the verdict adds to the figures.
func (f finding) meaning() string {
	margin := UnitOf(f.Finding).Size(f.Margin)
	switch {
	case f.Verdict == contrast.Unclear:
		return f.whyUnclear(margin)
	case f.Verdict == contrast.Unchecked && f.Pinned > 0:
		return "No item's right answer can be moved, so that may be a lean toward one answer"
	case f.Verdict == contrast.Unchecked && f.Habit == nil:
		return "The trials list no options, so nothing checks it for a lean"
	case f.Verdict == contrast.Unchecked:
		return "Only the original order was asked, so that may be a lean toward one answer"
	case f.Hides != "":
		return "It hides a " + string(f.Hides)
	case f.FromLean:
		return fmt.Sprintf("The %s can come wholly from %s", f.Verdict, lean(f.Habit))
	case f.Leans && f.Habit != nil && f.Verdict != contrast.Artifact && f.Verdict.IsEffect():
		return fmt.Sprintf("In the original order it looks like %s, of which %s is from %s",
			Points(f.Apparent.Value), Points(f.Lean.Value), lean(f.Habit))
	case f.Verdict != contrast.None:
		return ""
	case len(f.Members) > 0:
		return "That is the pool's average"
	case f.Difference.Sign() != 0:
		return "The change is there, but within " + margin
	}
	return "Any change is within " + margin
}

func (f finding) whyUnclear(margin string) string {
	switch f.Why {
	case contrast.Unfinished:
		return "There are too few trials so far"
	case contrast.SharedError:
		return "That is too near 0 to stand, once every look, comparison and unanswered trial is allowed for"
	case contrast.NearlyNone:
		return "That does not quite rule out a change beyond the margin of " + margin
	case contrast.Opposed:
		apparent := Points(cmp.Or(f.Apparent, f.Difference).Value)
		return "In the original order it looks like " + apparent +
			", so it is too soon to say whether that is an artifact"
	}
	return "That allows both no change and one beyond the margin of " + margin
}

func (f finding) moreItems() string {
	return either(f.MoreItems > 0, "It would take about "+Counted(f.MoreItems, "more item"), "")
}

func (f finding) unpaired() string {
	if 2*f.Unpaired <= f.Items || f.Among != "" {
		return ""
	}
	return "The two sides have " + either(f.Unpaired < f.Items, "mostly ", "") + "different questions"
}

func (f finding) pinned() string {
	if f.Pinned == 0 || f.Real == nil {
		return ""
	}
	return fmt.Sprintf("The real change leaves out %s whose right answer never moves", Counted(f.Pinned, "item"))
}

func (f finding) members() string {
	if len(f.Members) == 0 {
		return ""
	}
	var each []string
	for _, member := range f.Members {
		each = append(each, member.Condition+" "+UnitOf(f.Finding).Change(member.Change))
	}
	return "The pool's members differ: " + strings.Join(each, ", ")
}

// reviews gives whichever of the machine's and the corrected contrast did not decide.
func (f finding) reviews() string {
	switch c, u := f.Reviewed, UnitOf(f.Finding); {
	case c == nil, c.Decides && c.Machine == nil:
		return ""
	case c.Decides:
		return "Without the reviews it is " + u.Change(c.Machine.Value) + ", which they rule out"
	default:
		return fmt.Sprintf("People's reviews do not rule that out: by them it is %s → %s, %s",
			u.Value(c.BaselineRate.Value), u.Value(c.Rate.Value), u.Interval(c.Difference))
	}
}

func (f finding) judgment() string {
	evidence := "d′ " + Signed(f.DPrimeShift.Value, 2)
	if f.AUCShift != nil {
		evidence = "AUC " + Signed(f.AUCShift.Value, 3) + ", " + evidence
	}
	moved, criterion := f.Moved, "criterion "+Signed(f.CriterionShift.Value, 2)
	how := either(moved.Judgment < 0, "less well", "better")
	judgment := fmt.Sprintf("it tells the options apart %s (%s)", how, evidence)
	way := func(toward bool) string { return either(toward, "toward", "away from") }
	var leans []string
	if moved.Criterion != 0 {
		leans = append(leans, fmt.Sprintf("%s '%s' (%s)", way(moved.Criterion < 0), f.FirstLabel, criterion))
	}
	if moved.Class != 0 && f.ClassShift != nil {
		share := Points(f.ClassShift.Value)
		leans = append(leans, fmt.Sprintf("%s class 1 (its share %s)", way(moved.Class < 0), share))
	}
	leaning := "it leans further " + strings.Join(leans, " and ")
	say := func(format, first, second string) string { return f.Name + " " + fmt.Sprintf(format, first, second) }
	switch {
	case moved.Confounded:
		return say("changed the model's lean: %s. A lean so large can move d′ by itself (%s); "+
			"`logprobs: true` would measure the rest.", leaning, evidence)
	case moved.Judgment != 0 && len(leans) > 0:
		return say("changed both the model's judgment and its lean: %s, and %s.", judgment, leaning)
	case moved.Judgment != 0:
		return say("changed the model's judgment: %s, with no clear change in its lean (%s).", judgment, criterion)
	case len(leans) > 0:
		return say("changed the model's lean: %s, with no clear change in its judgment (%s).", leaning, evidence)
	}
	return say("made no clear change to the model's judgment (%s) or its lean (%s).", evidence, criterion)
}
