package report

import (
	"context"

	"examen/data/record"
	"examen/data/store"
	"examen/runner"
)

// Load gathers a document on the named runs.
func Load(ctx context.Context, lab *runner.Lab, names []string) (doc Document, err error) {
	each, comparison, err := lab.Compare(ctx, names)
	if err != nil {
		return doc, err
	}
	doc.Comparison = comparison
	for _, found := range each {
		excerpts, err := LoadExcerpts(lab.Store, found.Run.ID)
		if err != nil {
			return doc, err
		}
		doc.Runs = append(doc.Runs, Run{Report: found.Report, Run: found.Run, Design: found.Design, Excerpts: excerpts})
	}
	return doc, nil
}

// LoadExcerpts reads the tags of a run, or of all runs, each in its context.
func LoadExcerpts(db *store.Store, run string) (excerpts []Excerpt, err error) {
	err = db.EachTag(run, func(tag record.Tag, trial *record.Trial) { excerpts = append(excerpts, NewExcerpt(trial, tag)) })
	return excerpts, err
}
