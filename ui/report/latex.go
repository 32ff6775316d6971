package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"examen/ui/safe"
)

// Only the document knows its engine and fonts, so it chooses between a character and its stand-in.
const latexHead = `% These tables need \usepackage{booktabs}. Intervals are 95%.
% A character that the fonts lack is spelt out. For Cyrillic in pdfLaTeX, add \usepackage[T2A,T1]{fontenc}.
\DeclareRobustCommand\examenchar[4]{\ifdefined\Umathchar\iffontchar\font"#2 #3\else#4\fi
\else\ifcsname u8:\detokenize{#3}\endcsname{\fontencoding{#1}\selectfont#3}\else#4\fi\fi}
`

const latexTableHead = `
\begin{table}[htbp]
\centering\footnotesize
\caption{%s}
\begin{tabular}{%s}
\toprule
%s \\
\midrule
`

// An article's page holds so much, in letters and lines.
const (
	pageLetters = 72
	pageLines   = 44
)

var latexEscapes = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'[': "{[}", ']': "{]}", '*': "{*}", // which \\ and \midrule would take for their own
	'−': "$-$", '′': "$'$", '·': `$\cdot$`, '×': `$\times$`, '→': `$\to$`,
	'≥': `$\geq$`, '≤': `$\leq$`, '≠': `$\neq$`, '≈': `$\approx$`,
}

// romanised has the Russian letters, from а to я.
var romanised = strings.Fields("a b v g d e zh z i j k l m n o p r s t u f kh ts ch sh shch '' y ' e yu ya")

// standIn spells a character in ASCII.
func standIn(r rune) string {
	switch lower := unicode.ToLower(r); {
	case r < utf8.RuneSelf || latexEscapes[r] != "":
		return string(r)
	case lower < 'а' || lower > 'я':
		return fmt.Sprintf("(U+%04X)", r)
	case lower != r:
		return strings.ToUpper(romanised[lower-'а'])
	}
	return romanised[r-'а']
}

// latex also gives the text's width, in letters. A long word may break anywhere.
func latex(text string) (escaped string, letters int) {
	var out strings.Builder
	word, halves := 0, 0
	for _, r := range safe.Line(text) {
		spelt := standIn(r)
		size := utf8.RuneCountInString(spelt)
		if word += size; r == ' ' {
			word = 0
		} else if word > longestWord {
			out.WriteString(`\allowbreak{}`)
		}
		if halves += 2 * size; unicode.IsUpper(r) || strings.ContainsRune("mw%=+−", r) || r >= utf8.RuneSelf {
			halves += size
		}
		if spelt == string(r) {
			out.WriteString(cmp.Or(latexEscapes[r], spelt))
			continue
		}
		encoding := when(unicode.Is(unicode.Cyrillic, r), "T2A") + when(unicode.Is(unicode.Greek, r), "LGR")
		fmt.Fprintf(&out, `\examenchar{%s}{%X}{%c}{%s}`, cmp.Or(encoding, "T1"), r, r, spelt)
	}
	return out.String(), halves / 2
}

const longestWord = 12

func writeLaTeX(w io.Writer, p page) {
	fmt.Fprint(w, latexHead)
	floats := 0
	for b := range p.blocks() {
		if b.Table == nil {
			continue
		}
		t := b.Table.only(func(i int) bool { return !b.Table.Columns[i].Extra && !b.Table.Columns[i].Full })
		cells, heights, outline := t.typeset()
		caption, _ := latex(b.part + ": " + b.section + when(b.heading != "", ", "+b.heading))
		continued := ""
		for _, strip := range outline.strips(pageLetters) {
			line := func(row int) (texts []string) {
				for _, column := range strip {
					texts = append(texts, cells[row][column.index])
				}
				return texts
			}
			alignment := ""
			for _, column := range strip {
				alignment += cmp.Or(when(t.Columns[column.index].Words, "l"), "r")
			}
			for row := 1; row < len(cells); continued = " (continued)" {
				fmt.Fprintf(w, latexTableHead, caption+continued, alignment, strings.Join(line(0), " & "))
				for used := 0; row < len(cells) && (used == 0 || used+heights[row] <= pageLines); row++ {
					fmt.Fprintln(w, strings.Join(line(row), " & "), `\\`)
					used += heights[row]
				}
				floats++ // LaTeX holds back only so many
				fmt.Fprint(w, "\\bottomrule\n\\end{tabular}\n\\end{table}\n", when(floats%16 == 0, "\\clearpage\n"))
			}
		}
	}
}

// typeset gives the titles' and rows' cells, each row's height, and a table of blanks that is as wide.
func (t *table) typeset() (cells [][]string, heights []int, outline *table) {
	names := max(1, slices.IndexFunc(t.Columns, func(h heading) bool { return !h.Words }))
	widest := max(longestWord+2, min(26, pageLetters/2/names))
	outline = &table{Rows: [][]value{make([]value, len(t.Columns))}}
	var titles []value
	for _, h := range t.Columns {
		titles, outline.Columns = append(titles, value{Text: h.Title}), append(outline.Columns, heading{Words: h.Words})
	}
	for r, row := range slices.Insert(slices.Clone(t.Rows), 0, titles) {
		cells, heights = append(cells, nil), append(heights, 1)
		for i, v := range row {
			v.Interval = when(!t.Columns[i].Terse || v.NeedsInterval, v.Interval)
			text, letters := latex(v.String())
			if letters > widest && (r == 0 || t.Columns[i].Words) {
				text = fmt.Sprintf(`\parbox[t]{%.1fem}{\raggedright %s\strut}`, float64(widest)/2, text)
				heights[r], letters = max(heights[r], letters/widest+1), widest
			}
			cells[r] = append(cells[r], text)
			blank := &outline.Rows[0][i]
			blank.Text = strings.Repeat("0", max(len(blank.Text), letters+1))
		}
	}
	return cells, heights, outline
}
