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
		doc.Runs = append(doc.Runs, described(found))
	}
	return doc, doc.addEvidence(ctx, db, format)
}

// NewRun puts a run's results into words. If its evidence cannot be read, the rest is still there.
func NewRun(ctx context.Context, db *query.DB, found query.Results, format Format) (Run, error) {
	doc := Document{Runs: []Run{described(found)}}
	err := doc.addEvidence(ctx, db, format)
	return doc.Runs[0], err
}

func described(found query.Results) Run {
	wording.Describe(found.Report, found.Run)
	return Run{Report: found.Report, Run: found.Run, Design: found.Design}
}
