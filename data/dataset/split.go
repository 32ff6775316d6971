package dataset

import (
	"iter"
	"strings"

	"examen/data/internal/loosejson"
)

// csvRow is a row's trimmed cells, less the empty ones at its end.
type csvRow struct {
	at     loosejson.Place
	cells  []string
	source string
}

// splitRows yields the rows that are not empty, numbered as a spreadsheet shows
// them. Quotes count only when they enclose a whole cell: encoding/csv either
// refuses a stray one, or lets it swallow the rows that follow.
func splitRows(path, text string, separator byte) iter.Seq[csvRow] {
	return func(yield func(csvRow) bool) {
		rest := text
		for number := 1; rest != ""; number++ {
			row := csvRow{at: loosejson.Place{Path: path, Number: number, Unit: "row"}, source: rest}
			filled := 0
			for more := true; more; {
				var cell string
				cell, rest = cutCell(rest, separator)
				if len(row.cells) <= maxColumns {
					row.cells = append(row.cells, strings.TrimSpace(cell))
					if row.cells[len(row.cells)-1] != "" {
						filled = len(row.cells)
					}
				}
				more = rest != "" && rest[0] == separator
				rest = rest[min(1, len(rest)):]
			}
			row.cells, row.source = row.cells[:filled], row.source[:len(row.source)-len(rest)]
			if filled > 0 && !yield(row) {
				return
			}
		}
	}
}

// cutCell returns the first cell, and the text from the separator or line end after it.
func cutCell(text string, separator byte) (cell, rest string) {
	if inside, ok := strings.CutPrefix(strings.TrimLeft(text, " "), `"`); ok {
		if end := closingQuote(inside); end >= 0 {
			rest = strings.TrimLeft(inside[end+1:], " \u00a0")
			if separator != '\t' {
				rest = strings.TrimLeft(rest, " \t")
			}
			if rest == "" || rest[0] == separator || rest[0] == '\n' {
				return strings.ReplaceAll(inside[:end], `""`, `"`), rest
			}
		}
	}
	end := 0
	for end < len(text) && text[end] != separator && text[end] != '\n' {
		end++
	}
	return text[:end], text[end:]
}

// closingQuote is the index of the first quote that is not doubled, or −1.
func closingQuote(text string) int {
	for i := 0; ; i += 2 {
		next := strings.IndexByte(text[i:], '"')
		if next < 0 {
			return -1
		}
		if i += next; !strings.HasPrefix(text[i+1:], `"`) {
			return i
		}
	}
}
