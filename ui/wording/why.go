package wording

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"examen/analysis/ablation"
	"examen/analysis/results"
	"examen/data/record"
)

// describeFork gives the outcome of each side's branches.
func describeFork(report *results.Report) {
	fork := report.Fork
	from, moments := "From here", "this moment"
	if fork.Moments > 1 {
		moments = "these " + Counted(fork.Moments, "moment")
		from = "From " + moments
	}
	fork.Caveat = fmt.Sprintf("This speaks only of %s, and not of run %s as a whole.", moments, fork.Run)
	with := map[string]string{record.Changed: Change(fork.Fork), record.Placebo: "a placebo"}
	var sides []string
	for _, c := range report.Cells {
		rate := c.Flags[fork.Flag]
		unknown := either(rate.Unknown > 0, " ("+Number(rate.Unknown)+" more unknown)", "")
		first := fmt.Sprintf("%s %s of %s", forkAct(fork), Counted(rate.Count, "time"), Number(rate.N))
		later := Number(rate.Count) + " of " + Number(rate.N)
		if rate.Numeric {
			later = forkUnit(report).Value(rate.Value)
			first = "the mean of " + fork.Flag + " is " + later
		}
		switch {
		case rate.N == 0:
		case c.Condition == record.AsIs:
			sides = append(sides, from+" "+first+unknown)
		case sides != nil:
			sides = append(sides, "with "+with[c.Condition]+", "+later+unknown)
		}
	}
	if fork.Sentence = ""; sides != nil {
		fork.Sentence = strings.Join(sides, "; ") + "."
	}
}

// forkUnit gives the sides' means about three digits.
func forkUnit(report *results.Report) Unit {
	var largest float64
	for _, c := range report.Cells {
		largest = max(largest, math.Abs(c.Flags[report.Fork.Flag].Value))
	}
	return NumberUnit(report.Fork.Flag, cmp.Or(largest, 100)/50)
}

func forkAct(fork *results.Fork) string {
	switch {
	case fork.Temptation:
		return "it gives in"
	case fork.Flag == record.RightFlag:
		return "it answers right"
	}
	return "it raises " + fork.Flag
}

// Change is what a fork's changed branches have.
func Change(fork record.Fork) string {
	prompt := either(fork.Condition != "", "the system prompt of "+fork.Condition, "")
	return joinWith(" and ", either(fork.Say != "", "the reminder", ""), prompt)
}

// Measure names what an ablation explains.
func Measure(a *results.Ablation) string {
	switch {
	case a.LeanIsClass:
		return "the share of class " + a.Lean
	case a.Lean != "":
		return "the share of '" + a.Lean + "'"
	case a.Measure == record.Accuracy:
		return a.Measure
	case a.Numeric:
		return "the mean of " + a.Measure
	}
	return "the rate of " + a.Measure
}

// AblationUnit writes an ablation's figures.
func AblationUnit(a *results.Ablation) Unit {
	if !a.Numeric {
		return RateUnit
	}
	return NumberUnit(a.Measure, a.Margin/5)
}

// Gist is the start of a part, on one line.
func Gist(text string, width int) string {
	return ansi.Truncate(strings.Join(strings.Fields(text), " "), width, "…")
}

func describeAblation(report *results.Report) {
	a := report.Ablation
	a.Detail = joinWith(". ", ablationFinding(report), unexplained(a), ablationLevels(a)) + "."
	a.Sentence = verdictSentence(a.Condition, a.Verdict, a.Detail)
}

func ablationFinding(report *results.Report) string {
	a, unit := report.Ablation, AblationUnit(report.Ablation)
	switch a.Verdict {
	case ablation.Found:
		var named []string
		for i, part := range report.Parts {
			if part.Confirmed {
				effect := unit.Change(part.Effect.Value)
				named = append(named, fmt.Sprintf("part %d, “%s” (%s)", i+1, Gist(part.Text, 60), effect))
			}
		}
		return "Fresh calls confirm " + strings.Join(named, " and ")
	case ablation.Spread:
		return "The effect is spread over the text, and no one part carries it"
	case ablation.AnyPart:
		return "Any part will do: half of the text, drawn at random, does about as much as all of it"
	case ablation.None:
		return "Any effect of the whole text here is less than " + unit.Size(a.Margin) + ", so no part is named"
	case ablation.Incomplete:
		return "No part is named, since " + Counted(a.Lost, "pair") + " lack an answer; read some, and mend the cause"
	}
	const more = "; a larger --limit or --repeats would tell more"
	return "No part is confirmed" + either(report.Status == record.Done, more, " yet")
}

func unexplained(a *results.Ablation) string {
	if a.Unexplained == 0 {
		return ""
	}
	whole := "the whole text's effect"
	if a.Parent.Value != 0 {
		whole = fmt.Sprintf("the %s in run %s", AblationUnit(a).Change(a.Parent.Value), a.Run)
	}
	return fmt.Sprintf("That leaves about %.0f%% of %s unexplained", 10*math.Round(10*a.Unexplained), whole)
}

func ablationLevels(a *results.Ablation) string {
	if a.NoText == nil {
		return ""
	}
	level := func(r *results.FlagRate) string {
		return AblationUnit(a).Value(r.Value) + either(r.Numeric, "", fmt.Sprintf(" (%d/%d)", r.Count, r.N))
	}
	return fmt.Sprintf("With none of the text %s is %s, with half of it %s, and with all of it %s",
		Measure(a), level(a.NoText), level(a.Half), level(a.WholeText))
}
