package coding

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"examen/data/record"
	"examen/runner"
	"examen/runner/query"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/theme"
)

// ReadLabels reads the database's codebook, unless that has been done.
func (c *Coder) ReadLabels(then func()) {
	if c.bookRead {
		then()
		return
	}
	read := func(_ context.Context, lab *runner.Lab) (record.Coding, error) { return lab.DB.Coding("") }
	task.Do(c.tasks, read, func(all record.Coding) {
		c.book, c.bookRead = all.Codebook, true
		then()
	})
}

// Reread is for a codebook that has changed elsewhere.
func (c *Coder) Reread() {
	c.bookRead = false
	c.edits++
}

// DeleteLabel takes a label that no tag has out of the codebook.
func (c *Coder) DeleteLabel(name string, then func()) {
	c.ReadLabels(func() {
		isIt := func(label record.Label) bool { return record.LabelID(label.Name) == record.LabelID(name) }
		c.setBook("Deleted “"+name+"”", slices.DeleteFunc(slices.Clone(c.book), isIt), then)
	})
}

// Codebook is empty until it has been read.
func (c *Coder) Codebook() record.Codebook { return c.book }

// CodebookLines draws each label with its key and its definition.
func (c *Coder) CodebookLines(width int) (lines []string) {
	last := func(label record.Label) int { return cmp.Or(label.Key, record.LabelKeys+1) }
	byKey := func(a, b record.Label) int { return last(a) - last(b) }
	for _, label := range slices.SortedStableFunc(slices.Values(c.book), byKey) {
		key := " "
		if label.Key > 0 {
			key = strconv.Itoa(label.Key)
		}
		lines = append(lines, theme.Title.Paint(key)+" "+theme.Clip(safe.Cells(label.Name), width-2))
		lines = append(lines, widget.Paragraph(safe.Cells(label.Definition), theme.Faint, "  ", width+2)...)
	}
	return lines
}

// known gives a label as the codebook spells it, and adds it there if it is new.
func (c *Coder) known(label string) record.Label {
	c.book = c.book.With(record.Label{Name: label})
	return *c.book.Find(label)
}

func (c *Coder) askLabel(title, prompt, text string, then func(string)) {
	c.ReadLabels(func() {
		p := &widget.Picker{Title: title, Prompt: prompt, Text: text, Free: true, Low: true}
		for _, label := range c.book {
			p.Choices = append(p.Choices, widget.Choice{Value: label.Name, Note: label.Definition})
		}
		p.One = func(label string) {
			if label != "" {
				then(label)
			}
		}
		c.shell.Ask(p)
	})
}

// NewLabel asks for a label, and then for its definition.
func (c *Coder) NewLabel(then func()) {
	c.askLabel("A new label", "", "", func(name string) { c.Define(name, then) })
}

// Define asks for a label's definition, and then for its key.
func (c *Coder) Define(name string, then func()) {
	c.ReadLabels(func() {
		label := *c.book.With(record.Label{Name: name}).Find(name)
		title := "When does “" + label.Name + "” apply?"
		c.shell.Ask(&widget.Picker{Title: title, Text: label.Definition, Free: true, One: func(definition string) {
			label.Definition = definition
			c.askKey(label, then)
		}})
	})
}

func (c *Coder) askKey(label record.Label, then func()) {
	p := &widget.Picker{Title: "The key for “" + label.Name + "”"}
	keep := func(key int) func() {
		return func() {
			label.Key = key
			c.setBook("Defined “"+label.Name+"”", c.book.Define(label), then)
		}
	}
	p.Choices = []widget.Choice{{Value: "as it is", Note: keyName(label.Key), Do: keep(label.Key)}}
	for key := 1; key <= record.LabelKeys; key++ {
		holder := cmp.Or(c.book.Keyed(key), &record.Label{}).Name
		p.Choices = append(p.Choices, widget.Choice{Value: keyName(key), Note: holder, Do: keep(key)})
	}
	c.shell.Ask(p)
}

func keyName(key int) string {
	if key == 0 {
		return "none"
	}
	return strconv.Itoa(key)
}

// replacing stores a codebook, and keeps any label that another process has defined since.
func replacing(old, next record.Codebook) func(*query.DB) error {
	return func(db *query.DB) error {
		return db.ChangeCodebook(func(stored record.Codebook) record.Codebook {
			wasKnown := func(label record.Label) bool { return old.Find(label.Name) != nil }
			return next.With(slices.DeleteFunc(stored, wasKnown)...)
		})
	}
}

func (c *Coder) setBook(what string, next record.Codebook, then func()) {
	old := c.book
	c.book = next
	restore := func() { c.book = old }
	c.commit(edit{what: what, apply: replacing(old, next), revert: replacing(next, old), reverted: restore}, then)
}
