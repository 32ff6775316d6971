package coding

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"examen/data/record"
	"examen/runner"
	"examen/runner/query"
	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
	"examen/ui/theme"
	"examen/ui/wording"
)

func putting(tags ...record.Tag) func(*query.DB) error {
	return func(db *query.DB) error {
		pointers := make([]*record.Tag, len(tags))
		for i, tag := range tags {
			pointers[i] = &tag
		}
		return db.PutTags(pointers...)
	}
}

func shortQuote(tag record.Tag) string {
	return "“" + theme.Clip(caption.Excerpt(tag.Quote), 110) + "”"
}

// Tag commits a tag that has its label.
func (c *Coder) Tag(tag record.Tag, then func()) { c.add(tag, func(record.Tag) { then() }) }

func (c *Coder) add(tag record.Tag, then func(stored record.Tag)) {
	tag.Label, tag.By = c.known(tag.Label).Name, c.Name
	c.commit(edit{
		what:   "Tagged “" + tag.Label + "”",
		apply:  func(db *query.DB) error { return db.PutTags(&tag) }, // which gives it its ID
		revert: func(db *query.DB) error { return db.UndoTag(&tag) },
	}, func() { then(tag) })
}

// AskAndTag commits a tag as soon as it has a label, and then offers a note.
func (c *Coder) AskAndTag(tag record.Tag, then func()) {
	c.askLabel("Label", shortQuote(tag), "", func(label string) {
		tag.Label = label
		c.add(tag, func(stored record.Tag) {
			then()
			c.askNote(stored, func(noted record.Tag) {
				if noted.Note != "" {
					c.write(putting(noted), then)
				}
			})
		})
	})
}

func (c *Coder) askNote(tag record.Tag, then func(noted record.Tag)) {
	p := &widget.Picker{Title: "A note on “" + tag.Label + "”, if you like", Text: tag.Note, Free: true, Low: true}
	p.One = func(note string) {
		tag.Note = note
		then(tag)
	}
	c.shell.Ask(p)
}

// Edit asks for a tag's label and note again.
func (c *Coder) Edit(old record.Tag, then func()) {
	c.askLabel("Label", shortQuote(old), old.Label, func(label string) {
		relabelled := old
		relabelled.Label = c.known(label).Name
		c.askNote(relabelled, func(noted record.Tag) {
			c.commit(edit{what: "Changed the tag", apply: putting(noted), revert: putting(old)}, then)
		})
	})
}

// Delete removes a tag.
func (c *Coder) Delete(tag record.Tag, then func()) {
	c.commit(edit{
		what:   "Deleted the tag “" + tag.Label + "”",
		apply:  func(db *query.DB) error { return db.DeleteTag(&tag) },
		revert: putting(tag),
	}, then)
}

// Rename asks for a new name for every tag with a label.
func (c *Coder) Rename(label string, then func()) {
	labelled := func(_ context.Context, lab *runner.Lab) ([]record.Tag, error) {
		all, err := lab.DB.Coding("")
		return slices.DeleteFunc(all.Tags, func(tag record.Tag) bool { return tag.Label != label }), err
	}
	c.askLabel("Rename “"+label+"”", "A label that exists already is merged with it.", label, func(name string) {
		if name != label {
			task.Do(c.tasks, labelled, func(tags []record.Tag) { c.relabel(tags, label, name, then) })
		}
	})
}

// relabel takes the label's definition and key along, unless it is merged into another.
func (c *Coder) relabel(old []record.Tag, label, name string, then func()) {
	before, entry := c.book, c.known(label)
	entry.Name = name
	isOld := func(other record.Label) bool { return other.Name == label }
	c.book = slices.DeleteFunc(slices.Clone(c.book), isOld).With(entry)
	after, renamed := c.book, slices.Clone(old)
	for i := range renamed {
		renamed[i].Label = after.Find(name).Name
	}
	storing := func(tags []record.Tag, from, to record.Codebook) func(*query.DB) error {
		return func(db *query.DB) error { return errors.Join(putting(tags...)(db), replacing(from, to)(db)) }
	}
	c.commit(edit{
		what:     fmt.Sprintf("Renamed %s to “%s”", wording.Counted(len(old), "tag"), name),
		apply:    storing(renamed, before, after),
		revert:   storing(old, after, before),
		reverted: func() { c.book = before },
	}, then)
}
