package query

import (
	"context"
	"slices"

	"examen/analysis/results"
	"examen/analysis/sameness"
	"examen/data/record"
)

// Compare reports on runs, and sets the later ones against the first.
func (db *DB) Compare(
	ctx context.Context, names []string, view View,
) (each []Results, comparison *results.Comparison, err error) {
	if len(names) > 1 && view.By != "" {
		return nil, nil, record.InputErrorf("--by splits one run, so it cannot go with a comparison")
	}
	var analysed []results.Analysed
	for _, name := range names {
		run, err := db.Named(name)
		if err != nil {
			return nil, nil, err
		}
		follower := db.Follow(run.ID, view)
		found, err := follower.Results(ctx)
		if err == nil && len(names) > 1 {
			err = follower.catchUp(ctx, found.Run) // a cached report has no trials to compare
		}
		if err != nil {
			return nil, nil, err
		}
		each = append(each, found)
		later := results.Analysed{Run: found.Run, Analysis: follower.analysis}
		if later.Unlike, err = unlike(ctx, db, each[0], found); err != nil {
			return nil, nil, err
		}
		analysed = append(analysed, later)
	}
	if len(analysed) > 1 {
		comparison = results.Compare(analysed...)
	}
	return each, comparison, nil
}

// unlike finds, by dataset, the ids that hold different questions in two runs.
func unlike(ctx context.Context, db *DB, first, later Results) (map[string][]string, error) {
	if first.Run.ID == later.Run.ID {
		return nil, nil
	}
	ours, err := questionsOf(ctx, db, first)
	if err != nil {
		return nil, err
	}
	theirs, err := questionsOf(ctx, db, later)
	ids := map[string][]string{}
	for dataset, questions := range theirs {
		if ours[dataset] != nil {
			ids[dataset] = sameness.Unlike(ours[dataset], questions)
		}
	}
	return ids, err
}

func questionsOf(ctx context.Context, db *DB, of Results) (map[string]*sameness.Questions, error) {
	design := *of.Design
	design.Datasets = slices.Clone(design.Datasets)
	if err := db.store.LoadItems(of.Run.ID, &design); err != nil {
		return nil, err
	}
	byDataset := map[string]*sameness.Questions{}
	for _, set := range design.Datasets {
		byDataset[set.Name] = &sameness.Questions{}
		for i := range min(len(set.Items), of.Run.Items[set.Name]) {
			byDataset[set.Name].AddItem(&set.Items[i])
		}
	}
	if design.Kind.Asked() {
		return byDataset, nil
	}
	for t, err := range db.All(ctx, of.Run.ID) {
		if err != nil {
			return nil, err
		}
		if questions := byDataset[t.Dataset]; questions != nil && !questions.Has(t.Item) {
			questions.AddPrompt(t.Item, userWords(t.Steps))
		}
	}
	return byDataset, nil
}

// userWords joins the user's messages, since worked examples may come before the question.
func userWords(steps []record.Step) (words string) {
	for _, step := range steps {
		if step.Kind == record.User {
			words += step.Text + "\n"
		}
	}
	return words
}
