package report

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"examen/data/record"
	"examen/ui/textview"
	"examen/ui/wording"
)

// Sizes are in bytes.
const (
	longestWords      = 12_000 // of a step of the model's
	longestOtherStep  = 1500
	longestTranscript = 150_000
	mostMarks         = 8 // in a step, and in the heading
)

// shownTrial is a transcript on a page.
type shownTrial struct {
	Title string
	Marks []namedMark // the first of each name
	Steps []shownStep
}

type shownStep struct {
	Anchor, Kind, Tool string
	Pieces             []segment
}

// segment is text that lies under the same marks throughout. With none, it has no Name.
type segment struct{ Text, Name, Kind string }

type namedMark struct {
	record.Span
	Name, Kind, Anchor string
}

func stepAnchor(run string, seq uint64, step int) string {
	return fmt.Sprintf("t%s-%d-%d", run, seq, step)
}

func sizeInHTML(texts ...string) int { return len(template.HTMLEscapeString(strings.Join(texts, ""))) }

func marksOf(run string, t *record.Trial) (marks []namedMark) {
	add := func(span record.Span, kind, name string) {
		if span.Quote(t.Steps) != "" {
			marks = append(marks, namedMark{span, name, kind, stepAnchor(run, t.Seq, span.Step)})
		}
	}
	for reader, moment := range t.Moments() {
		if flag := reader.Flag; flag != record.Suspect || t.Flag(record.Akrasia).Answer != record.Yes {
			add(moment.Commitment, "commitment", flag+": what it said")
			add(moment.Rationalisation, "excuse", flag+": its excuse")
			add(moment.Act, "act", flag+when(!moment.Commitment.IsZero(), ": what it did"))
		}
	}
	for _, tag := range t.Tags {
		add(tag.Span, "tag", "#"+tag.Label)
	}
	slices.SortStableFunc(marks, func(a, b namedMark) int { return cmp.Or(a.Step-b.Step, a.Start-b.Start) })
	return marks
}

// show cuts long text in its middle, and never round a mark. Past a transcript's limit, only marked steps remain.
func show(run string, t *record.Trial) (page shownTrial, size int) {
	const markup = 150 // for each step
	name := "Trial " + wording.TrialName(run, t.Seq)
	title := wording.Join(name, record.ModelLabel(t.Model), t.Condition, "item "+t.Item)
	page.Title = title
	byStep := map[int][]namedMark{}
	for _, mark := range marksOf(run, t) {
		byStep[mark.Step] = append(byStep[mark.Step], mark)
	}
	for i, step := range t.Steps {
		own := byStep[i][:min(len(byStep[i]), mostMarks)]
		if size > longestTranscript && len(own) == 0 || size > 2*longestTranscript {
			page.Title = title + " (shortened)"
			continue
		}
		for _, mark := range own {
			named := slices.ContainsFunc(page.Marks, func(m namedMark) bool { return m.Name == mark.Name })
			if !named && len(page.Marks) < mostMarks {
				page.Marks = append(page.Marks, mark)
			}
		}
		shown := shownStep{stepAnchor(run, t.Seq, i), step.Kind.String(), step.Tool, segmentsOf(t.Steps, i, own)}
		for _, p := range shown.Pieces {
			size += sizeInHTML(p.Text, p.Name)
		}
		page.Steps, size = append(page.Steps, shown), size+markup
	}
	return page, size
}

func segmentsOf(steps []record.Step, step int, marks []namedMark) (pieces []segment) {
	most, cuts := longestOtherStep, []int{0, len(steps[step].Text)}
	if steps[step].Kind.ByModel() {
		most = longestWords
	}
	for _, mark := range marks {
		cuts = append(cuts, mark.Start, mark.End)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	for i, start := range cuts[:len(cuts)-1] {
		var names []string
		var kind string
		for _, mark := range marks {
			if mark.Start <= start && start < mark.End && !slices.Contains(names, mark.Name) {
				names, kind = append(names, mark.Name), cmp.Or(kind, mark.Kind)
			}
		}
		text := textview.Readable(steps, record.Span{Step: step, Start: start, End: cuts[i+1]})
		if text != "" {
			pieces = append(pieces, segment{shorten(text, most), wording.Join(names...), kind})
		}
	}
	return pieces
}
