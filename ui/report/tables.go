package report

import (
	"encoding/csv"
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
	run                    *Run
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
					if !yield(placed{b, part.Title, section.Title, heading, part.run}) {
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
