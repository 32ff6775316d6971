package ask

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/data/search"
	"examen/runner"
	"examen/runner/plan"
	"examen/runner/query"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

// moments is the screen of all the trials that have a flag.
type moments struct {
	list
	listed  state.Stamp
	listing task.Slot
}

func (a *Asker) showMoments(run, flag string) {
	a.Shell.Open(&moments{list: list{Asker: a, run: run, flag: flag}})
}

func (m *moments) Refresh() {
	stamp, q := state.StampOf(m.Runs.Find(m.run)), query.Query{Run: m.run, Filter: filter.Filter{Flag: m.flag}}
	if stamp != m.listed && m.listing.Ready() {
		task.Load(m.Tasks, &m.listing, func(ctx context.Context, lab *runner.Lab) (seqs []uint64, err error) {
			_, err = lab.DB.Find(q).Each(ctx, func(_ string, hit *search.Hit) bool {
				seqs = append(seqs, hit.Seq)
				return true
			})
			return seqs, err
		}, func(seqs []uint64) {
			m.seqs, m.listed = seqs, stamp
			m.move(0)
		})
	}
	m.list.Refresh()
}

func (m *moments) Loading() bool { return m.seqs == nil && m.listing.Busy() }

func (m *moments) Keys() []widget.Key {
	run := m.Runs.Find(m.run)
	canDraft := run != nil && !run.Status.Live() && m.Jobs.Of(m.run) == nil && len(m.seqs) > 0
	return m.keys(widget.Bind("D", "draft a codebook", func() { m.draft(run) }).When(canDraft))
}

func (m *moments) draft(run *record.Run) {
	const prompt = "Which model? It groups these excerpts under labels, which join your codebook."
	flag := m.flag
	m.Jobs.PickJudge(run, "Draft a codebook for "+flag, prompt, func(model string) {
		m.Jobs.Read(func(ctx context.Context, lab *runner.Lab) (*plan.Plan, error) {
			p, err := lab.PlanDraft(ctx, run.ID, flag, plan.Options{Judge: model})
			if err == nil {
				p.Draft().Define = true
			}
			return p, err
		}, func(*plan.Plan) {}, func(job *runner.Job) {
			m.Drafted(m)
			m.Shell.Say("The judge drafted " + wording.Counted(len(job.Draft()), "label") + ", now on the Tags screen.")
		})
	})
}

func (m *moments) Mouse(msg tea.MouseMsg) {
	msg.Y -= len(m.head())
	m.mouse(msg)
}

func (m *moments) head() []string {
	place, working := "", ""
	if len(m.seqs) > 0 {
		place = fmt.Sprintf("%s of %s", wording.Number(m.at+1), wording.Counted(len(m.seqs), "trial"))
	}
	if job := m.Jobs.Of(m.run); job != nil && job.OnlyJudges() {
		working = theme.Accent.Paint("the judge is at work…")
	}
	title := theme.Bold.Paint(safe.Cells(m.flag)) + " in run " + m.run
	return []string{" " + wording.Join(title, theme.Faint.Paint(place), working), ""}
}

func (m *moments) Layout(size widget.Size) { m.layout(size.Less(len(m.head()))) }

func (m *moments) View() []string {
	if len(m.seqs) == 0 && !m.Loading() {
		return append(m.head(), widget.Notice(m.size, "No trial has this flag.")...)
	}
	return append(m.head(), m.rows...)
}
