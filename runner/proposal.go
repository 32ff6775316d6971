package runner

import (
	"errors"
	"slices"
	"sync"

	"examen/data/record"
	"examen/data/store"
)

// proposal holds back a stored run's new design until its judge has given an answer that can
// be used. So a mistyped judge does not stay with the run, and outdates no paid answer.
type proposal struct {
	job *Job

	mu      sync.Mutex
	adopted bool
	held    []store.TrialReading
}

// forget takes from a trial the readings that the plan outdates.
func (p *Plan) forget(s *record.Summary) {
	for _, reader := range p.outdated {
		s.SetReading(record.Reading{Reader: reader})
	}
}

// load gives trials as they stand under the new design.
func (p *proposal) load(seqs []uint64) ([]*record.Trial, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	trials, err := p.job.writer.Trials(seqs)
	for i := 0; i < len(trials) && !p.adopted; i++ {
		p.job.plan.forget(&trials[i].Summary)
	}
	return trials, err
}

func (p *proposal) save(change store.Change) (err error) {
	usable := func(r store.TrialReading) bool {
		return r.Answer != record.JudgeFailed && p.job.judging.Judges[r.Judge] != nil
	}
	p.mu.Lock()
	switch {
	case p.adopted:
	case slices.ContainsFunc(change.Readings, usable):
		err = p.adopt()
	default:
		p.held, change.Readings = append(p.held, change.Readings...), nil
	}
	p.mu.Unlock()
	return errors.Join(err, p.job.recorder.Save(change))
}

// close adopts a design that needed no answer, and one whose failures can be kept at no loss.
func (p *proposal) close(stopped bool) error {
	failed := slices.ContainsFunc(p.held, func(r store.TrialReading) bool { return r.Judge != "" })
	harmless := failed && len(p.job.plan.outdated) == 0
	if !p.adopted && (harmless || !failed && !stopped) {
		return p.adopt()
	}
	return nil
}

func (p *proposal) adopt() error {
	p.adopted = true
	return p.job.recorder.Commit(store.Change{Design: p.job.plan.Design, Outdated: p.job.plan.outdated, Readings: p.held})
}
