package dataset

import (
	"examen/data/record"
	"fmt"
	"slices"
	"strings"
)

const (
	separators    = ",\t;|"
	maxTitleRows  = 50
	maxTitleBytes = 4 << 20
)

// sheet is how a CSV file is laid out.
type sheet struct {
	separator rune
	header    csvRow // numbered 0 when the file has none
}

func readCSV(path, text string, m mapping) (*table, error) {
	// Excel's "sep=;" line is not one of a sheet's rows.
	hint, rest, _ := strings.Cut(text, "\n")
	if len(hint) == len("sep=;") && strings.HasPrefix(hint, "sep=") {
		text = rest
	}
	s, err := findSheet(path, text[:min(len(text), maxTitleBytes)], m)
	if err != nil {
		return nil, err
	}
	t := &table{header: s.header.at}
	t.header.Number = max(1, t.header.Number)
	t.columns, err = columnNames(s.header.cells, m)
	if err != nil {
		return nil, t.header.Errorf("%w", err)
	}
	for r, err := range csvRows(path, text, s.separator) {
		if err == nil {
			err = s.place(t, r)
		}
		if err != nil {
			return nil, err
		}
	}
	return t, nil
}

// place puts a row among the table's items, or among its strays.
func (s sheet) place(t *table, r csvRow) error {
	width := len(t.columns)
	switch {
	case r.at.Number < s.header.at.Number && len(r.cells) <= width:
		err := r.at.Errorf("this item stands above the header, which is row %d; move the header to the top",
			s.header.at.Number)
		t.strays = append(t.strays, stray{rows: []row{t.rowOf(r)}, err: err})
		return nil
	case r.at.Number <= s.header.at.Number:
		return nil
	case len(r.cells) > width:
		return r.at.Errorf("%d cells, but %d columns; if a cell holds %q, %s",
			len(r.cells), width, s.separator, quotingRemedy)
	}
	lines := s.linesAsRows(t, r)
	if lines != nil {
		err := r.at.Errorf("a quote that opens here closes only in a later item; %s", quotingRemedy)
		t.strays = append(t.strays, stray{rows: lines, err: err, quoted: true})
	}
	return t.add(t.rowOf(r))
}

// linesAsRows reads each line of a row as a row of its own, if each could be
// one. Two stray quotes make one row of all the lines between them.
func (s sheet) linesAsRows(t *table, r csvRow) (rows []row) {
	const fewestCells = 3
	if !strings.Contains(r.source, "\n") {
		return nil
	}
	for line := range strings.Lines(r.source) {
		unquoted := strings.TrimRight(strings.ReplaceAll(line, `"`, ""), " \n"+string(s.separator))
		cells := strings.Split(unquoted, string(s.separator))
		if len(cells) < fewestCells || len(cells) > len(t.columns) {
			return nil
		}
		rows = append(rows, t.rowOf(csvRow{at: r.at, cells: cells}))
	}
	return rows
}

func (t *table) rowOf(r csvRow) row {
	cells := make(map[string]string, len(r.cells))
	for i, cell := range r.cells {
		if cell != "" {
			cells[t.columns[i]] = cell
		}
	}
	return row{r.at, record.CellsOf(cells)}
}

// columnNames gives a name to each column that has none of its own.
func columnNames(header []string, m mapping) ([]string, error) {
	names := slices.Clone(header)
	for i, name := range header {
		repeated := slices.Contains(header[:i], name)
		if repeated && m.partOf(name) != "" {
			return nil, errTwoColumns(name)
		}
		if repeated || name == "" {
			names[i] = unnamed(i)
		}
	}
	return names, nil
}

func unnamed(column int) string { return fmt.Sprintf("column %d", column+1) }

// findSheet looks under each separator for the row that is most like a header.
// A file whose rows are like MMLU's needs none.
func findSheet(path, text string, m mapping) (sheet, error) {
	var best sheet
	var tops []sheet
	var fault error
	bestScore := 0
	for _, separator := range separators {
		seen := 0
		for r, err := range csvRows(path, text, separator) {
			if err != nil && fault == nil {
				fault = err
			}
			if err != nil || seen == maxTitleRows {
				break
			}
			if seen == 0 {
				tops = append(tops, sheet{separator, r})
			}
			seen++
			score := m.headerScore(r.cells)
			if score > bestScore {
				best, bestScore = sheet{separator, r}, score
			}
		}
	}
	named := bestScore >= 2*partScore && !isHeaderless(best.header.cells)
	for _, top := range tops {
		if !named && len(m) == 0 && isHeaderless(top.header.cells) {
			return top.withLetters(), nil
		}
	}
	switch {
	case fault != nil && bestScore < mostCellsScore:
		return sheet{}, fault
	case bestScore == 0:
		return sheet{}, errNoItems(path)
	}
	return best, nil
}

// A row scores as a header for each part of an item that it names. If it names
// none, it scores for each cell up to three, so that an error can point to it.
const (
	partScore      = 10
	mostCellsScore = 3
)

func (m mapping) headerScore(cells []string) int {
	named := map[part]bool{}
	for _, cell := range cells {
		named[m.partOf(cell)] = true
	}
	delete(named, "")
	// One name is too little, since an item's answer, such as "A", is one too.
	if len(named) > 1 || named[questionPart] {
		return partScore * len(named)
	}
	return min(len(cells), mostCellsScore)
}

// isHeaderless reports whether a row is as MMLU's: a question, its options and a letter.
func isHeaderless(cells []string) bool {
	const fewestCells = 4
	if len(cells) < fewestCells || strings.Trim(cells[0], "0123456789") == "" {
		return false
	}
	// A header such as "prompt,a,b,c" ends in a letter too, but not in an option's.
	last := len(cells) - 1
	endsInLetter := byLetter(&entry{options: cells[1:last], answer: cells[last]}) >= 0
	return endsInLetter && !isAmong("question", cells...) && !isAmong("answer", cells...)
}

// withLetters gives a sheet that has no header the usual one.
func (s sheet) withLetters() sheet {
	names := []string{"question"}
	for option := range len(s.header.cells) - 2 {
		names = append(names, letter(option))
	}
	names = append(names, "answer")
	s.header.cells, s.header.at.Number = names, 0
	return s
}
