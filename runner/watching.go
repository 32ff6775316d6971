package runner

import (
	"context"
	"errors"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
	"examen/runner/watch"
)

// Watch is nil unless the job records the user's own agent.
func (j *Job) Watch() *watch.Watch {
	w, _ := j.source.(*watch.Watch)
	return w
}

// AppointJudge gives a watch that has none a judge, which also reads the trials so far.
func (j *Job) AppointJudge(ctx context.Context, model string) error {
	p, err := j.sink.Plan.WithJudge(model)
	if err != nil {
		return err
	}
	judges, err := j.judgesOf(p)
	if err != nil {
		return err
	}
	if j.run.Load().Judge != "" {
		return errors.New("the watch has a judge already")
	}
	return j.Watch().WhileOpen(func() error {
		change := store.Change{Design: p.Design, Run: func(run *record.Run) { run.Judge = model }}
		if err := j.sink.Recorder.Commit(change); err != nil {
			return err
		}
		j.sink.Judges.Appoint(p.Assessor, judges)
		for s, err := range j.sink.Writer.Store().Summaries(ctx, j.ID, 0) {
			if err != nil {
				return err
			}
			j.sink.Judges.Ended(s, false, assess.Offer{})
		}
		return nil
	})
}
