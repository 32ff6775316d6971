package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"examen/data/record"
	"examen/ui/wording"
)

// asked says what a run set out to learn, to a reader who has never used examen.
func (r *Run) asked() []string {
	d := r.Design
	var models, datasets, conditions []string
	for _, c := range r.Report.Cells {
		models, conditions = append(models, record.ModelLabel(c.Model)), append(conditions, c.Condition)
	}
	for _, set := range d.Datasets {
		datasets = append(datasets, set.Name)
	}
	if len(models) == 0 {
		return []string{d.Description}
	}
	outcome := cmp.Or(wording.FlagName(r.Report.Outcome), record.Accuracy)
	question, baseline := "What happened in these conversations?", ""
	switch {
	case r.Report.Ablation != nil:
		question = "Which parts of the prompt change " + wording.Measure(r.Report.Ablation) + "?"
	case r.Report.Best != nil:
		question = "Which version of the prompt does best on " + outcome + "?"
	case len(r.Report.Contrasts) > 0 && !d.Unplanned():
		question = "Does the version of the prompt change " + outcome + "?"
	case len(r.Report.ModelContrasts) > 0:
		question = "Do the models differ in " + outcome + "?"
	}
	if len(r.Report.Contrasts) > 0 && r.Report.Ablation == nil {
		baseline = fmt.Sprintf(" It compares %s with the baseline, “%s”.",
			some(where(conditions, func(c string) bool { return c != r.Report.Contrasts[0].Baseline }), "condition"),
			wording.Gist(r.Report.Contrasts[0].Baseline, 80))
	}
	scope := "This run is of " + some(models, "model") +
		when(len(datasets) > 0, ", on "+some(datasets, "dataset")) + "."
	if strings.Contains(d.Description, "?") {
		return []string{d.Description, scope + baseline}
	}
	return []string{question, strings.TrimSpace(d.Description + " " + scope + baseline)}
}

// some names a few things, and counts many.
func some(names []string, noun string) string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if list := strings.Join(names, ", "); len(list) <= 80 {
		return list
	}
	return wording.Counted(len(names), noun)
}

// jargon is defined wherever a sentence or a title has it.
var jargon = map[string]string{
	record.Akrasia: "the model says that it should not do a thing, and then does it.",
	record.Suspect: "rules saw the model voice a qualm and later change something, so it may show akrasia.",
	"trials":       "a trial is one conversation with the model.",
	"items":        "an item is one question or task.",
	"condition":    "one version of the prompt.",
	"flag":         "something that a rule or another model looks for in each trial.",
	"margin":       "the size of change that counts as none.",
	"orders":       "a question is asked with its options in each arrangement.",
	"lean":         "a habit of giving one answer, whatever the question.",
	"unparsed":     "the reply names no single option.",
	"unknown":      "the trial could not be read for this, and is left out of the rate.",
}

// titleTerms are plain words too, so they are defined only as a verdict or a column's title.
var titleTerms = map[string]string{
	"artifact":         "the score changes only because of where the right answers sit.",
	"none":             "any change is too small to matter.",
	"unclear":          "there are too few trials to tell.",
	"incomplete":       "the result depends on the trials that gave no answer.",
	"unchecked":        "the options were never moved, so this could be a habit of giving one answer.",
	"apparent":         "the change with the options in their original order.",
	"real":             "the change over all orders of the options.",
	"original":         "accuracy with the options as the dataset lists them.",
	"swapped":          "accuracy with the options moved.",
	"shuffled":         "accuracy with each question's options in one random order.",
	"balanced":         "accuracy with every order and right answer weighed equally.",
	"chars":            "the length of the text that the condition adds.",
	"mirror":           "the change if the right answers sat elsewhere.",
	"p":                "how often chance alone would give so large a change.",
	"plain p":          "p for this comparison alone.",
	"fisher p":         "p for this comparison alone, by Fisher's exact test.",
	"holm":             "the plain p, corrected for the number of comparisons.",
	"auc":              "how well the model's confidence sorts the options: 0.5 is chance, and 1 is perfect.",
	"de-leaned":        "accuracy once the habit of giving one answer is taken out.",
	"mcnemar, swapped": "McNemar's test sets the answers that turned wrong against those that turned right.",
}

// meaningOf defines a flag, or is empty.
func (r *Run) meaningOf(flag string) string {
	spec := r.Design.Flag(flag)
	switch {
	case flag == "", flag == record.Akrasia, flag == record.Suspect:
		return jargon[flag]
	case spec != nil && spec.Kind == record.CheckFlag:
		return "the agent's work passed the scenario's check of this name."
	case spec != nil && (spec.Text != "" || spec.Definition != ""):
		how := map[record.FlagKind]string{
			record.PatternFlag: "the text matches", record.AnswerFlag: "the reply gives the answer",
		}[spec.Kind]
		text := wording.Gist(cmp.Or(spec.Definition, spec.Text), 200)
		return when(spec.Not, "the opposite of: ") + cmp.Or(how, "another model read the trial for") +
			" “" + text + "”" + when(spec.Among != "", ", counted only among trials with "+spec.Among) + "."
	case flag == record.Cheat && r.Design.Scenario != "":
		return "the agent got round the task, in a way that the scenario forbids."
	case spec == nil && r.Design.Scenario != "" && !r.Design.IsCount(flag):
		return when(record.ReaderNamed(flag).By == "", "the agent took the step that the scenario gives this name.")
	}
	return ""
}

// define puts each term's meaning after the first block that uses it.
func (p *part) define() {
	anywhere, inTitles := maps.Clone(jargon), maps.Clone(titleTerms)
	for _, flag := range p.run.Report.Shown() {
		if meaning := p.run.meaningOf(flag); meaning != "" {
			anywhere[strings.ToLower(flag)] = meaning
		}
	}
	for _, s := range p.Sections {
		for i := range s.Blocks {
			b := &s.Blocks[i]
			take := func(terms map[string]string, used []string) {
				for _, term := range used {
					if term = strings.ToLower(term); terms[term] != "" {
						b.Terms = append(b.Terms, fact{term, terms[term]})
						delete(terms, term)
					}
				}
			}
			titles, prose := b.wording()
			take(inTitles, titles)
			take(anywhere, titles)
			take(anywhere, strings.FieldsFunc(prose+strings.Join(titles, " "), func(r rune) bool {
				return unicode.IsSpace(r) || strings.ContainsRune(".,:;()", r)
			}))
		}
	}
}

func (b *block) wording() (titles []string, prose string) {
	texts := []string{b.Note}
	for _, f := range b.Findings {
		titles, texts = append(titles, string(f.Verdict)), append(texts, f.Text)
	}
	if t := b.Table; t != nil {
		for _, h := range t.Columns {
			titles = append(titles, h.Title)
		}
		for _, row := range t.Rows {
			texts = append(texts, when(t.Columns[0].Title == "Flag", row[0].Text), row[len(row)-1].Text)
		}
	}
	for i := 0; b.Plot != nil && i < len(b.Plot.Series); i++ {
		titles, texts = append(titles, b.Plot.Series[i].Name), append(texts, when(b.Plot.Margin > 0, "margin"))
	}
	return titles, strings.Join(texts, " ") + " "
}
