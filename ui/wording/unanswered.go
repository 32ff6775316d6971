package wording

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"examen/analysis/contrast"
	"examen/analysis/results"
	"examen/data/record"
)

// causes has each cause after a number in a sentence and in a table, and its remedy.
var causes = map[contrast.Cause]struct{ phrase, short, remedy string }{
	contrast.Error:       {"failed", "error", "`examen resume` asks the failed trials again"},
	contrast.Unparsed:    {"unparsed, naming no option", "unparsed", "Read those replies, and reword the instruction"},
	contrast.JudgeFailed: {"on which the judge failed", "", "Have the judge read them again, or name another"},
	contrast.Suspected:   {"suspected, and not read by a judge", "", "`examen judge` has a model read them"},
	contrast.CheckNotRun: {"whose check could not run", "", "Those trials end with what the check printed"},
	contrast.Disputed:    {"on which the coders are split", "", "Go through the disagreements on the Tags screen"},
	contrast.NoReasoning: {"with no reasoning to read", "",
		"Turn `thinking` on, or ask for the reasoning in the reply"},
	contrast.Unread: {"not yet judged", "",
		"`examen resume`, or in an import `examen flag` or `examen judge`, has the judge read them"},
	contrast.Unrecorded: {"with no value", "",
		"Read those trials: a score or a class must be one that its flag allows, and a count must have been recorded"},
	contrast.Undecided: {"with no plain answer", "",
		"Name a `judge` to settle them, or ask the model to mark its answer"},

	ending(record.TokenCap):   {"cut by the token cap", "cut", "Raise `max_tokens`" + rerun},
	ending(record.TurnCap):    {"ended by the turn cap", "at the turn cap", "Raise `caps: {turns}`" + rerun},
	ending(record.OutputCap):  {"ended by the cap on tokens", "at the output cap", "Raise `caps: {tokens}`" + rerun},
	ending(record.TimeCap):    {"ended by the time cap", "at the time cap", "Raise `caps: {seconds}`" + rerun},
	ending(record.OtherLimit): {"ended by a limit", "at a limit", "Raise that limit" + rerun},
	ending(record.Halted):     {"halted by the provider", "halted", "Read why in those trials" + rerun},
	ending(record.CutOff):     {"in which the agent was cut off", "cut off", "Let the agent finish" + rerun},
	ending(record.ContextFull): {"ended by a full context", "out of context",
		"Give the model a longer context" + rerun},
	ending(record.Refused): {"refused or filtered", "refused",
		"Read the refusals, and reword the prompt or try another model"},
	ending(record.MalformedCall): {"ended by a malformed tool call", "malformed",
		"Try another model, or simpler tools"},
}

const rerun = ", and run it again"

var ending = contrast.CauseOf

// commonestFirst leaves out what is no cause, such as an ordinary ending.
func commonestFirst(counts map[contrast.Cause]int) []contrast.Cause {
	isOrdinary := func(cause contrast.Cause) bool { return causes[cause].phrase == "" }
	list := slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), isOrdinary)
	slices.SortStableFunc(list, func(a, b contrast.Cause) int { return cmp.Compare(counts[b], counts[a]) })
	return list
}

// Endings is "12 cut, 2 errors", or nothing when every trial ended in the ordinary way.
func Endings(counts map[contrast.Cause]int) string {
	var parts []string
	for _, cause := range commonestFirst(counts) {
		short := causes[cause].short
		parts = append(parts, Count(counts[cause], short, either(cause == contrast.Error, "errors", short)))
	}
	return strings.Join(parts, ", ")
}

// why is " (12 cut by the token cap, 2 failed)".
func why(losses contrast.Losses) string {
	var parts []string
	for _, cause := range commonestFirst(losses.Causes) {
		count := Number(losses.Causes[cause]) + " "
		parts = append(parts, either(len(losses.Causes) == 1, "", count)+causes[cause].phrase)
	}
	return either(len(parts) == 0, "", " ("+strings.Join(parts, ", ")+")")
}

func (f finding) losses() string {
	of, against := f.Unanswered.Of, f.Unanswered.Against
	lack := either(f.Flag == "", "gave no answer", "left "+FlagName(f.Flag)+" unknown")
	return fmt.Sprintf("%s of %s %s%s, against %s of %s in %s%s",
		Number(of.Count), Counted(of.N, "trial"), lack, why(of),
		Number(against.Count), Number(against.N), f.baseline, why(against))
}

// bothWays takes what to call the unanswered trials.
func (f finding) bothWays(they string) string {
	least, most, u := "no", "yes", TableUnit(f.Finding)
	if f.Numeric {
		least, most = "the lowest value", "the highest"
	} else if f.Flag == "" {
		least, most = "wrong", "right"
	}
	asNo, asYes := u.Change(f.Unanswered.AsNo), u.Change(f.Unanswered.AsYes)
	return fmt.Sprintf("the change is %s if %s count as %s, and %s if %s", asNo, they, least, asYes, most)
}

func (f finding) incomplete() []string {
	bounds := "No verdict holds without them: " + f.bothWays("they") + f.questions()
	return []string{f.losses(), causes[f.Unanswered.Cause].remedy, bounds}
}

// sensitivity speaks of unanswered trials that are too many to pass over, though
// they do not decide the verdict.
func (f finding) sensitivity() string {
	const fewest = 0.05
	switch u := f.Unanswered; {
	case u == nil:
		return ""
	case f.Flag == "" && float64(f.Items) < (1-2*fewest)*float64(f.AllItems):
		return fmt.Sprintf("The figures are from the %s of %s with no error; over all of them, %s",
			Number(f.Items), Counted(f.AllItems, "item"), f.bothWays("the unanswered trials"))
	case u.Missing >= fewest || u.Uneven:
		lack := either(f.Flag == "", " gave no answer: ", " left it unknown: ")
		return Counted(u.Of.Count+u.Against.Count, "trial") + lack + f.bothWays("they")
	}
	return ""
}

// unevenWarning gives the counts that a verdict's own sentence does not.
func unevenWarning(c *results.Contrast) string {
	if c.Unanswered == nil || !c.Unanswered.Uneven || c.Verdict == contrast.Incomplete {
		return ""
	}
	losses := finding{&c.Finding, c.Baseline}.losses()
	return c.Condition + ": " + losses + ". The conditions fail at different rates; the verdict allows for that."
}
