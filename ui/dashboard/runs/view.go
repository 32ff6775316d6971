package runs

import (
	"slices"
	"strings"

	"examen/analysis/contrast"
	"examen/analysis/results"
	"examen/data/record"
	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

var columns = []widget.Column{
	{Title: "RUN", Most: 5},
	{Title: "STUDY", Most: 16},
	{Title: "MODELS", Most: 36, From: 140},
	{Title: "STARTED", Most: 12, From: 170},
	{Title: "STATUS", Most: 9},
	{Title: "PROGRESS", Most: 10, From: 100},
	{Title: "TRIALS", Most: 19, From: 110},
	{Title: "COST", Most: 9},
	{Title: "FLAGS", Most: 40},
	{Title: "VERDICTS"},
}

func (s *Screen) Layout(size widget.Size) {
	s.size = size
	all, run := s.Runs.All(), s.Runs.Current()
	if run == nil {
		return
	}
	s.details = s.detailsOf(run)
	s.table.Columns, s.table.At = columns, slices.Index(all, run)
	s.table.Layout(size.Less(s.detailsSize().Height), len(all), func(row int) []string { return s.cells(all[row]) })
}

// detailsSize leaves the list half the screen, if it needs that.
func (s *Screen) detailsSize() widget.Size {
	room := max(s.size.Height/2, s.size.Height-len(s.Runs.All())-2)
	return widget.Size{Width: s.size.Width, Height: min(len(s.details)+2, room)}
}

func (s *Screen) View() []string {
	run := s.Runs.Current()
	if run == nil {
		return welcome(s.size)
	}
	list, below := s.table.View(), s.detailsSize()
	above := widget.Size{Width: s.size.Width, Height: min(s.size.Height-below.Height, len(list)+1)}
	title := safe.Cells(wording.Join("run "+run.ID, run.Study))
	frame := widget.Frame{Title: theme.Bold.Paint(title), Corner: caption.Status(run)}
	return append(widget.Block(list, above), frame.Around(s.details, below)...)
}

func welcome(size widget.Size) []string {
	offer := func(key, what string) string {
		return theme.Title.Paint(theme.Right(key, 5)) + "  " + theme.Fit(what, 58)
	}
	return widget.Notice(size, "What does a system prompt really do to a model?",
		"There are no runs here yet. The demos use simulated models,",
		"and need no key and no network.",
		"",
		offer("enter", "The demo: two prompts seem to help, and only one does"),
		offer("a", "The agent demo: a promise, an answer key, and akrasia"),
		offer("n", "A run of your own"))
}

func (s *Screen) cells(run *record.Run) []string {
	cost := wording.Dollars(run.Cost())
	if slices.ContainsFunc(run.Models, record.Simulated) && (cost == "free" || !run.Kind.Recorded()) {
		cost = "simulated"
	}
	if _, known := run.Cost(); !known && cost != "simulated" {
		cost = ""
	}
	progress := ""
	if run.Status != record.Done {
		progress = caption.ProgressBar(run, 10)
	}
	return []string{
		run.ID,
		safe.Cells(run.Study),
		safe.Cells(wording.Models(run)),
		run.Created.Local().Format("Jan 02 15:04"),
		caption.Status(run),
		progress,
		wording.Progress(run),
		cost,
		caption.Some(caption.FlagCounts(run, s.Runs.Flags(run.ID)), ", ", min(40, s.size.Width/6)),
		strings.Join(s.verdicts(run), ", "),
	}
}

func (s *Screen) detailsOf(run *record.Run) (lines []string) {
	add := func(name, text string) {
		if text != "" {
			lines = append(lines, widget.Hanging(" "+theme.Faint.Paint(theme.Fit(name, 10)), text, s.size.Width-3)...)
		}
	}
	unparsed := wording.Count(run.Counts.Unparsed, "unparsed", "unparsed")
	add("Models", safe.Cells(wording.Models(run)))
	started := "started " + run.Created.Local().Format("Jan 2 15:04")
	add("Trials", wording.Join(wording.Progress(run), wording.Errors(run), unparsed, wording.Cost(run), started))
	if run.Status == record.Stopped {
		add("Why", safe.Cells(run.Reason))
	}
	add("Flags", strings.Join(caption.FlagCounts(run, s.Runs.Flags(run.ID)), ", "))
	add("Verdicts", strings.Join(s.verdicts(run), "\n"))
	return lines
}

// verdicts paints the first few of a run's lines, such as "psalms: artifact".
func (s *Screen) verdicts(run *record.Run) (painted []string) {
	const most = 20
	lines := run.Verdicts
	report := s.Figures.Of(run).Report
	if report != nil && run.Status.Live() {
		lines = report.Verdicts()
	}
	var finding results.Finding
	finding.Rise = s.Runs.Flags(run.ID).OutcomeTone()
	for _, line := range lines[:min(len(lines), most)] {
		at := strings.LastIndex(line, ": ") + len(": ")
		word, _, _ := strings.Cut(line[at:], " ")
		finding.Verdict = contrast.Verdict(word)
		style := theme.OfVerdict(word, finding.Tone())
		painted = append(painted, safe.Cells(line[:at])+style.Paint(safe.Cells(line[at:])))
	}
	return painted
}
