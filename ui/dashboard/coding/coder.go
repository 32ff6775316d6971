// Package coding stores what a person makes of trials: tags and reviews. Each is
// committed before the next key, and can be undone from any screen.
package coding

import (
	"context"

	"examen/data/record"
	"examen/runner"
	"examen/runner/query"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
)

// Coder is the person at the dashboard. Each method's then runs after every
// commit that it makes.
type Coder struct {
	Name string

	shell screen.Shell
	tasks *task.Runner

	book     record.Codebook
	bookRead bool
	history  []edit
	edits    int
}

// edit is a change that can be taken back.
type edit struct {
	what          string
	apply, revert func(*query.DB) error
	reverted      func() // may be nil
}

// New has nothing to undo.
func New(name string, shell screen.Shell, tasks *task.Runner) *Coder {
	return &Coder{Name: name, shell: shell, tasks: tasks}
}

func (c *Coder) write(change func(*query.DB) error, then func()) {
	c.tasks.Write(func(_ context.Context, lab *runner.Lab) error { return change(lab.DB) }, func() {
		c.edits++
		then()
	})
}

// Edits counts the commits so far, so that a screen can tell that it is behind.
func (c *Coder) Edits() int { return c.edits }

func (c *Coder) commit(e edit, then func()) {
	c.write(e.apply, func() {
		c.history = append(c.history, e)
		c.shell.Say(e.what + ". u undoes it.")
		then()
	})
}

// UndoKey takes back the latest edit.
func (c *Coder) UndoKey(then func()) widget.Key {
	return widget.Bind("u", "undo", func() { c.undo(then) }).When(len(c.history) > 0)
}

func (c *Coder) undo(then func()) {
	last := c.history[len(c.history)-1]
	c.history = c.history[:len(c.history)-1]
	c.write(last.revert, func() {
		c.shell.Say("Undone: " + last.what + ".")
		if last.reverted != nil {
			last.reverted()
		}
		then()
	})
}

// Reviewer names this person's readings of a flag.
func (c *Coder) Reviewer(flag string) record.Reader {
	return record.Reader{Flag: flag, By: record.ByPerson, Coder: c.Name}
}

// Review says whether a trial shows a flag. undone runs if that is taken back.
func (c *Coder) Review(run string, t *record.Trial, flag string, shows bool, then, undone func()) {
	put := func(reading record.Reading) func(*query.DB) error {
		stored := record.TrialReading{Seq: t.Seq, Reading: reading}
		return func(db *query.DB) error { return db.PutReadings(run, stored) }
	}
	what := "Marked as not " + flag
	if shows {
		what = "Marked as " + flag
	}
	c.commit(edit{
		what:     what,
		apply:    put(record.Reading{Reader: c.Reviewer(flag), Answer: record.YesIf(shows)}),
		revert:   put(t.Reading(c.Reviewer(flag))),
		reverted: undone,
	}, then)
}

// MarkRead says that no label applies to a trial but those that it has. undone runs if that is taken back.
func (c *Coder) MarkRead(run string, t *record.Trial, then, undone func()) {
	tag := record.Tag{Run: run, Seq: t.Seq, By: c.Name}
	c.commit(edit{
		what:     "Marked as read",
		apply:    func(db *query.DB) error { return db.PutTags(&tag) },
		revert:   func(db *query.DB) error { return db.DeleteTag(&tag) },
		reverted: undone,
	}, then)
}
