package results

import (
	"slices"

	"examen/analysis/coding"
	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/data/record"
)

// Label has a label's rates and contrasts, over the trials that people have read.
type Label struct {
	coding.Label
	Cells     []LabelCell  `json:"cells"`
	Contrasts []Contrast   `json:"contrasts,omitempty"`
	Judges    []LabelJudge `json:"judges,omitempty"`
}

// LabelCell is unknown where coders are evenly split.
type LabelCell struct {
	Scope
	Condition string   `json:"condition"`
	Rate      FlagRate `json:"rate"`
}

// LabelJudge is how a flag that was made from a label agrees with people, on trials that its judge was not shown.
type LabelJudge struct {
	Flag string `json:"flag"`
	Agreement
}

// LabelFlag is the name that a label has in a contrast.
func LabelFlag(label string) string { return "#" + label }

// mostLabels is as many as get rates. The commonest do.
const mostLabels = 40

// labelLooks is how many looks the labels' verdicts allow for, since people read on after one.
const labelLooks = 4

// Labels takes the summary of each trial that was read, and its group if there are any. They share one error rate.
func Labels(
	design *record.Design, book record.Codebook, read []coding.Trial, summaries []record.Summary, groupOf []string,
) (labels []Label) {
	used := slices.DeleteFunc(coding.Labels(book, read), func(l coding.Label) bool { return l.Count == 0 })
	slices.SortStableFunc(used, func(a, b coding.Label) int { return b.Trials - a.Trials })
	done, all := &record.Run{Status: record.Done}, family{weight: 1}
	for _, label := range used[:min(len(used), mostLabels)] {
		flag := LabelFlag(label.Name)
		// The trials that were read are a run of their own, as if imported.
		sample := New(&record.Design{
			Kind: record.CodedSample, CallsTools: design.Agents(),
			Flags: []record.FlagSpec{{Name: flag}}, Outcome: flag,
			Models: design.Models, Conditions: design.Conditions, Contrasts: design.Contrasts, Fork: design.Fork,
		})
		reader := record.Reader{Flag: flag, By: record.ByRules}
		for i, s := range summaries {
			s.Readings = []record.Reading{{Reader: reader, Answer: read[i].Answer(label.Name)}}
			if groupOf == nil {
				sample.Add(&s)
			} else {
				sample.AddIn(&s, groupOf[i])
			}
		}
		l := Label{Label: label, Judges: labelJudges(design, label.Name, read, summaries)}
		scopes := sample.tally.Scopes(groupOf != nil)
		l.Contrasts = contrastsOf(sample.tally, scopes)
		for _, c := range slices.Concat(scopes...) {
			rate := contrast.LevelOf(reading(sample.tally, flag), contrast.ScheduleOf(done, c), c)
			l.Cells = append(l.Cells, LabelCell{c.Scope, c.Condition, rate})
		}
		labels, all.findings = append(labels, l), append(all.findings, findingsOf(l.Contrasts)...)
	}
	New(&record.Design{Margin: design.Margin}).tester(done).conclude(stats.Alpha/labelLooks, all)
	return labels
}

func labelJudges(design *record.Design, label string, read []coding.Trial, summaries []record.Summary) []LabelJudge {
	var judges []LabelJudge
	for _, spec := range design.Flags {
		if spec.Kind != record.TagFlag || record.LabelID(spec.Text) != record.LabelID(label) {
			continue
		}
		var agreed, right, found stats.Share
		for i := range summaries {
			judge, people := summaries[i].Reading(spec.Reader()).Answer, read[i].Answer(label)
			if judge.Known() && people.Known() && !slices.Contains(spec.Shown, summaries[i].Key()) {
				agreed.Add(true, judge == people)
				right.Add(judge == record.Yes, people == record.Yes)
				found.Add(people == record.Yes, judge == record.Yes)
			}
		}
		agreement := Agreement{Agreement: agreed.Rate(), Precision: right.Rate(), Recall: found.Rate()}
		judges = append(judges, LabelJudge{spec.Name, agreement})
	}
	return judges
}
