package runner

import (
	"cmp"
	"context"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess/judge"
	"examen/runner/dispatch"
)

// drafting is the work of having a judge draft a codebook. It changes nothing of the run but its cost.
type drafting struct {
	reading
	book record.Codebook
}

func (d *drafting) prepare(context.Context) error { return nil }

func (d *drafting) end(*record.Run, error) {}

func (d *drafting) run() error {
	draft := d.sink.Plan.Draft()
	model := d.sink.Judges.Judges[draft.Judge]
	var fault, unsaved error
	refused := model.Go(func(call *dispatch.Call) {
		d.book, fault = judge.Draft(call, draft.Excerpts)
		spent := map[string]record.Account{record.JudgeAccount(draft.Judge): call.TakeAccount()}
		unsaved = d.sink.Recorder.Save(store.Change{Accounts: spent})
	})
	model.Wait()
	if draft.Define && d.book != nil {
		add := func(book record.Codebook) record.Codebook { return book.With(d.book...) }
		unsaved = cmp.Or(unsaved, d.sink.Writer.Store().ChangeCodebook(add))
	}
	return cmp.Or(refused, fault, unsaved)
}

// Draft is the codebook that a job has drafted, if any. Call it once the job is done.
func (j *Job) Draft() record.Codebook {
	if d, is := j.work.(*drafting); is {
		return d.book
	}
	return nil
}
