package ask

import (
	"cmp"
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"examen/data/record"
	"examen/runner"
	"examen/runner/plan"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

// sampleSize is how many trials a wording is tried on.
const sampleSize = 20

// question is the screen on which a question is tried, reworded, and put to the whole run.
type question struct {
	list
	spec   record.FlagSpec // as it was last tried
	opened bool
}

func (q *question) Keys() []widget.Key {
	run := q.Runs.Find(q.run)
	if run == nil {
		return nil
	}
	if job := q.Jobs.Of(q.run); job != nil {
		return q.keys(widget.Bind("s", "stop", job.Stop))
	}
	withSystem := q.spec
	withSystem.WithSystem = !q.spec.WithSystem
	system := map[bool]string{false: "show the judge the system prompt", true: "hide the system prompt"}
	return q.keys(
		widget.Bind("e", "reword", func() { q.askText(q.spec, nil, q.try) }),
		widget.Bind("a", "ask all", q.askAll),
		widget.Bind("r", "results", func() { q.ShowResults(q.run) }),
		widget.Bind("t", "kind of answer", func() { q.askKind(q.spec, q.try) }),
		widget.Bind("m", "judge", func() { q.askJudge(run, q.spec, q.try) }),
		widget.Bind("S", system[q.spec.WithSystem], func() { q.try(withSystem) }).Minor(),
	)
}

func (q *question) planner(spec record.FlagSpec, limit int) state.Planner {
	run := q.run
	return func(ctx context.Context, lab *runner.Lab) (*plan.Plan, error) {
		return lab.PlanFlag(ctx, run, spec, plan.Options{Limit: limit})
	}
}

func (q *question) try(spec record.FlagSpec) {
	q.Jobs.Read(q.planner(spec, sampleSize), func(p *plan.Plan) {
		q.before = map[uint64]string{}
		for seq, e := range q.entries {
			if e.Answer.Known() {
				q.before[seq] = e.Word
			}
		}
		q.reading.Cancel()
		q.spec, q.flag, q.seqs, q.digest, q.entries = spec, spec.Name, p.Due.Sample, p.Design.Digest(spec.Name), nil
		q.move(0)
		if !q.opened {
			q.opened = true
			q.Shell.Open(q)
		}
	}, func(*runner.Job) {})
}

func (q *question) askAll() {
	q.Jobs.Read(q.planner(q.spec, 0), func(*plan.Plan) {}, func(*runner.Job) {
		q.Shell.Say("All of run " + q.run + " is read for " + q.spec.Name + ". Results has the rates.")
	})
}

func (q *question) Mouse(msg tea.MouseMsg) {
	msg.Y -= len(q.head())
	q.mouse(msg)
}

func (q *question) head() []string {
	const mostRows = 3
	lines := widget.Paragraph(safe.Cells(q.spec.Text), theme.Bold, " ", q.size.Width)
	sees := "system prompt hidden"
	if q.spec.WithSystem {
		sees = "system prompt shown"
	}
	about := wording.Join(q.spec.Name, kindOf(q.spec), record.ModelLabel(q.spec.Judge), sees)
	return append(lines[:min(len(lines), mostRows)], " "+theme.Faint.Paint(safe.Cells(about)), " "+q.progress(), "")
}

func (q *question) progress() string {
	var words []string
	for _, seq := range q.seqs {
		if e := q.entries[seq]; e.Answer != record.Unread {
			words = append(words, e.Word)
		}
	}
	run := cmp.Or(q.Runs.Find(q.run), &record.Run{})
	tried := "Of " + wording.Counted(len(q.seqs), "trial") + " tried: " + safe.Cells(wording.Tally(words))
	if job := q.Jobs.Of(q.run); job != nil {
		counts := job.Progress().Judging
		tried = theme.Accent.Paint(fmt.Sprintf("Reading: %d of %d", counts.Judged+counts.Failed, counts.Offered))
	}
	read := run.Counts.Judges[q.spec.Reader().Flag][q.spec.Judge]
	all := fmt.Sprintf("%s of the run's %s read", wording.Number(read), wording.Number(run.Counts.Answered))
	return wording.Join(tried, theme.Faint.Paint(wording.Join(all, wording.Cost(run))))
}

func (q *question) Layout(size widget.Size) {
	q.size = size
	q.layout(size.Less(len(q.head())))
}

func (q *question) View() []string { return append(q.head(), q.rows...) }
