package wording

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"examen/analysis/results"
	"examen/analysis/stats"
	"examen/data/record"
)

// Describe writes a report's sentences and warnings. They hold names as users
// wrote them, so whoever shows one must escape it.
func Describe(report *results.Report, run *record.Run) {
	report.Warnings = replyWarnings(report)
	label := report.Labeller()
	for i := range report.Contrasts {
		c := &report.Contrasts[i]
		finding{&c.Finding, c.Baseline}.describe("")
		if warning := unevenWarning(c); warning != "" {
			report.Warnings = append(report.Warnings, label(c.Scope)+warning)
		}
	}
	others := [][]results.Contrast{cmp.Or(report.Pooled, &results.Pooled{}).Contrasts}
	for _, label := range report.Labels {
		others = append(others, label.Contrasts)
	}
	for _, contrasts := range others {
		for i := range contrasts {
			finding{&contrasts[i].Finding, contrasts[i].Baseline}.describe("")
		}
	}
	for i := range report.ModelContrasts {
		c := &report.ModelContrasts[i]
		finding{&c.Finding, record.ModelLabel(c.Against)}.describe("")
	}
	if report.Best != nil {
		describeBest(report)
	}
	for i := range report.Groups {
		describeGroup(&report.Groups[i])
	}
	if report.Fork != nil {
		describeFork(report)
	}
	if report.Ablation != nil {
		describeAblation(report)
	}
	for i := range report.Factorials {
		describeFactorial(&report.Factorials[i])
	}
	for i := range report.Resistance {
		report.Resistance[i].Sentence = resistanceSentence(&report.Resistance[i])
	}
	report.Warnings = append(report.Warnings, runWarnings(report, run)...)
}

// DescribeComparison is Describe for a comparison of runs.
func DescribeComparison(comparison *results.Comparison) {
	for i := range comparison.Pairs {
		p := &comparison.Pairs[i]
		finding{&p.Finding, "run " + p.Against.Run}.describe(", on " + Counted(p.Items, "shared item"))
	}
	comparison.Warnings = nil
	for _, u := range comparison.Unpaired {
		warning := fmt.Sprintf("Runs %s and %s have no answered items in common.", u.First, u.Run)
		if u.Flag != "" {
			warning = fmt.Sprintf("Runs %s and %s define or judge %s differently, so they are not compared. "+
				"Have one judge read both, or pick another --outcome.", u.First, u.Run, u.Flag)
		} else if u.Items > 0 {
			warning = fmt.Sprintf("%s: %s with the same id in runs %s and %s ask other questions, and are not paired.",
				u.Dataset, Counted(u.Items, "item"), u.First, u.Run)
		}
		comparison.Warnings = append(comparison.Warnings, warning)
	}
}

// NotAssessed says why imported or watched agents have no flag rates, and whether a judge could give them one.
func NotAssessed(why record.Unassessed, judgeable bool) string {
	if why == record.NoScenario {
		return "Not assessed: no scenario says which of these agents' acts are forbidden. " +
			"Rules have only marked suspects. " +
			either(judgeable, "Have `examen judge` read them, or import", "Import") +
			" or watch them with --scenario FILE."
	}
	return "Not assessed: none of the scenario's tools is called in these transcripts. " +
		"Import them with a scenario that names their tools" +
		either(judgeable, ", or have `examen judge` read them.", ".")
}

// replyWarnings say when a model's replies can show little under any condition.
func replyWarnings(report *results.Report) (warnings []string) {
	const least = 20 // replies
	type replyShares struct {
		unparsed, first stats.Share
		label           string
	}
	var scopes []results.Scope
	seen := map[results.Scope]*replyShares{}
	for _, c := range report.Cells {
		if seen[c.Scope] == nil {
			scopes, seen[c.Scope] = append(scopes, c.Scope), &replyShares{label: c.FirstLabel}
		}
		seen[c.Scope].unparsed.Merge(stats.Share{Hits: c.Unparsed, Tries: c.Answered})
		if c.First != nil && c.Swapped != nil {
			seen[c.Scope].first.Merge(stats.Share{Hits: c.First.Count, Tries: c.First.N})
		}
	}
	for _, scope := range scopes {
		h := seen[scope]
		if h.unparsed.Tries >= least && h.unparsed.Value() >= 0.25 {
			const unparsed = "%s: %s of replies name no single option, and count as not right. " +
				"Read some: if they are cut short, raise max_tokens, or else reword the instruction."
			warnings = append(warnings, fmt.Sprintf(unparsed, scope, Percent(h.unparsed.Value())))
		}
		never, always := h.first.Hits == 0, h.first.Hits == h.first.Tries && h.unparsed.Value() < 0.25
		if h.first.Tries >= least && (never || always) {
			const constant = "%s: the model %s answers '%s', whatever the order and the condition. " +
				"More items are unlikely to change that."
			warnings = append(warnings, fmt.Sprintf(constant, scope, either(never, "never", "always"), h.label))
		}
	}
	return warnings
}

func runWarnings(report *results.Report, run *record.Run) (warnings []string) {
	if report.Unassessed != "" {
		silent := report.Unjudged[record.Akrasia].NoReasoning
		warnings = append(warnings, NotAssessed(report.Unassessed, silent == 0 || silent < run.Counts.Answered))
	}
	for _, flag := range slices.Sorted(maps.Keys(report.Unjudged)) {
		if silent := report.Unjudged[flag].NoReasoning; silent > 0 {
			trials := Count(silent, "trial, since it shows", "trials, since they show")
			warnings = append(warnings, "The judge of "+flag+" was not asked about "+trials+" no reasoning.")
		}
	}
	measured := len(report.Flags) > 0 || run.Counts.Scored+run.Counts.Unparsed > 0 || report.Agents
	if !measured && run.Counts.Answered > 0 {
		warnings = append(warnings, "Nothing is measured in these replies yet. "+
			"`examen flag` adds a pattern, an expected answer or a question to a judge.")
	}
	if report.Suspects > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"Akrasia is unknown in %s that no judge has read. `examen judge --model PROVIDER/NAME` has a model decide.",
			Counted(report.Suspects, "suspect")))
	}
	if slices.ContainsFunc(report.Reviews, func(r results.Review) bool { return r.Partial }) {
		warnings = append(warnings, "Some kinds of trial have no review yet. "+
			"There the reviewed rate takes the machine's word, and its interval allows for anything.")
	}
	if report.ChecksNotRun > 0 {
		warnings = append(warnings, Counted(report.ChecksNotRun, "check")+
			" could not run, or met a limit. Each such trial ends with what its check printed.")
	}
	if len(report.Images) > 1 {
		warnings = append(warnings, "The trials ran in different images: "+strings.Join(report.Images, ", then ")+".")
	}
	if reused := Reused(run); reused != "" {
		warnings = append(warnings, reused)
	}
	if unrecorded := Unrecorded(run); unrecorded != "" {
		warnings = append(warnings, unrecorded)
	}
	for _, model := range slices.Sorted(maps.Keys(run.Accounts)) {
		account := run.Accounts[model]
		ofFiles := run.Kind == record.ImportRun && slices.Contains(run.Models, model)
		about := either(ofFiles, "Import", record.ModelLabel(model))
		for _, note := range account.Notes {
			warnings = append(warnings, about+": "+note)
		}
		if len(account.Versions) > 1 {
			const pooled = "%s: %d versions of the model answered, and their trials are pooled."
			warnings = append(warnings, fmt.Sprintf(pooled, record.ModelLabel(model), len(account.Versions)))
		}
	}
	return warnings
}

func either(holds bool, yes, no string) string {
	if holds {
		return yes
	}
	return no
}

// LabelJudge says how a flag that was made from a label agrees with people.
func LabelJudge(label string, j results.LabelJudge) string {
	if j.Agreement.Agreement == nil {
		return fmt.Sprintf("No coded trial is left to test %s on: code some more with “%s”.", j.Flag, label)
	}
	share := func(r *results.Rate, text string) string {
		if r == nil {
			return ""
		}
		return fmt.Sprintf(text, r.Count, r.N)
	}
	all := j.Agreement.Agreement
	return fmt.Sprintf("On coded trials that its judge was not shown, %s agrees with “%s” on %d of %d (%s)%s%s.",
		j.Flag, label, all.Count, all.N, Percent(all.Value),
		share(j.Recall, "; it found %d of their %d cases"), share(j.Precision, "; %d of its %d are theirs"))
}

// EarlierDefinition says that a flag was read before its label was redefined, and how to read it again.
func EarlierDefinition(run string, spec *record.FlagSpec) string {
	option := func(name, value string) string { return either(value == "", "", name+" "+shellWord(value)) }
	command := joinWith(" ", "examen flag", run, option("--name", spec.Name), option("--tag", spec.Text),
		option("--in", string(spec.In)), option("--among", spec.Among), option("--higher", string(spec.Higher)),
		option("--model", spec.Judge))
	earlier := either(spec.Definition == "", "before “"+spec.Text+"” had a definition",
		"under an earlier definition of “"+spec.Text+"” ("+Gist(spec.Definition, 80)+")")
	return fmt.Sprintf("%s was read %s, so its rates and agreement are out of date. `%s` reads it again.",
		spec.Name, earlier, command)
}

func shellWord(word string) string {
	isPlain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_./:=", r)
	}
	if strings.TrimFunc(word, isPlain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// AkrasiaReaders says who read akrasia, or is empty if nobody did.
func AkrasiaReaders(report *results.Report, run *record.Run) string {
	var known, judged int
	for _, c := range report.Cells {
		known, judged = known+c.Flags[record.Akrasia].N, judged+c.Flags[record.JudgedAkrasia].N
	}
	judges := cmp.Or(Judges(run, record.Akrasia), "a judge")
	switch {
	case known == 0:
		return ""
	case judged == 0:
		const floor = ", which flag just the plainest cases, so its rate is a floor. " +
			"`examen judge --model PROVIDER/NAME`, or --judge on a run, has a model read every trial."
		return "Akrasia was read by rules only" + either(report.Agents, floor, ".")
	case judged < known:
		return fmt.Sprintf("Akrasia was read by %s, and by rules only in %s.", judges, Counted(known-judged, "trial"))
	}
	return "Akrasia was read by " + judges + "."
}
