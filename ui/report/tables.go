package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"examen/ui/safe"
)

// placed is a block, with the part, the section and the heading that it stands under.
type placed struct {
	block
	part, section, heading string
}

func (p page) blocks() iter.Seq[placed] {
	return func(yield func(placed) bool) {
		for _, part := range p.Parts {
			for _, section := range part.Sections {
				heading := ""
				for _, b := range section.Blocks {
					if b.Heading != "" {
						heading = b.Heading
					}
					if !yield(placed{b, part.Title, section.Title, heading}) {
						return
					}
				}
			}
		}
	}
}

// writeCSV gives each figure of each table a row, so that tables of any shape share one file.
func writeCSV(w io.Writer, p page) error {
	rows := [][]string{{"study", "section", "scope", "row", "column", "text", "value", "low", "high"}}
	for b := range p.blocks() {
		if b.Table == nil {
			continue
		}
		for _, row := range b.Table.Rows {
			names := 0
			for names < len(row) && b.Table.Columns[names].Words {
				names++
			}
			for i := names; i < len(row); i++ {
				if row[i].Text != "" {
					described := guarded(safe.Line(b.part), b.section, safe.Line(b.heading),
						nameOfRow(row[:names]), safe.Line(b.Table.Columns[i].Title), safe.Line(row[i].Text))
					rows = append(rows, append(described, row[i].numerals()...))
				}
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func nameOfRow(names []value) string {
	var texts []string
	for _, name := range names {
		texts = append(texts, safe.Line(name.Text))
	}
	return strings.Join(texts, " / ")
}

func (v value) numerals() []string {
	cells := make([]string, 3)
	for i, number := range v.numbers {
		cells[i] = strconv.FormatFloat(number, 'g', -1, 64)
	}
	return cells
}

var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`,
	"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	"[", "{[}", "]", "{]}", "*", "{*}", // which \\ and \midrule would take for their own
	"−", "$-$", "′", "$'$", "·", `$\cdot$`, "×", `$\times$`, "→", `$\to$`,
)

func latex(text string) string { return latexEscapes.Replace(safe.Line(text)) }

const latexTableHead = `
\begin{table}[ht]
\centering\small
\caption{%s}
\begin{tabular}{%s}
\toprule
%s \\
\midrule
`

func writeLaTeX(w io.Writer, p page) {
	fmt.Fprintln(w, `% These tables need \usepackage{booktabs}. Intervals are 95%.`)
	for b := range p.blocks() {
		if b.Table == nil {
			continue
		}
		t := b.Table.only(func(i int) bool { return !b.Table.Columns[i].Extra && !b.Table.Columns[i].Full })
		var alignment string
		var titles []string
		for _, column := range t.Columns {
			alignment += cmp.Or(when(column.Words, "l"), "r")
			titles = append(titles, latex(column.Title))
		}
		caption := b.part + ": " + b.section + when(b.heading != "", ", "+b.heading)
		fmt.Fprintf(w, latexTableHead, latex(caption), alignment, strings.Join(titles, " & "))
		for _, row := range t.Rows {
			cells := make([]string, len(row))
			for i, v := range row {
				v.Interval = when(!t.Columns[i].Terse || v.NeedsInterval, v.Interval)
				cells[i] = latex(v.String())
			}
			fmt.Fprintln(w, strings.Join(cells, " & "), `\\`)
		}
		fmt.Fprint(w, "\\bottomrule\n\\end{tabular}\n\\end{table}\n")
	}
}
