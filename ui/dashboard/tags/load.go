package tags

import (
	"context"
	"slices"
	"strings"

	"examen/analysis/coding"
	"examen/data/record"
	"examen/runner"
	"examen/ui/report"
	"examen/ui/wording"
)

// label has no text of any trial but its tags' own, so that many load quickly.
type label struct {
	coding.Label
	excerpts []report.Excerpt
	// disagreements have one excerpt for each trial, with who applied the label as its note.
	disagreements []report.Excerpt
}

func loadLabels(_ context.Context, lab *runner.Lab) ([]label, error) {
	all, err := lab.DB.Coding("")
	if err != nil {
		return nil, err
	}
	read := coding.Trials(all.Tags)
	labels, byName := make([]label, len(all.Codebook)), map[string]*label{}
	for i, used := range coding.Labels(all.Codebook, read) {
		labels[i].Label, byName[used.Name] = used, &labels[i]
	}
	for len(read) > 0 {
		end := 1
		for end < len(read) && read[end].Run == read[0].Run {
			end++
		}
		summaries, err := lab.DB.SummariesOf(read[0].Run, read[:end])
		if err != nil {
			return nil, err
		}
		for i := range summaries {
			for _, tag := range read[i].Tags {
				if !tag.OnlyRead() {
					byName[tag.Label].add(tag, &read[i], &summaries[i])
				}
			}
		}
		read = read[end:]
	}
	labels = slices.DeleteFunc(labels, func(l label) bool { return l.Count == 0 && l.Definition == "" })
	inOrder := func(a, b label) int { return strings.Compare(record.LabelID(a.Name), record.LabelID(b.Name)) }
	slices.SortFunc(labels, inOrder)
	return labels, nil
}

func (l *label) add(tag record.Tag, t *coding.Trial, s *record.Summary) {
	excerpt := report.Excerpt{Tag: tag, Model: s.Model, Condition: s.Condition, Item: s.Item}
	l.excerpts = append(l.excerpts, excerpt)
	last := len(l.disagreements) - 1
	listed := last >= 0 && l.disagreements[last].Seq == t.Seq && l.disagreements[last].Run == t.Run
	if !listed && t.Disagreed(l.Name) {
		excerpt.Note = wording.Split(t.Sides(l.Name))
		l.disagreements = append(l.disagreements, excerpt)
	}
}
