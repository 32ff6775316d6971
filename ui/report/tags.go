package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"sync"

	"examen/analysis/coding"
	"examen/data/logs/transcript"
	"examen/data/record"
	"examen/runner/query"
	"examen/ui/wording"
)

// TagFormats lists those of WriteTags.
var TagFormats = []string{"text", "md", "csv", "json"}

// WriteTags writes the labels and the excerpts of a run, or of all runs.
func WriteTags(w io.Writer, db *query.DB, run string, format Format, width int) error {
	if !slices.Contains(TagFormats, string(format)) {
		return record.InputErrorf("there is no format %q: use text, md, csv or json", string(format))
	}
	all, err := db.Coding(run)
	if err != nil {
		return err
	}
	context := 0
	if format == Markdown { // which alone shows it
		context = usualContext
	}
	var excerpts []Excerpt
	var loading sync.WaitGroup
	loading.Go(func() { excerpts, err = loadExcerpts(db, all.Tags, context) })
	read := coding.Trials(all.Tags)
	labels := where(coding.Labels(all.Codebook, read), func(l coding.Label) bool { return l.Count > 0 })
	disagreements := disagreementsIn(labels, read)
	if loading.Wait(); err != nil {
		return err
	}
	if format == CSV {
		return writeExcerptsCSV(w, excerpts)
	}
	if format == JSON {
		return writeJSON(w, struct {
			Labels        []coding.Label `json:"labels"`
			Tags          []tagRow       `json:"tags"`
			Disagreements []disagreement `json:"disagreements"`
		}{append([]coding.Label{}, labels...), tagRows(excerpts), disagreements})
	}
	facts := make([]fact, 0, len(disagreements))
	for _, d := range disagreements {
		facts = append(facts, fact{wording.TrialName(d.Run, d.Trial) + ", " + d.Label, wording.Split(d.Yes, d.No)})
	}
	counts := []string{wording.Counted(len(excerpts), "tag"), wording.Counted(len(read), "trial") + " read"}
	p := part{Title: "examen", Facts: counts}
	p.add(section{Title: "Labels", Lead: true, Blocks: labelsTable(labels)})
	p.add(section{Title: "Disagreements", Blocks: known(facts...)})
	p.add(section{Title: "Tagged excerpts", Blocks: byLabel(excerpts)})
	return draw(w, format, page{[]part{p}}, width)
}

type disagreement struct {
	Label string   `json:"label"`
	Run   string   `json:"run"`
	Trial uint64   `json:"trial"`
	Yes   []string `json:"yes"` // coders
	No    []string `json:"no"`
}

func disagreementsIn(labels []coding.Label, read []coding.Trial) []disagreement {
	all := []disagreement{}
	for _, label := range where(labels, func(l coding.Label) bool { return l.Disagreements > 0 }) {
		for _, t := range read {
			if t.Disagreed(label.Name) {
				yes, no := t.Sides(label.Name)
				all = append(all, disagreement{label.Name, t.Run, t.Seq, yes, no})
			}
		}
	}
	return all
}

type tagRow struct {
	Label     string `json:"label"`
	Quote     string `json:"quote"`
	Note      string `json:"note,omitempty"`
	By        string `json:"by"`
	Run       string `json:"run"`
	Trial     uint64 `json:"trial"`
	Model     string `json:"model"`
	Condition string `json:"condition"`
	Item      string `json:"item"`
	Step      string `json:"step"`
}

func tagRows(excerpts []Excerpt) []tagRow {
	rows := make([]tagRow, len(excerpts))
	for i, e := range excerpts {
		rows[i] = tagRow{
			e.Label, e.Quote, e.Note, e.By,
			e.Run, e.Seq, record.ModelLabel(e.Model), e.Condition, e.Item, e.Kind.String(),
		}
	}
	return rows
}

func writeExcerptsCSV(w io.Writer, excerpts []Excerpt) error {
	rows := [][]string{{"label", "quote", "note", "run", "trial", "model", "condition", "item", "step", "by"}}
	for _, r := range tagRows(excerpts) {
		seq := strconv.FormatUint(r.Trial, 10)
		row := guarded(r.Label, r.Quote, r.Note, r.Run, seq, r.Model, r.Condition, r.Item, r.Step, r.By)
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func guarded(cells ...string) []string {
	for i := range cells {
		cells[i] = transcript.GuardCell(cells[i])
	}
	return cells
}
