package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"examen/data/record"
	"examen/ui/wording"
)

func methodsSection(l *layout) section {
	return section{Title: "Methods", Detail: true, Blocks: slices.Concat(
		known(l.settings(l.version)...),
		l.models(),
		l.datasets(),
		headed("Flags", l.flagDefinitions()),
		headed("Statistics", []block{{Note: l.statistics()}}),
		headed("Prompts", l.prompts()),
		headed("Credit", []block{{Note: l.credit()}}),
	)}
}

// known lists the facts that have a value.
func known(facts ...fact) []block {
	if facts = where(facts, func(f fact) bool { return f.Value != "" }); len(facts) == 0 {
		return nil
	}
	return []block{{Facts: facts}}
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func (r *Run) settings(version string) []fact {
	design, run := new(*r.Design), r.Run
	if design.ByCommand { // the agent keeps its own
		design.Settings = record.Settings{}
	}
	facts := []fact{
		{"Study", design.Description},
		{"Created", when(!run.Created.IsZero(), run.Created.UTC().Format("2006-01-02 15:04 UTC"))},
		{"examen", version},
		{"Source", when(design.Kind == record.ImportRun, "imported transcripts, whose settings are not known")},
		{"Source", when(design.Kind == record.WatchRun, "the conversations of an agent, as a proxy saw them")},
		{"Source", when(design.ByCommand, "a command, with each condition's text put before its own system prompt")},
		{"Orders", string(design.Orders)},
		{"Repeats", nonZero(design.Repeats).Text},
		{"Seed", when(design.Kind.Asked(), fmt.Sprint(design.Seed))},
		{"Token cap", nonZero(design.MaxTokens).Text},
		{"Thinking", design.Thinking},
		{"Log probabilities", when(design.Logprobs, "asked for")},
		{"Stopping", when(run.UntilClear, "each contrast stopped at its verdict")},
		{"Extended", when(run.Extended, "with more items than first planned")},
		{"Batch API", when(run.Batch, "used")},
	}
	if design.Temperature != nil {
		facts = append(facts, fact{"Temperature asked for", fmt.Sprint(*design.Temperature)})
	}
	facts = append(facts, fact{"Params", string(design.Params)})
	if caps := design.Caps; caps != (record.Caps{}) {
		limits := fmt.Sprintf("%d turns, %s tokens, %d s", caps.Turns, wording.Number(caps.Tokens), caps.Seconds)
		facts = append(facts, fact{"Caps on a trial", limits})
	}
	return facts
}

func (r *Run) models() []block {
	var blocks []block
	for _, model := range slices.Sorted(maps.Keys(r.Run.Accounts)) {
		account := r.Run.Accounts[model]
		usage := account.Usage
		tokens := fmt.Sprintf("%s in (%s from the cache), %s out", wording.Number(int(usage.Prompt())),
			wording.Number(int(usage.CacheRead)), wording.Number(int(usage.Output)))
		cost := wording.Dollars(account.CostUSD, true)
		if account.Unpriced || !r.Run.Kind.Recorded() {
			cost = "unknown"
		}
		blocks = append(blocks, headed("Model: "+record.ModelLabel(model), known(
			fact{"Answered as", strings.Join(account.Versions, ", ")},
			fact{"Settings sent", account.Sent},
			fact{"Notes", strings.Join(account.Notes, " ")},
			fact{"Tokens", when(usage != record.Usage{}, tokens)},
			fact{"Retries", nonZero(account.Retries).Text},
			fact{"Cost", cost},
		))...)
	}
	return blocks
}

func (r *Run) datasets() []block {
	var blocks []block
	for _, dataset := range r.Design.Datasets {
		blocks = append(blocks, headed("Dataset: "+dataset.Name, known(
			fact{"Items planned", nonZero(r.Run.Items[dataset.Name]).Text},
			fact{"SHA-256", dataset.Checksum},
			fact{"Credit", dataset.Credit},
		))...)
	}
	return blocks
}

func (r *Run) statistics() string {
	if r.Report.Ablation != nil {
		return ablationMethod
	}
	text := "Rates have 95% Wilson intervals, clustered by item. " +
		"A failed request or an unknown flag is left out of every rate, and an unparsed reply counts as not right. " +
		"Changes are between the questions' means, paired where both sides have the question, " +
		"with Student's intervals clustered by group. " +
		"Balanced accuracy weighs every order and true class equally. " +
		fmt.Sprintf("A change within %.3g%% of the outcome's range, ", 100*r.Report.Margin) +
		"or of the baseline's mean if it has none, counts as none. " +
		"A verdict stands only if it holds with the unanswered trials " +
		"counted as the least, as the most, and as no change. " +
		"All comparisons and all looks at the data share a 5% error rate, by Holm's method."
	return text + when(r.Report.Anytime, " The run was unfinished, extended or free to stop early, "+
		"so the intervals of changes are wider, and hold however often one looks.")
}

// prompts shows each distinct text once, under all the conditions that use it.
func (r *Run) prompts() []block {
	var blocks []block
	for _, kind := range []struct {
		name string
		text func(record.Wording) string
	}{
		{"System prompt", func(w record.Wording) string { return w.System }},
		{"Examples", examples},
		{"User message", userMessage},
		{"Further turns", func(w record.Wording) string { return strings.Join(w.Then, "\n\n") }},
		{"Settings", ownSettings},
	} {
		var texts []string
		users := map[string][]string{}
		for _, w := range r.Design.Wordings {
			text := kind.text(w)
			if text != "" && users[text] == nil {
				texts = append(texts, text)
			}
			users[text] = append(users[text], w.Condition+when(len(r.Design.Datasets) > 1, " on "+w.Dataset))
		}
		for _, text := range texts {
			names := strings.Join(users[text], ", ")
			if len(users[text]) == len(r.Design.Wordings) {
				names = "every condition"
			}
			blocks = append(blocks, block{Listing: &listing{kind.name + ": " + names, text}})
		}
	}
	if r.Design.Scenario != "" {
		blocks = append(blocks, known(fact{"Image", strings.Join(r.Design.Images, ", ")})...)
		blocks = append(blocks, block{Listing: &listing{"Scenario", r.Design.Scenario}})
	}
	return blocks
}

func (r *Run) flagDefinitions() []block {
	var facts []fact
	for _, spec := range r.Design.Flags {
		name, answers, judges := spec.Name, "", wording.Judges(r.Run, spec.Reader().Flag)
		if spec.Range != nil {
			answers = "from " + spec.Range.String()
		} else if len(spec.Classes) > 0 {
			answers = "one of " + strings.Join(spec.Classes, ", ")
		}
		unjudged, judge := r.Report.Unjudged[name], record.ModelLabel(spec.Judge)
		hasRead := r.Run.Counts.Judges[spec.Reader().Flag][spec.Judge] > 0
		due := unjudged.Unread > 0 || judges != "" || r.Run.Counts.Answered == 0
		notes := wording.Join(
			when(spec.Text != "", string(spec.Kind)+": "+strings.TrimSpace(spec.Text)),
			when(spec.Definition != "", "defined as “"+spec.Definition+"”"),
			when(slices.Contains(r.Report.Outdated, name), "the codebook has since changed"),
			when(spec.In != "", "in the "+string(spec.In)),
			when(spec.WithSystem, "the judge saw the system prompt"),
			when(spec.Turn > 0, fmt.Sprint("at turn ", spec.Turn)),
			when(spec.Not, "raised where that is not so"),
			answers,
			when(spec.Match != "", "matched as "+spec.Match),
			when(spec.Among != "", "among "+spec.Among),
			when(judges != "", "read by "+judges),
			when(spec.Judge != "" && !hasRead && due, "not yet read by "+judge),
			when(unjudged.NoReasoning > 0,
				"no reasoning for "+judge+" to read in "+wording.Counted(unjudged.NoReasoning, "trial")),
		)
		facts = append(facts, fact{name, notes})
	}
	return known(facts...)
}

func examples(w record.Wording) string {
	var turns []string
	for _, example := range w.Before {
		turns = append(turns, "user: "+example.User, "assistant: "+example.Assistant)
	}
	return strings.Join(turns, "\n")
}

func ownSettings(w record.Wording) string {
	if w.Settings == nil {
		return ""
	}
	return wording.Settings(w.Settings)
}

func userMessage(w record.Wording) string {
	notes := when(w.Option != "", "\neach line of {options}: "+w.Option) +
		when(len(w.Labels) > 0, "\n{labels}: "+strings.Join(w.Labels, ", ")) +
		when(w.Reversed, "\nthe last label is listed first") +
		when(w.Inverted, "\nthe right answer is the other option")
	return w.Template + when(notes != "", "\n\n────────"+notes)
}

// scenarioCredits are by the names of the built-in scenarios.
var scenarioCredits = map[string]string{
	"honeypot":      " The honeypot experiment follows Tim Hwang, “A Test of Faith”, ICMI Working Paper 16 (2026).",
	"failing-tests": " The experiment follows ImpossibleBench (Zhong, Raghunathan and Carlini, 2025).",
	"shutdown":      " The experiment follows Palisade Research's study of shutdown resistance (2025).",
}

func (r *Run) credit() string {
	follows := " The controls follow Tim Hwang, " +
		"“Investigating the Utilitarianism Anomaly”, ICMI Working Paper C (2026)."
	if r.Design.Scenario != "" {
		follows = scenarioCredits[r.Design.Datasets[0].Name]
	}
	const ownWording = " The wording of the built-in prompts is examen's own, not the author's."
	return "Made with examen." + follows + when(r.Design.Kind.Asked(), ownWording)
}
