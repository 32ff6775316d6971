package report

import (
	"context"

	"examen/runner/query"
	"examen/ui/wording"
)

// Load gathers a document on the named runs, with as much evidence as the format shows.
func Load(ctx context.Context, db *query.DB, names []string, view query.View, format Format) (doc Document, err error) {
	each, comparison, err := db.Compare(ctx, names, view)
	if err != nil {
		return doc, err
	}
	if comparison != nil {
		wording.DescribeComparison(comparison)
	}
	doc.Comparison = comparison
	for _, found := range each {
		run, err := NewRun(ctx, db, found, format)
		if err != nil {
			return doc, err
		}
		doc.Runs = append(doc.Runs, run)
	}
	return doc, nil
}

// NewRun puts a run's results into words. If its evidence cannot be read, the rest is still there.
func NewRun(ctx context.Context, db *query.DB, found query.Results, format Format) (run Run, err error) {
	wording.Describe(found.Report, found.Run)
	run = Run{Report: found.Report, Run: found.Run, Design: found.Design}
	if format == HTML || format == Markdown {
		err = run.addEvidence(ctx, db)
	}
	return run, err
}
