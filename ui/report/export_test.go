package report

import "examen/data/record"

// AddEvidence stands in for a database.
func (r *Run) AddEvidence(title string, trial *record.Trial, tag record.Tag) {
	shown, _ := show(r.Run.ID, trial)
	e := &evidence{Anchor: "f1", Title: title, Note: title, Excerpts: []Excerpt{excerptOf(trial, tag)}}
	r.evidence, r.appendix = append(r.evidence, e), &appendix{Panels: []*evidence{e}, Transcripts: []shownTrial{shown}}
}
