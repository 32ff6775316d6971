package report

import (
	"slices"

	"examen/analysis/contrast"
	"examen/analysis/results"
	"examen/data/record"
)

// A page's strings are all plain, untrusted text. Only a format escapes them.
type page struct{ Parts []part }

// part is one run, or the comparison of several.
type part struct {
	Title    string
	Facts    []string
	Sections []section
	Asked    []string // only HTML says it: the question, and then of whom
	run      *Run     // that its rows are of, unless they name another
}

type section struct {
	Title string
	// Lead marks the opening section, which needs no heading in a terminal.
	Lead bool
	// Detail is only in the full report, so that it does not bury the verdicts.
	Detail bool
	// Drawn is only for HTML and the dashboard.
	Drawn  bool
	Blocks []block
}

// block has exactly one kind of content.
type block struct {
	Scope results.Scope // what its figures are of

	Heading  string
	Note     string // says how to read what follows or goes before
	Findings []finding
	Table    *table
	Plot     *plot // only HTML draws it, so its figures must be in a table too
	Facts    []fact
	Listing  *listing
	Excerpt  *Excerpt
	Evidence *evidence
	Shaded   []shadedPart
	Terms    []fact // that it is the first to use; only HTML defines them
}

// finding is a sentence. With a verdict, it reads "Name: Verdict. Text".
type finding struct {
	Name    string
	Verdict contrast.Verdict
	Tone    record.Tone
	Text    string
	Link    string // to its evidence, in HTML
	subject subject
	of      *results.Finding // behind a verdict on a comparison
}

type fact struct{ Name, Value string }

type listing struct{ Title, Text string }

// brief is the page without what only the full report has.
func (p page) brief() (_ page, shortened bool) {
	for i := range p.Parts {
		part := &p.Parts[i]
		kept := where(part.Sections, func(s section) bool { return !s.Detail })
		part.Sections, shortened = kept, shortened || len(kept) < len(part.Sections)
	}
	for b := range p.blocks() {
		if t := b.Table; t != nil {
			*t = *t.only(func(i int) bool { return !t.Columns[i].Full })
		}
	}
	return p, shortened
}

func (p *part) add(s section) {
	if len(s.Blocks) > 0 {
		p.Sections = append(p.Sections, s)
	}
}

func sentences(texts ...string) []block {
	var findings []finding
	for _, text := range texts {
		if text != "" {
			findings = append(findings, finding{Text: text})
		}
	}
	return listed(findings)
}

func listed(findings []finding) []block {
	if len(findings) == 0 {
		return nil
	}
	return []block{{Findings: findings}}
}

// noted puts a note, if there is one, after the blocks, if there are any.
func noted(blocks []block, note string) []block {
	if len(blocks) == 0 || note == "" {
		return blocks
	}
	return append(blocks, block{Note: note})
}

// headed puts a heading, if there is one, before the blocks, if there are any.
func headed(heading string, blocks []block) []block {
	if heading == "" || len(blocks) == 0 {
		return blocks
	}
	return append([]block{{Heading: heading}}, blocks...)
}

type table struct {
	Columns  []heading
	Rows     [][]value
	Subjects []subject // of each row
	kind     string    // the same for tables of the same columns, whichever they have had to leave out
}

type heading struct {
	Title string
	Words bool // so it is aligned left
	// A terminal has no room for an Extra column, nor for a Terse column's intervals.
	Extra, Terse bool
	Full         bool // it is only in the full report
	counts       subset
}

// value is a table's cell.
type value struct {
	Text, Interval string
	Link           string    // to its evidence, in HTML
	NeedsInterval  bool      // or it would mislead, as 0% of a few trials would
	numbers        []float64 // the figure, and its interval
}

func (v value) String() string {
	if v.Interval == "" {
		return v.Text
	}
	return v.Text + " (" + v.Interval + ")"
}

// column is a heading, and how to fill it from a row's record.
type column[R any] struct {
	heading
	fill func(R) value
}

func figure[R any](title string, fill func(R) value) column[R] {
	return column[R]{heading{Title: title}, fill}
}

func words[R any](title string, fill func(R) string) column[R] {
	return column[R]{heading{Title: title, Words: true}, func(r R) value { return value{Text: fill(r)} }}
}

func (c column[R]) of(trials subset) column[R] {
	c.counts = trials
	return c
}

func (c column[R]) extra() column[R] { return c.extraIf(true) }
func (c column[R]) terse() column[R] { return c.terseIf(true) }

func (c column[R]) extraIf(extra bool) column[R] { c.Extra = extra; return c }
func (c column[R]) fullIf(full bool) column[R]   { c.Full = full; return c }
func (c column[R]) terseIf(terse bool) column[R] { c.Terse = terse; return c }

// tabulate leaves out what was not measured: a row with no figure, a column
// with no value, and a table with no row.
func tabulate[R any](records []R, columns ...column[R]) []block {
	var t table
	used := make([]bool, len(columns))
	for _, r := range records {
		row, measured := make([]value, len(columns)), false
		for i, c := range columns {
			row[i] = c.fill(r)
			measured = measured || !c.Words && row[i].Text != ""
		}
		if measured {
			t.Rows, t.Subjects = append(t.Rows, row), append(t.Subjects, subjectOf(r))
			for i, v := range row {
				used[i] = used[i] || v.Text != ""
			}
		}
	}
	if len(t.Rows) == 0 {
		return nil
	}
	for _, c := range columns {
		t.Columns, t.kind = append(t.Columns, c.heading), t.kind+c.Title+"\n"
	}
	return []block{{Table: t.only(func(i int) bool { return used[i] })}}
}

// only is the table with some of its columns.
func (t *table) only(keep func(column int) bool) *table {
	kept := &table{Rows: make([][]value, len(t.Rows)), Subjects: t.Subjects, kind: t.kind}
	for i, h := range t.Columns {
		if keep(i) {
			kept.Columns = append(kept.Columns, h)
			for r, row := range t.Rows {
				kept.Rows[r] = append(kept.Rows[r], row[i])
			}
		}
	}
	return kept
}

func where[R any](records []R, keep func(R) bool) []R {
	return slices.DeleteFunc(slices.Clone(records), func(r R) bool { return !keep(r) })
}
