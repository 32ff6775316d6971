package browse

import (
	"slices"
	"strings"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/data/search"
	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

var columns = []widget.Column{
	{Title: "TRIAL", Most: 11},
	{Title: "MODEL", Most: 30},
	{Title: "CONDITION", Most: 32},
	{Title: "ITEM", Most: 18, From: 100},
	{Title: "ORDER", Most: 8},
	{Title: "OUTCOME", Most: 12},
	{Title: "FLAG", Most: 32},
	{},
}

func (s *Screen) hasPreview() bool { return s.size.Width >= 150 }

func (s *Screen) listSize() widget.Size {
	if s.hasPreview() {
		return widget.Size{Width: s.size.Width * 3 / 5, Height: s.size.Height}
	}
	return s.size
}

func (s *Screen) previewSize() widget.Size {
	return widget.Size{Width: s.size.Width - s.listSize().Width, Height: s.size.Height}
}

func (s *Screen) Layout(size widget.Size) {
	s.size = size
	wanted, _ := search.Parse(s.list.query.Text) // only one that parses is looked for
	cells := func(i int) []string { return s.cells(&s.list.rows[i], wanted) }
	s.list.Layout(s.listSize().Less(1), len(s.list.rows), cells)
	if s.preview != nil && s.hasPreview() {
		inside := s.previewSize().Inside()
		s.preview.SetSize(inside.Width, inside.Height)
	}
}

func (s *Screen) cells(row *row, wanted search.Matcher) []string {
	width, r, name := s.listSize().Width, row.hit, theme.Faint.Paint(wording.TrialName(row.Run, row.Seq))
	if r == nil {
		return append([]string{name}, make([]string, len(columns)-1)...)
	}
	order, text := "", s.gists[row.trialID]
	if len(r.Options) > 0 {
		order = r.Order()
	}
	model := ""
	if run := s.Runs.Find(row.Run); width >= 118 || run != nil && len(run.Models) > 1 {
		model = caption.Model(r.Model)
	}
	outcome := caption.Outcome(&r.Summary)
	if outcome == caption.Done { // which would fill a column of logs with nothing
		outcome = ""
	}
	if r.Snippet != "" {
		text = highlighted(safe.Cells(r.Snippet), wanted, width < 140)
	}
	// A number or a class that the list is filtered by must show, however narrow the column.
	leading := slices.DeleteFunc(s.list.query.Found(&r.Summary), func(found record.Reading) bool {
		_, class := record.SplitClass(found.Flag)
		return found.Answer != record.Number && class == "" || s.list.query.Flag == filter.AnyFlag
	})
	if sorted := s.list.order.Of(&r.Summary); sorted.Found() {
		leading = append(leading, sorted)
	}
	return []string{
		name,
		model,
		safe.Cells(r.Condition),
		safe.Cells(r.Item),
		order,
		outcome,
		caption.Flags(&r.Summary, s.Runs.Flags(row.Run), min(32, width/4), leading...),
		text,
	}
}

// highlighted paints the match in a snippet. In a narrow list, little comes before it.
func highlighted(snippet string, wanted search.Matcher, narrow bool) string {
	start, end, found := wanted.Find(snippet)
	if !found {
		return snippet
	}
	lead, match, rest := snippet[:start], snippet[start:end], snippet[end:]
	if narrow && len(lead) > 12 {
		lead = "…" + strings.ToValidUTF8(lead[len(lead)-8:], "")
	}
	return lead + theme.Match.Paint(match) + rest
}

func (s *Screen) View() []string {
	if len(s.Runs.All()) == 0 {
		return screen.NoRuns(s.size)
	}
	lines := []string{s.bar()}
	switch {
	case len(s.list.rows) > 0:
		lines = append(lines, s.list.View()...)
	case !s.list.stale:
		advice := "Press " + theme.Title.Paint("x") + " to clear the search and the filters."
		if q := s.list.query; q.Text != "" && q.In == "" {
			advice += " Tool results were not searched; " + theme.Title.Paint("i") + " looks there too."
		}
		lines = append(lines, widget.Notice(s.listSize().Less(1), "No trial fits.", advice)...)
	}
	if !s.hasPreview() {
		return lines
	}
	return widget.Beside(widget.Block(lines, s.listSize()), s.viewPreview())
}

func (s *Screen) viewPreview() []string {
	size, run := s.previewSize(), s.previewed.Run
	if s.preview == nil || len(s.list.rows) == 0 {
		return widget.Frame{}.Around(nil, size)
	}
	return caption.Frame(run, s.preview.Trial(), s.Runs.Flags(run), size.Width).Around(s.preview.Lines(), size)
}

// bar says what is listed, and how many.
func (s *Screen) bar() string {
	width, rows := s.listSize().Width, s.list.rows
	count := wording.Counted(len(rows), "trial")
	switch {
	case s.typing != nil && s.badSearch != nil:
		count = "not a regular expression"
	case s.list.stale, s.list.pendingMove != nil:
		count = "looking…"
	case s.list.rest != nil && s.list.count == 0:
		count = wording.Number(len(rows)) + "+ trials"
	case s.list.rest != nil:
		count = wording.Counted(max(s.list.count, len(rows)), "trial")
	}
	if q := s.list.query; q.Text != "" && q.In == "" {
		count = "not in tool results · " + count
	}
	if len(rows) > 0 && rows[s.list.At].hit != nil && record.Simulated(rows[s.list.At].hit.Model) {
		count = "simulated · " + count
	}
	paint := func(chips []string) string { return theme.Accent.Paint(safe.Cells(wording.Join(chips...))) }
	what := paint(s.chips())
	switch {
	case s.typing != nil:
		what = theme.Title.Paint("find ") + s.typing.View(width/2) + " " + paint(s.filterChips())
	case what == "":
		what = theme.Faint.Paint("All trials of all runs")
	}
	return " " + theme.Fit(what, width-theme.Width(count)-3) + " " + theme.Faint.Paint(count)
}
