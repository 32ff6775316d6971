package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"examen/analysis/filter"
	"examen/analysis/results"
	"examen/data/record"
	"examen/ui/wording"
)

// link leads each figure of a page to its evidence. Figures that count the same trials share it.
func (a *appendix) link(p page) {
	for b := range p.blocks() {
		to := func(row subject, only subset) string { return a.anchorOf(b.run.sidesOf(row, b.Scope, only)) }
		for i := range b.Findings {
			if f := &b.Findings[i]; f.Verdict != "" || f.subject.sides != nil {
				f.Link = to(f.subject, subset{})
			}
		}
		for r := 0; b.Table != nil && r < len(b.Table.Rows); r++ {
			for i, h := range b.Table.Columns {
				v, row := &b.Table.Rows[r][i], b.Table.Subjects[r]
				counts := h.counts != subset{} || row.trials.Flag != "" || row.label != ""
				if v.Interval != "" || v.Text != "" && !h.Words && counts {
					v.Link = to(row, h.counts)
				}
			}
		}
		for r := 0; b.Plot != nil && r < len(b.Plot.Rows); r++ {
			row := &b.Plot.Rows[r]
			row.links = make([]string, len(row.estimates))
			for i, e := range row.estimates {
				if series := b.Plot.Series[i]; e != nil && series.Name != publishedSeries {
					row.links[i] = to(row.subject, series.counts)
				}
			}
		}
	}
}

// sidesOf is trialsOf for each side of a comparison, narrowed to the trials that show its outcome.
func (r *Run) sidesOf(row subject, scope results.Scope, only subset) (sides []Figure) {
	only.flag, only.pattern = cmp.Or(only.flag, row.outcome.flag), cmp.Or(only.pattern, row.outcome.pattern)
	if row.sides == nil {
		return []Figure{r.trialsOf(row, scope, only)}
	}
	for _, side := range row.sides {
		side.trials = side.trials.And(row.trials)
		sides = append(sides, r.trialsOf(side, scope, only))
	}
	return sides
}

// anchorOf draws the evidence while the samples are at hand. It is empty if the page has none.
func (a *appendix) anchorOf(sides []Figure) string {
	key := fmt.Sprint(sides)
	e, known := a.behind[key]
	if !known && a.samples != nil && len(a.Panels) < mostPanels {
		if e = a.drawPanel(sides); e != nil {
			e.Anchor, a.Panels = fmt.Sprint("f", len(a.Panels)+1), append(a.Panels, e)
		}
		a.behind[key] = e
	}
	if e == nil || a.samples == nil && len(e.Excerpts) == 0 {
		return ""
	}
	return e.Anchor
}

// widenings give a figure such as 0 of 30 its evidence: the trials that it was counted among.
var widenings = []func(*Figure){
	func(*Figure) {},
	func(f *Figure) { f.Trials.Answer = filter.No },
	func(f *Figure) { f.Trials.Answer = filter.Unknown },
	func(f *Figure) { f.Trials.Flag, f.Trials.Pattern, f.Trials.Outcome, f.Label = "", "", "", "" },
}

func (a *appendix) drawPanel(sides []Figure) *evidence {
	for i, widen := range widenings {
		var picks []pick
		var titles []string
		total, whole := 0, true
		for _, side := range sides {
			widen(&side)
			s := a.samples[side.Run]
			drawn, count := s.draw(side, mostInPanel)
			picks, total, whole = append(picks, drawn...), total+count, whole && s.whole
			titles = append(titles, when(len(a.samples) > 1, "run "+side.Run+": ")+side.place())
		}
		if total == 0 {
			continue
		}
		first := sides[0]
		none := when(i > 0 && whole, "There are no trials "+first.test()+". ")
		widen(&first)
		count := cmp.Or(when(whole, wording.Counted(total, "trial")), "Some trials")
		note := none + strings.TrimSpace(count+" "+first.test()) + "."
		if meaning := a.samples[first.Run].meaningOf(sides[0].Trials.Flag); meaning != "" {
			note += " " + sides[0].Trials.Flag + ": " + meaning
		}
		return &evidence{Title: strings.Join(titles, ", against "), Note: note, picks: inTurn(picks, mostInPanel)}
	}
	return nil
}

// place names the part of a run that a figure is about.
func (f Figure) place() string {
	t := f.Trials
	conditions, item := shorten(strings.Join(t.Conditions, ", "), 200), when(t.Item != "", "item "+t.Item)
	return cmp.Or(wording.Join(conditions, record.ModelLabel(t.Model), t.Dataset, item), "All trials")
}

var answerWords = map[filter.Answer]string{filter.Yes: "with ", filter.No: "without ", filter.Unknown: "with unknown "}

// test says which of the trials there it counts.
func (f Figure) test() string {
	t := f.Trials
	return strings.Join(slices.DeleteFunc([]string{
		when(t.Flag != "", answerWords[t.Answer]+t.Flag),
		when(f.Label != "", "tagged "+f.Label),
		when(f.part > 0, fmt.Sprint("whose prompt has part ", f.part)),
		when(t.Order != "", "in the "+t.Order+" order"),
		when(t.Outcome != "", "that give the "+t.Outcome),
		when(t.Pattern != "", "whose answer is "+string(t.Pattern)),
	}, func(phrase string) bool { return phrase == "" }), ", ")
}
