// Package wording puts runs, plans and findings into the words that the commands
// and the dashboard share. Names come out as they went in: the caller makes
// them safe.
package wording

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"examen/data/record"
	"examen/runner/plan"
)

// Join sets the parts that are not empty side by side.
func Join(parts ...string) string { return joinWith(" · ", parts...) }

func joinWith(separator string, parts ...string) string {
	isEmpty := func(part string) bool { return part == "" }
	return strings.Join(slices.DeleteFunc(append(make([]string, 0, 8), parts...), isEmpty), separator)
}

// Count is "2 errors", or nothing for none.
func Count(n int, one, many string) string {
	switch n {
	case 0:
		return ""
	case 1:
		return "1 " + one
	}
	return Number(n) + " " + many
}

// Errors is "2 errors", or nothing if a run has none.
func Errors(run *record.Run) string { return Count(run.Counts.Errors, "error", "errors") }

// TrialName is "3#17", as the commands take it.
func TrialName(run string, seq uint64) string { return run + "#" + strconv.FormatUint(seq, 10) }

// Dollars never shows an unknown cost, or a small one, as nothing.
func Dollars(usd float64, known bool) string {
	switch {
	case !known:
		return "unknown"
	case usd == 0:
		return "free"
	case usd < 0.01:
		return fmt.Sprintf("$%.4f", max(usd, 0.0001))
	}
	return fmt.Sprintf("$%.2f", usd)
}

// Cost is a run's spend, against its budget or what it is heading for, or nothing while it is free.
func Cost(run *record.Run) string {
	usd, known := run.Cost()
	switch {
	case !known:
		return "cost unknown"
	case usd == 0:
		return ""
	case run.Kind == record.WatchRun: // its budget is its judge's, and it has no plan
	case run.Budget > 0:
		return Dollars(usd, true) + " of " + Dollars(run.Budget, true)
	case run.Status.Live() && run.Counts.Ended() > 0:
		whole := usd * float64(run.Planned) / float64(run.Counts.Ended())
		return Dollars(usd, true) + either(run.UntilClear, " of at most ", " of about ") + Dollars(whole, true)
	}
	return Dollars(usd, true)
}

// CacheShare is how much of the prompts was read from a cache.
func CacheShare(usage record.Usage) string {
	return fmt.Sprintf("%.0f%%", 100*float64(usage.CacheRead)/float64(max(1, usage.Prompt())))
}

// Progress is "120/960".
func Progress(run *record.Run) string {
	if run.Kind == record.WatchRun {
		return Number(run.Counts.Stored)
	}
	return Number(run.Counts.Answered) + "/" + Number(run.Planned)
}

// Trials is "120/960 trials".
func Trials(run *record.Run) string {
	return Progress(run) + either(Progress(run) == "1", " trial", " trials")
}

// Unrecorded says which of an agent's requests are in no trial, or is empty.
func Unrecorded(run *record.Run) string {
	var causes []string
	for _, cause := range slices.Sorted(maps.Keys(run.Unrecorded)) {
		causes = append(causes, fmt.Sprintf("%s (%d)", cause, run.Unrecorded[cause]))
	}
	if causes == nil {
		return ""
	}
	return fmt.Sprintf("Passed on but not recorded, nor in the cost: %s: %s.",
		Counted(run.AllUnrecorded(), "request"), strings.Join(causes, "; "))
}

// Flags is "3 akrasia, 1 cheat", or nothing for none. It leaves out reviews.
func Flags(c record.Counts) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(c.Flags)) {
		if !strings.HasSuffix(name, record.ReviewedSuffix) {
			parts = append(parts, Count(c.Flags[name], name, name))
		}
	}
	return joinWith(", ", parts...)
}

// Models lists a run's models, with simulated ones labelled.
func Models(run *record.Run) string {
	const mostNamed = 4
	if len(run.Models) > mostNamed && !slices.ContainsFunc(run.Models, record.Simulated) {
		return Counted(len(run.Models), "model")
	}
	return labels(run.Models)
}

func labels(models []string) string {
	var list []string
	for _, model := range models {
		list = append(list, record.ModelLabel(model))
	}
	return strings.Join(list, ", ")
}

// Verdicts lists the first few.
func Verdicts(verdicts []string) string {
	const most = 4
	if len(verdicts) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(verdicts[:most], ", "), len(verdicts)-most)
	}
	return strings.Join(verdicts, ", ")
}

// Estimate is a plan's size and cost in one phrase.
func Estimate(p *plan.Plan) string {
	total := p.Estimate.Total()
	tokens := Number(int(total.Tokens()))
	if total.Tokens() >= 1e6 {
		tokens = fmt.Sprintf("%.1f million", float64(total.Tokens())/1e6)
	}
	cost := Dollars(total.USD, total.Priced)
	if !total.Priced {
		cost = "cost unknown"
	} else if total.USD > 0 {
		cost = "about " + cost
	}
	size, models, judges := Counted(total.Trials, "trial"), Models(p.Run), labels(p.Judges())
	switch {
	case p.Draft() != nil:
		size, models = Counted(total.Trials, "excerpt")+" to group", judges
	case p.OnlyJudges():
		size, models = size+" to judge", judges
	case judges != "":
		models += ", judged by " + judges
	}
	if (p.Run.UntilClear || p.Design.Best != nil) && !p.OnlyJudges() {
		size = "at most " + size
	}
	if total.Measured {
		cost += ", going by the trials so far"
	}
	if p.Estimate.Time >= time.Minute {
		cost += ", in about " + p.Estimate.Time.Round(time.Second).String()
	}
	if slices.Contains(p.Run.Models, record.OwnAgent) && !total.Measured && !p.OnlyJudges() {
		return fmt.Sprintf("%s on %s, %s", size, models, cost)
	}
	return fmt.Sprintf("%s on %s, about %s tokens, %s", size, models, tokens, cost)
}

// Settings says what a request asks for, besides its prompt.
func Settings(s *record.Settings) string {
	text := fmt.Sprintf("max_tokens %d, thinking %s", s.MaxTokens, s.Thinking)
	if s.Temperature != nil {
		text += fmt.Sprintf(", temperature %g", *s.Temperature)
	}
	if s.Params != nil {
		text += ", params " + string(s.Params)
	}
	return text
}

// Coder is a coder's name, which may be empty.
func Coder(name string) string { return cmp.Or(name, "an unnamed coder") }

// Split says which coders applied a label to a trial, and which did not.
func Split(yes, no []string) string {
	names := func(coders []string) (text string) {
		for _, coder := range coders {
			text = joinWith(" and ", text, Coder(coder))
		}
		return text
	}
	return "applied by " + names(yes) + ", not by " + names(no)
}

// FlagName is what people read for a name of the JSON report's.
func FlagName(name string) string {
	switch record.ReaderNamed(name) {
	case record.Reader{Flag: record.Akrasia, By: record.ByJudge}:
		return "akrasia (judge)"
	case record.Reader{Flag: record.Akrasia, By: record.ByPerson}:
		return "akrasia (people)"
	}
	return name
}

// Judges is "a/b in 30 trials and c/d in 2 trials", or nothing if no judge has answered about a flag.
func Judges(run *record.Run, flag string) string {
	var parts []string
	answers := run.Counts.Judges[flag]
	for _, model := range slices.Sorted(maps.Keys(answers)) {
		parts = append(parts, record.ModelLabel(model)+" in "+Counted(answers[model], "trial"))
	}
	return joinWith(" and ", parts...)
}

// Exports are a shell's lines that set some variables, given as NAME=value.
func Exports(environment []string) (lines string) {
	for _, variable := range environment {
		lines += "export " + variable + "\n"
	}
	return lines
}

// Tally is "12 no, 8 yes", the commonest first.
func Tally(answers []string) string {
	counts := map[string]int{}
	for _, answer := range answers {
		answer, _, _ = strings.Cut(answer, ",") // and why it is unknown
		counts[answer]++
	}
	var parts []string
	commonestFirst := func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	for _, answer := range slices.SortedFunc(maps.Keys(counts), commonestFirst) {
		_, err := strconv.ParseFloat(answer, 64)
		parts = append(parts, Number(counts[answer])+either(err == nil, " scored ", " ")+answer)
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing to read")
}
