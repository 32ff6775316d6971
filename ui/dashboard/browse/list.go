package browse

import (
	"context"

	"examen/data/search"
	"examen/runner"
	"examen/runner/query"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
)

const pageRows = 100

type trialID = query.TrialID

type row struct {
	trialID
	hit *search.Hit // nil for one that was leapt over, until it is on screen
}

// list is a query's trials, read a page at a time as the cursor nears the end.
type list struct {
	widget.Table
	tasks   *task.Runner
	changed func(replaced bool)

	query       query.Query
	order       query.Order // if it has a name, all rows are read at once
	count       int         // of all the query's trials; 0 until it is known
	rows        []row
	rest        *query.Finder // only work may use it; nil once every row is read
	stale       bool          // rows are an earlier query's
	pendingMove *pendingMove

	paging   task.Slot
	renewing task.Slot
	counting task.Slot
}

// pendingMove is a move to a row that has not been read yet.
type pendingMove struct {
	row     int
	arrived func(moved bool)
}

type page struct {
	rows []row
	rest *query.Finder
}

// reading goes on with a finder, or begins one if it is nil.
func reading(q query.Query, finder *query.Finder, rows int) task.Work[page] {
	return func(ctx context.Context, lab *runner.Lab) (page, error) {
		p := page{rest: finder}
		if finder == nil {
			p.rest = lab.DB.Find(q)
		}
		ended, err := p.rest.Each(ctx, func(run string, hit *search.Hit) bool {
			kept := &search.Hit{}
			if passed := len(p.rows) - 2*pageRows; passed >= 0 {
				kept, p.rows[passed].hit = p.rows[passed].hit, nil
			}
			*kept = *hit
			p.rows = append(p.rows, row{trialID{Run: run, Seq: hit.Seq}, kept})
			return len(p.rows) < rows
		})
		if ended {
			p.rest = nil
		}
		return p, err
	}
}

func (l *list) firstPage() task.Work[page] {
	q, order := l.query, l.order
	if order.By == "" {
		return reading(q, nil, pageRows)
	}
	return func(ctx context.Context, lab *runner.Lab) (page, error) {
		ids, err := lab.DB.Ranked(ctx, q, order)
		rows := make([]row, len(ids))
		for i, id := range ids {
			rows[i].trialID = id
		}
		return page{rows: rows}, err
	}
}

// find starts on another query.
func (l *list) find(q query.Query) {
	l.query, l.stale, l.pendingMove = q, true, nil
	l.renewing.Cancel()
	l.counting.Cancel()
	task.Load(l.tasks, &l.paging, l.firstPage(), l.replace)
}

// renew reads the first page again, behind the user's back. So that the row under
// the cursor never changes unseen, any move or use of it cancels this.
func (l *list) renew(then func()) {
	if l.At > 0 || !l.paging.Ready() || !l.renewing.Ready() {
		return
	}
	task.Load(l.tasks, &l.renewing, l.firstPage(), func(p page) {
		l.replace(p)
		then()
	})
}

func (l *list) replace(p page) {
	l.rows, l.rest, l.stale, l.count = p.rows, p.rest, false, 0
	if q := l.query; p.rest != nil {
		count := func(ctx context.Context, lab *runner.Lab) (int, error) { return lab.DB.Count(ctx, q) }
		task.Load(l.tasks, &l.counting, count, func(count int) { l.count = count })
	}
	l.Reset()
	l.changed(true)
}

// loading reports whether the row that a key would act on is still to come.
func (l *list) loading() bool { return (l.stale || l.pendingMove != nil) && l.paging.Busy() }

// selected is nil when there is no row of this query.
func (l *list) selected() *row {
	if len(l.rows) == 0 || l.stale {
		return nil
	}
	return &l.rows[l.At]
}

// move goes by rows, reading more of them first if it must.
func (l *list) move(rows int, arrived func(moved bool)) {
	l.renewing.Cancel()
	if l.stale {
		return
	}
	l.pendingMove = &pendingMove{l.At + rows, arrived}
	l.approach()
}

func (l *list) approach() {
	g := l.pendingMove
	if g != nil && (g.row < len(l.rows) || l.rest == nil) {
		from := l.At
		l.pendingMove = nil
		l.Move(g.row-from, len(l.rows))
		g.arrived(l.At != from)
	}
	missing := l.At + pageRows/2 - len(l.rows)
	if l.pendingMove != nil {
		missing = l.pendingMove.row + 1 - len(l.rows)
	}
	if missing > 0 && l.rest != nil && !l.paging.Busy() {
		task.Load(l.tasks, &l.paging, reading(l.query, l.rest, max(pageRows, missing)), l.extend)
	}
}

func (l *list) extend(p page) {
	l.rows, l.rest = append(l.rows, p.rows...), p.rest
	l.approach()
	l.changed(false)
}
