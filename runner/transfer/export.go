package transfer

import (
	"context"
	"io"
	"slices"

	"examen/data/logs"
	"examen/data/logs/format"
	"examen/data/record"
	"examen/data/search"
	"examen/data/store"
	"examen/runner/query"
)

// ExportFormats lists the formats of Export.
var ExportFormats = logs.ExportFormats()

// Export writes the trials that a query picks from its run, with their flags and tags.
// path is that of
// the file behind w, if there is one, since a format may have a form for each extension.
func (f Files) Export(ctx context.Context, q query.Query, formatName, path string, w io.Writer) error {
	db, id := f.store, q.Run
	run, err := query.New(db).Refresh(ctx, id)
	if err != nil {
		return err
	}
	design, err := db.Design(id)
	if err != nil {
		return err
	}
	if len(design.Columns()) > 0 {
		if err := db.LoadItems(id, design); err != nil {
			return err
		}
	}
	out, err := logs.NewWriter(formatName, w, format.Export{Path: path, Run: run, Design: design})
	if err != nil {
		return err
	}
	analysis, items := analysisOf(run, design), map[string][]record.Item{}
	if analysis.Codebook, err = db.Codebook(); err != nil {
		return err
	}
	for _, set := range design.Datasets {
		items[set.Name] = set.Items
	}
	write := func(t *record.Trial) error {
		t.Analysis, t.Reader, analysis = analysis, run.Reader, nil
		if own := items[t.Dataset]; t.Rank < len(own) {
			t.Columns = own[t.Rank].Columns.Map()
		}
		t.ListEdits()
		return out.Write(t)
	}
	leaders, err := leadersOf(ctx, db, q, design)
	if err != nil {
		return err
	}
	written := map[uint64]bool{}
	for _, t := range leaders {
		if err := write(t); err != nil {
			return err
		}
		written[t.Seq] = true
	}
	err = query.New(db).Find(q).EachWhole(ctx, func(_ string, t *record.Trial) error {
		if written[t.Seq] {
			return nil
		}
		return write(t)
	})
	switch wroteNone := analysis != nil; {
	case err != nil:
		return err
	case wroteNone && q.Narrows():
		return record.InputErrorf("no trial of run %s fits, so there is nothing to export", id)
	}
	return out.Flush()
}

// leadersOf finds trials that go first, because an import takes the order of its
// models, datasets and conditions, and so its baseline, from their first appearance.
func leadersOf(ctx context.Context, db *store.Store, q query.Query, design *record.Design) ([]*record.Trial, error) {
	if !design.Kind.Asked() {
		return nil, nil // it is in that order already
	}
	type cell struct{ model, dataset, condition string }
	first := map[cell]uint64{}
	_, err := query.New(db).Find(q).Each(ctx, func(_ string, s *search.Hit) bool {
		if key := (cell{s.Model, s.Dataset, s.Condition}); first[key] == 0 {
			first[key] = s.Seq
		}
		return len(first) < len(design.Models)*len(design.Wordings)
	})
	if err != nil {
		return nil, err
	}
	var seqs []uint64
	for _, condition := range design.Conditions {
		for _, model := range design.Models {
			for _, set := range design.Datasets {
				seqs = append(seqs, first[cell{model, set.Name, condition.Name}])
			}
		}
	}
	return db.Trials(q.Run, slices.DeleteFunc(seqs, func(seq uint64) bool { return seq == 0 }))
}
