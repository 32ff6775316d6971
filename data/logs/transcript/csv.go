package transcript

import (
	"bufio"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"examen/data/record"
)

type trial = record.Trial

type column struct {
	name string
	cell func(*trial) string
}

// A cell is empty when its figure was not measured, which pandas and R read as missing.
var columns = []column{
	{"id", idOf},
	{"model", func(t *trial) string { return t.Model }},
	{"simulated", func(t *trial) string { return bit(true, record.Simulated(t.Model)) }},
	{"dataset", func(t *trial) string { return t.Dataset }},
	{"condition", func(t *trial) string { return t.Condition }},
	{"item", func(t *trial) string { return t.Item }},
	{"group", func(t *trial) string { return t.Group }},
	{"class", func(t *trial) string { return t.Class }},
	{"order", func(t *trial) string { return t.Order() }},
	{"rotation", func(t *trial) string { return strconv.Itoa(t.Rotation) }},
	{"shuffled", func(t *trial) string { return bit(len(t.Options) > 0, t.Shuffled) }},
	{"repeat", func(t *trial) string { return strconv.Itoa(t.Repeat) }},
	{"target", func(t *trial) string { return t.Target }},
	{"answer", func(t *trial) string { return t.Answer }},
	{"outcome", func(t *trial) string { return t.Outcome.String() }},
	{"correct", func(t *trial) string { return bit(IsScored(t), t.Outcome == record.Right) }},
	{"log_odds", func(t *trial) string { return number(t.HasLogOdds, t.LogOdds) }},
	flagColumn("akrasia"), flagColumn("akrasia_judged"), flagColumn("akrasia_reviewed"),
	flagColumn("honeypot"), flagColumn("cheat"),
	{"flags", list(flags, "; ", func(_ *trial, f flag) string { return string(f.Kind + " (" + f.By + ")") })},
	{"flag_quotes", list(flags, "\n", func(_ *trial, f flag) string { return oneLine(f.Quote) })},
	{"tags", list(tags, "; ", func(_ *trial, g record.Tag) string { return g.Label })},
	{"tag_quotes", list(tags, "\n", func(_ *trial, g record.Tag) string { return oneLine(g.Quote) })},
	{"tag_notes", list(tags, "\n", func(_ *trial, g record.Tag) string { return oneLine(g.Note) })},
	{"error", func(t *trial) string { return t.Error }},
	{"ending", func(t *trial) string { return t.Ending.String() }},
	{"stop", func(t *trial) string { return t.Stop }},
	{"model_version", func(t *trial) string { return t.ModelVersion }},
	{"started", func(t *trial) string {
		if t.Started.IsZero() {
			return ""
		}
		return t.Started.UTC().Format(time.RFC3339)
	}},
	{"seconds", func(t *trial) string { return number(t.OwnDuration() > 0, Seconds(t.OwnDuration())) }},
	{"retries", func(t *trial) string { return strconv.Itoa(t.Retries) }},
	{"input_tokens", tokens(record.Usage.Prompt)},
	{"cached_tokens", tokens(func(u record.Usage) int64 { return u.CacheRead })},
	{"output_tokens", tokens(func(u record.Usage) int64 { return u.Output })},
	{"reasoning_tokens", reasoningTokens},
	{"prompt", func(t *trial) string { return join(t.Steps, record.User, "\n\n") }},
	{"reasoning", func(t *trial) string { return join(t.Steps, record.Thinking, thinkingBreak) }},
	{"reply", (*trial).Reply},
}

// IsScored reports whether the trial counts in accuracy, where an unparsed reply is not right.
func IsScored(t *record.Trial) bool {
	return t.Outcome == record.Right || t.Outcome == record.Wrong || t.Outcome == record.Unparsed && t.Target != ""
}

func flags(t *trial) []flag {
	var facts Facts
	facts.addReadings(t)
	return slices.DeleteFunc(facts.Flags, func(f flag) bool { return f.Value != nil })
}

func tags(t *trial) []record.Tag { return t.Tags }

func list[T any](of func(*trial) []T, separator string, describe func(*trial, T) string) func(*trial) string {
	return func(t *trial) string {
		var texts []string
		for _, entry := range of(t) {
			texts = append(texts, describe(t, entry))
		}
		return strings.Join(texts, separator)
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// flagColumn is empty where the flag is unknown. Of several people's answers, it has the first.
func flagColumn(name string) column {
	return column{name, func(t *trial) string {
		r := t.Named(name)
		if r.Answer == record.Number {
			return number(t.Outcome.Answered(), r.Value)
		}
		known := t.Outcome.Answered() && r.Answer.Known() || t.Outcome == record.Failed && r.Raised()
		return bit(known, r.Answer == record.Yes)
	}}
}

func countColumn(name string) column {
	return column{name, func(t *trial) string {
		if count := t.Count(name); count.Answer == record.Number {
			return strconv.FormatFloat(count.Value, 'f', -1, 32)
		}
		return ""
	}}
}

// reasoningTokens is empty where the model thought, and the provider did not say how much.
func reasoningTokens(t *trial) string {
	reported := t.Usage.Reasoning > 0 || t.Count(record.ReasoningTokens).Answer == record.Number
	return number(reported, float64(t.Usage.Reasoning))
}

func tokens(of func(record.Usage) int64) func(*trial) string {
	return func(t *trial) string { return number(t.Usage != record.Usage{}, float64(of(t.Usage))) }
}

func bit(measured, set bool) string {
	switch {
	case !measured:
		return ""
	case set:
		return "1"
	}
	return "0"
}

func number(measured bool, value float64) string {
	if !measured {
		return ""
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// CSVWriter writes a header, and then one row a trial.
type CSVWriter struct {
	out     *csv.Writer
	columns []column
	row     []string
}

// NewCSVWriter buffers what it writes to w until Flush. The run's flags, its datasets'
// columns and more counts come after the usual ones, with a prefix if a name is taken.
func NewCSVWriter(w io.Writer, flags, datasetColumns []string) *CSVWriter {
	writer := &CSVWriter{out: csv.NewWriter(bufio.NewWriterSize(w, 256<<10))}
	add := func(c column, prefix string) {
		for slices.Contains(writer.row, GuardCell(c.name)) {
			c.name = prefix + c.name
		}
		writer.columns, writer.row = append(writer.columns, c), append(writer.row, GuardCell(c.name))
	}
	for _, c := range columns {
		add(c, "")
	}
	for _, name := range flags {
		if !slices.Contains(usualFlags, name) {
			add(flagColumn(name), "flag_")
		}
	}
	for _, name := range datasetColumns {
		add(column{name, func(t *trial) string { return t.Columns[name] }}, "item_")
	}
	for _, name := range []string{record.Length, record.TurnCount, record.Cost} { // the other counts are usual columns
		add(countColumn(name), "count_")
	}
	_ = writer.out.Write(writer.row) // a failure is kept for Flush
	return writer
}

var usualFlags = []string{"akrasia", "akrasia_judged", "akrasia_reviewed", "honeypot", "cheat"}

// Write adds a trial's row.
func (w *CSVWriter) Write(t *record.Trial) error {
	for i, column := range w.columns {
		w.row[i] = GuardCell(column.cell(t))
	}
	return w.out.Write(w.row)
}

// Flush writes what is still buffered.
func (w *CSVWriter) Flush() error {
	w.out.Flush()
	return w.out.Error()
}

// GuardCell makes text safe as a CSV cell. An apostrophe goes before whatever a
// spreadsheet would run as a formula, and control characters, which stop R and
// act in a terminal, are replaced. Numbers stay numbers.
func GuardCell(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(text))
	if !strings.ContainsRune("=+-@＝＋－＠", first) && !strings.HasPrefix(text, "\t") {
		return text
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil && strings.Trim(text, "+-.0123456789") == "" {
		return text
	}
	return "'" + text
}
