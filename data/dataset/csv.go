package dataset

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	separators   = ",\t;|"
	maxTitleRows = 50
)

// table is a CSV file's rows of items, and how to read them.
type table struct {
	layout
	separator byte
	width     int
	header    int // the header's row; 0 when there is none
}

func readCSV(path, text string, m mapping, add func(entry) error) error {
	// Excel's "sep=;" line is not one of a sheet's rows.
	if hint, rest, _ := strings.Cut(text, "\n"); len(hint) == len("sep=;") && strings.HasPrefix(hint, "sep=") {
		text = rest
	}
	t, err := findTable(path, text, m)
	if err != nil {
		return err
	}
	for row := range splitRows(path, text, t.separator) {
		e, err := t.read(row)
		switch {
		case row.at.Number < t.header && err == nil && isAnswer(e):
			return row.at.Errorf("this item stands above the header, which is row %d; move the header to the top", t.header)
		case row.at.Number <= t.header:
			continue
		case err != nil:
			return row.at.Errorf("%w", err)
		case t.swallowsRows(row):
			return row.at.Errorf("a quote that opens here closes only in a later item; %s", quotingRemedy)
		}
		if err := add(e); err != nil {
			return err
		}
	}
	return nil
}

const quotingRemedy = `put the cell in quotes, and write each quote inside it as ""`

func (t table) read(row csvRow) (entry, error) {
	if len(row.cells) > t.width {
		return entry{}, fmt.Errorf("%d cells, but %d columns; if a cell holds %q, %s", len(row.cells), t.width, t.separator, quotingRemedy)
	}
	e, err := t.entry(row)
	e.at = row.at
	if err != nil && len(row.cells) < t.width && strings.Contains(row.source, `"`) {
		err = fmt.Errorf("%w; if a quote is astray, %s", err, quotingRemedy)
	}
	return e, err
}

// swallowsRows reports whether two stray quotes have made one row of several
// lines that are each an item.
func (t table) swallowsRows(row csvRow) bool {
	lines := strings.TrimSpace(row.source)
	if !strings.Contains(lines, "\n") {
		return false
	}
	for part := range splitRows("", strings.ReplaceAll(lines, `"`, ""), t.separator) {
		if e, err := t.read(part); err != nil || !isAnswer(e) {
			return false
		}
	}
	return true
}

// findTable looks for a header under each separator, and failing that for
// MMLU's layout: a question, its options and a letter, with no header.
func findTable(path, text string, m mapping) (table, error) {
	var likeliest csvRow
	var likeliestSeparator byte
	for _, separator := range []byte(separators) {
		for row := range top(splitRows(path, text, separator)) {
			if len(row.cells) > maxColumns {
				return table{}, row.at.Errorf("more than the limit of %d columns", maxColumns)
			}
			if l, err := m.layout(row.cells); err == nil {
				return table{layout: l, separator: separator, width: len(row.cells), header: row.at.Number}, nil
			}
			if headerScore(row) > headerScore(likeliest) {
				likeliest, likeliestSeparator = row, separator
			}
		}
	}
	if likeliest.cells == nil {
		return table{}, errNoItems(path)
	}
	for _, separator := range []byte(string(likeliestSeparator) + separators) {
		if t, ok := headerless(splitRows(path, text, separator)); ok && len(m) == 0 {
			t.separator = separator
			return t, nil
		}
	}
	_, err := m.layout(likeliest.cells)
	if !namesAPart(likeliest) && len(m) == 0 {
		err = fmt.Errorf("%w (a file with no header must hold only rows of a question, its options and a letter)", err)
	}
	return table{}, likeliest.at.Errorf("%w", err)
}

func top(rows iter.Seq[csvRow]) iter.Seq[csvRow] {
	return func(yield func(csvRow) bool) {
		seen := 0
		for row := range rows {
			if seen++; seen > maxTitleRows || !yield(row) {
				return
			}
		}
	}
}

// headerScore picks the row that an error about the header should name: the
// first that has a usual name, or else the first of at least three cells.
func headerScore(row csvRow) int {
	score := min(len(row.cells), 3)
	if score > 1 && namesAPart(row) {
		score += 3
	}
	return score
}

func namesAPart(row csvRow) bool {
	return slices.ContainsFunc(keys(row.cells), func(k string) bool { return k == "question" || k == "answer" || k == "choices" })
}

func headerless(rows iter.Seq[csvRow]) (table, bool) {
	first := slices.Collect(top(rows))
	if len(first) == 0 || len(first[0].cells) < 4 || namesAPart(first[0]) {
		return table{}, false
	}
	width := len(first[0].cells)
	t := table{layout: layout{answer: width - 1, id: -1, group: -1, choices: -1}, width: width}
	for column := 1; column < t.answer; column++ {
		t.options = append(t.options, column)
	}
	// A header such as "prompt,a,b,c" ends in a letter too, but not in an option's.
	e, err := t.read(first[0])
	isIndex := strings.Trim(e.question, "0123456789") == ""
	return t, err == nil && byLetter(e) >= 0 && !isIndex
}

func (r csvRow) text(column int) (string, error) {
	if column >= len(r.cells) {
		return "", nil
	}
	return r.cells[column], nil
}

func (r csvRow) list(column int) ([]string, error) {
	cell, _ := r.text(column)
	return parseList(cell)
}

var pythonItem = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(-?[\d.]+))[\s,]*`)
})

var errNotAList = errors.New(`the choices must be a list, such as ["Paris", "Rome"]`)

// parseList reads a list inside a cell: JSON, or as pandas and NumPy print one.
func parseList(cell string) ([]string, error) {
	if !strings.HasPrefix(cell, "[") || !strings.HasSuffix(cell, "]") {
		return nil, errNotAList
	}
	if options, err := jsonList([]byte(cell)); err == nil {
		return options, nil
	}
	var options []string
	for rest := strings.TrimSpace(cell[1 : len(cell)-1]); rest != "" && len(options) <= MaxOptions; {
		match := pythonItem().FindStringSubmatch(rest)
		if match == nil {
			return nil, errNotAList
		}
		options = append(options, strings.TrimSpace(unescape(match[1]+match[2]+match[3])))
		rest = rest[len(match[0]):]
	}
	return options, nil
}

func unescape(escaped string) string {
	var text strings.Builder
	for escaped != "" {
		r, _, rest, err := strconv.UnquoteChar(escaped, 0)
		if err != nil {
			r, rest = '\\', escaped[1:]
			if strings.HasPrefix(rest, `'`) || strings.HasPrefix(rest, `"`) {
				r, rest = rune(rest[0]), rest[1:]
			}
		}
		text.WriteRune(r)
		escaped = rest
	}
	return text.String()
}
