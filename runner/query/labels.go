package query

import (
	"examen/analysis/coding"
	"examen/analysis/results"
	"examen/data/record"
)

// SummariesOf gives the summary of each of a run's coded trials.
func (db *DB) SummariesOf(run string, trials []coding.Trial) ([]record.Summary, error) {
	seqs := make([]uint64, len(trials))
	for i, t := range trials {
		seqs[i] = t.Seq
	}
	return db.store.SummariesOf(run, seqs)
}

// labels reads only the trials that have been coded, so a new tag costs no scan.
func (f *Follower) labels(all record.Coding) ([]results.Label, error) {
	if len(all.Tags) == 0 {
		return nil, nil
	}
	read := coding.Trials(all.Tags)
	summaries, err := f.db.SummariesOf(f.id, read)
	var groups []string
	for i := 0; i < len(summaries) && f.split != nil; i++ {
		groups = append(groups, f.split.groupOf(&summaries[i]))
	}
	if err != nil {
		return nil, err
	}
	return results.Labels(f.design, all.Codebook, read, summaries, groups), nil
}
