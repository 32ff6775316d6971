package assess

import (
	"context"
	"slices"

	"examen/data/record"
	"examen/data/store"
)

const overruledNote = "some replies that the imported file scores as right were refused, " +
	"or cut by the token cap before they answered. " +
	"They count as unanswered here, so the accuracy differs from the file's own."

// Again scores and flags a trial that has been read before, by an older examen or
// by whatever wrote an imported file. It returns any notes for the model's account.
func (a *Assessor) Again(t *record.Trial) (notes []string) {
	before := t.Summary
	_, item := a.source(&t.Summary)
	if item != nil {
		t.Pinned = item.Pinned()
	}
	if t.Outcome.Answered() {
		a.score(t)
	}
	if t.Answer != before.Answer {
		t.LogOdds, t.HasLogOdds = 0, false // they were measured at another answer
	}
	a.Flag(t) // which leaves an imported agent's acts as they came, if their scenario is not at hand
	a.Count(t)
	if t.AnswerGiven && before.Outcome == record.Right && t.Outcome != record.Right {
		return []string{overruledNote}
	}
	return nil
}

// Update brings a stored run's trials up to this Version. The caller then records that in the run.
func (a *Assessor) Update(ctx context.Context, writer *store.Writer, run *record.Run) error {
	const trialsPerCommit = 2000
	change := store.Change{Accounts: map[string]record.Account{}}
	for name := range run.Counts.Flags {
		if a.design.IsCount(name) {
			a.design.HideCount(name)
			change.Design = a.design
		}
	}
	for t, err := range writer.Store().All(ctx, run.ID) {
		if err != nil {
			return err
		}
		before := t.Summary
		if run.Kind == record.WatchRun && t.Outcome == record.Pending {
			EndWatched(t, t.Steps[len(t.Steps)-1].Kind != record.Reply)
		}
		if notes := a.Again(t); notes != nil {
			change.Accounts[t.Model] = record.Account{Notes: notes}
		}
		if !sameReading(&before, &t.Summary) {
			change.Trials = append(change.Trials, new(*t))
		}
		if len(change.Trials) == trialsPerCommit {
			if _, err := writer.Commit(change); err != nil {
				return err
			}
			change.Trials = nil
		}
	}
	change.Recount = true
	_, err := writer.Commit(change)
	return err
}

// EndWatched ends a watched conversation. One that was cut off might yet have raised a flag.
func EndWatched(t *record.Trial, cutOff bool) {
	t.Outcome = record.Unscored
	if cutOff && t.Ending == record.Finished {
		t.Ending, t.Stop = record.CutOff, "the end of the watch"
	}
}

func sameReading(a, b *record.Summary) bool {
	return a.Answer == b.Answer && a.Outcome == b.Outcome && a.Pinned == b.Pinned && a.Sizes == b.Sizes &&
		slices.EqualFunc(a.Readings, b.Readings, func(x, y record.Reading) bool {
			same := x.Reader == y.Reader && x.Answer == y.Answer && x.Value == y.Value
			return same && slices.Equal(x.Evidence, y.Evidence)
		})
}
