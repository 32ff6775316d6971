package textview

import (
	"cmp"
	"slices"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/data/search"
)

func before(a, b record.Span) int {
	return cmp.Or(cmp.Compare(a.Step, b.Step), cmp.Compare(a.Start, b.Start))
}

// Search highlights text, or a /regular expression/, wherever it occurs.
func (v *View) Search(text string) (err error) {
	v.wanted, v.stop, v.atStop, v.outline = nil, record.Span{}, false, nil
	if text != "" {
		v.wanted, err = search.Parse(text)
	}
	for _, b := range v.blocks {
		b.matches, b.searched = nil, false
	}
	return err
}

func (v *View) matchesIn(b *block) [][]int {
	const most = 20_000
	if v.wanted != nil && !b.searched && !b.hidden {
		isEmpty := func(match []int) bool { return match[0] == match[1] }
		b.matches, b.searched = slices.DeleteFunc(v.wanted.FindAll(b.text, most), isEmpty), true
	}
	return b.matches
}

// Searching reports whether there is text to step through.
func (v *View) Searching() bool { return v.wanted != nil }

// Bookmark gives a way back to the present place.
func (v *View) Bookmark() (back func()) {
	top := v.top
	return func() { v.top = top }
}

// GoTo reveals a span, from which the next step to a match or a flag is taken.
func (v *View) GoTo(span record.Span) {
	v.stop, v.atStop = span, true
	v.Reveal(span)
}

// origin is the last stop, or else just before the top of the screen.
func (v *View) origin() record.Span {
	if !v.stop.IsZero() && v.stop.Step < len(v.blocks) || len(v.blocks) == 0 {
		return v.stop
	}
	if top, ok := v.spanAt(v.top); ok {
		return record.Span{Step: top.Step, Start: top.Start - 1}
	}
	return record.Span{Step: v.top.step, Start: -1}
}

// NextMatch steps forward or back, round the ends, and reports whether there is
// any match.
func (v *View) NextMatch(direction int) bool {
	from, count := v.origin(), len(v.blocks)
	for i := 0; i <= count && count > 0; i++ {
		step := ((from.Step+direction*i)%count + count) % count
		matches := slices.All(v.matchesIn(v.blocks[step]))
		if direction < 0 {
			matches = slices.Backward(v.blocks[step].matches)
		}
		for _, match := range matches {
			if i > 0 || direction*(match[0]-from.Start) > 0 {
				v.GoTo(record.Span{Step: step, Start: match[0], End: match[1]})
				return true
			}
		}
	}
	return false
}

// stops lists the places that flags and tags mark. A reading that points at no
// place is told at the end, which is then one too.
func (v *View) stops() (stops []record.Span) {
	for _, m := range v.marks {
		stops = append(stops, m.Span)
	}
	for _, tag := range v.trial.Tags {
		stops = append(stops, tag.Span)
	}
	if len(v.blocks) > 0 && slices.ContainsFunc(v.trial.Readings, shownAtEnd) {
		stops = append(stops, v.end())
	}
	return stops
}

// end is the place just after the last step.
func (v *View) end() record.Span {
	last := len(v.blocks) - 1
	return record.Span{Step: last, Start: len(v.blocks[last].text), End: len(v.blocks[last].text)}
}

// Marked reports whether NextMark has anywhere to go.
func (v *View) Marked() bool {
	return len(v.marks)+len(v.trial.Tags) > 0 || len(v.stops()) > 0 // this is asked at every key
}

// NextMark steps through the places that flags and tags mark, round the ends.
func (v *View) NextMark(direction int) bool {
	stops := v.stops()
	if len(stops) == 0 {
		return false
	}
	slices.SortFunc(stops, func(a, b record.Span) int { return direction * before(a, b) })
	from := v.origin()
	next := slices.IndexFunc(stops, func(stop record.Span) bool { return direction*before(stop, from) > 0 })
	v.GoTo(stops[max(0, next)])
	return true
}

// GoToFlag goes to the evidence of the flag that reports call name, or that a comparison
// names. If the trial has no such reading, it goes to that of the gravest flag.
func (v *View) GoToFlag(name string) {
	if wanted, _ := filter.ParseFlag(name); name != filter.AnyFlag {
		if found := wanted.Found(&v.trial.Summary); found != nil {
			name = found[0].Flag
		}
	}
	named := slices.IndexFunc(v.marks, func(m mark) bool { return m.reader.Flag == name })
	isAtEnd := func(r record.Reading) bool { return r.Flag == name && shownAtEnd(r) }
	atEnd := slices.ContainsFunc(v.trial.Readings, isAtEnd)
	switch {
	case named >= 0:
		v.GoTo(v.marks[named].Span)
	case atEnd && len(v.blocks) > 0:
		v.GoTo(v.end())
	case len(v.marks) > 0:
		v.GoTo(v.marks[0].Span)
	}
}

// TagAtHand is the tag under the selection, or last stepped to, or else the first
// on screen.
func (v *View) TagAtHand() (tag record.Tag, ok bool) {
	places := []record.Span{v.Selection()}
	if !v.selection.active {
		places = v.textOf(v.rows())
		if v.Shows(v.stop) {
			places = slices.Insert(places, 0, v.stop)
		}
	}
	for _, place := range places {
		for _, tag := range v.trial.Tags {
			if overlaps(tag.Span, place) {
				return tag, true
			}
		}
	}
	return tag, false
}
