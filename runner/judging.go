package runner

import (
	"context"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
	"examen/runner/dispatch"
	"examen/runner/spend"
)

func (j *Job) prepareJudging(budget *spend.Budget) (err error) {
	j.judging = &assess.Judging{
		Assessor: j.plan.assessor, Due: j.plan.due, Judges: map[string]*dispatch.Dispatcher{}, Save: j.recorder.Save,
		Load:   j.writer.Trials,
		Notify: func(model, cause string) { j.control.Notify(model, cause, 0) },
	}
	if j.plan.judgeOnly {
		j.proposal = &proposal{job: j}
		j.judging.Load, j.judging.Save = j.proposal.load, j.proposal.save
	}
	for _, model := range j.plan.Judges() {
		if j.judging.Judges[model], err = j.dispatcher(record.JudgeAccount(model), budget, 1, false); err != nil {
			return err
		}
	}
	return nil
}

// judge has the run's judges read its trials. One that nobody named must first pass a check.
func (j *Job) judge() error {
	ctx, run := j.control.Admitting(), j.plan.Run
	if len(j.judging.Judges) == 0 {
		return nil
	}
	if !run.JudgeUnchecked || j.plan.judgeOnly {
		return j.judging.Run(ctx)
	}
	failure, err := j.judging.Check(run.Judge)
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case err == nil && failure == nil:
		err = j.recorder.Commit(store.Change{Run: func(run *record.Run) { run.JudgeUnchecked = false }})
	case err == nil:
		j.judging.Stop(failure)
		_ = j.judging.Run(ctx) // it only lets go of what was offered
		return j.dismissJudge(failure)
	}
	if err != nil {
		j.judging.Stop(err)
	}
	return j.judging.Run(ctx)
}

func (j *Job) dismissJudge(why error) error {
	design, model := *j.plan.Design, j.plan.Run.Judge
	withoutAkrasiaJudge(&design, &record.Run{})
	j.control.Notify(model, "it is not used as a judge: "+why.Error(), 0)
	return j.recorder.Commit(store.Change{
		Design:   &design,
		Accounts: map[string]record.Account{record.JudgeAccount(model): {Notes: []string{"it was not used as a judge: " + why.Error()}}},
		Run:      func(run *record.Run) { run.Judge, run.JudgeUnchecked = "", false },
	})
}
