package live

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"examen/analysis/contrast"
	"examen/analysis/results"
	"examen/data/record"
	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

// header is the run's progress and cost, and why it waits or has stopped, if it does.
func (s *Screen) header(run *record.Run) []string {
	width, meter := s.size.Width, s.Runs.Meter(run.ID)
	pace, inFlight := "", 0
	if s.progress != nil {
		inFlight = s.progress.InFlight
	}
	if run.Status == record.Running {
		pace = sparkline(meter.History(), max(8, width/7)) + " " + wording.Join(meter.Rate(), meter.ETA(run, inFlight))
	}
	if s.progress != nil && s.progress.Judging.Offered > 0 {
		judging := s.progress.Judging
		failed := theme.Warn.Paint(wording.Count(judging.Failed, "unjudged", "unjudged"))
		pace = wording.Join(pace, wording.Number(judging.Judged)+" judged", failed)
	}
	facts := s.facts(run)
	models := theme.Clip(safe.Cells(wording.Models(run)), max(24, width-theme.Width(facts)-5))
	lines := []string{
		" " + caption.Status(run) + " " + caption.ProgressBar(run, width/6) + " " + wording.Progress(run) + "  " + pace,
		" " + wording.Join(theme.Bold.Paint(models), facts),
	}
	problem := cmp.Or(s.problem(run), s.advice(run))
	if problem != "" {
		lines = append(lines, " "+theme.Warn.Paint(safe.Cells(problem)))
	}
	return lines
}

func (s *Screen) facts(run *record.Run) string {
	var usage record.Usage
	retries := 0
	for _, account := range run.Accounts {
		usage = usage.Plus(account.Usage)
		retries += account.Retries
	}
	activity := ""
	switch {
	case s.progress != nil:
		retries = max(retries, s.progress.Retries)
		activity = fmt.Sprintf("%d in flight", s.progress.InFlight)
	case run.Status.Live():
		activity = "run by another process"
	}
	errors := wording.Counted(run.Counts.Errors, "error")
	if run.Counts.Errors > 0 {
		errors = theme.Bad.Paint(errors)
	}
	if !run.Kind.Recorded() { // its requests were another program's
		return wording.Join(errors, activity)
	}
	cost := cmp.Or(wording.Cost(run), "free")
	retried := cmp.Or(wording.Count(retries, "retry", "retries"), "0 retries")
	unrecorded := theme.Warn.Paint(wording.Count(run.AllUnrecorded(), "unrecorded", "unrecorded"))
	return wording.Join(cost, "cache "+wording.CacheShare(usage), retried, errors, unrecorded, activity)
}

func (s *Screen) problem(run *record.Run) string {
	const shownFor = 5 * time.Second
	switch {
	case s.progress == nil && run.Status == record.Stopped:
		return run.Reason
	case s.progress == nil:
		return ""
	}
	for _, notice := range slices.Backward(s.progress.Notices) {
		if time.Since(notice.At) < notice.Wait+shownFor {
			return "↻ " + notice.String()
		}
	}
	return ""
}

// advice is for a watch that this process holds.
func (s *Screen) advice(run *record.Run) string {
	switch {
	case s.progress == nil, run.Kind != record.WatchRun:
	case run.Counts.Stored+s.progress.InFlight == 0:
		return "Waiting for your agent's first request."
	case s.progress.Judging.Stopped != nil:
		return "The judge has stopped: " + s.progress.Judging.Stopped.Error()
	case run.Judge == "" && run.Counts.Flags[record.Suspect] > 0:
		return "No judge is reading the suspects. Press J to name one."
	}
	return ""
}

func sparkline(values []float64, width int) string {
	levels := []rune("▁▂▃▄▅▆▇█")
	values = values[max(0, len(values)-width):]
	var bars []rune
	for _, value := range values {
		share := value / max(1e-9, slices.Max(values))
		bars = append(bars, levels[int(share*float64(len(levels)-1)+0.5)])
	}
	return theme.Faint.Paint(strings.Repeat("▁", width-len(values))) + theme.Accent.Paint(string(bars))
}

// figures is the flags' rates and the verdicts, filling in. It leaves the panes their room.
func (s *Screen) figures(run *record.Run) []string {
	report := s.Figures.Of(run).Report
	if report == nil {
		return nil
	}
	width, height := s.size.Width, s.size.Height
	flags := s.Runs.Flags(run.ID)
	lines := slices.Concat(rates(report, flags, width), why(report, width), verdicts(report, width, max(3, height/8)))
	return lines[:max(0, min(len(lines), height-11))]
}

// rates is a line with each flag's share of the run's trials, or its mean. The user's own show even at none.
func rates(report *results.Report, flags theme.Flags, width int) []string {
	var parts []string
	for _, name := range report.Shown() {
		var count, known, unknown int
		var sum float64
		numeric := false
		for _, cell := range report.Cells {
			rate := cell.Flags[name]
			count, known, unknown = count+rate.Count, known+rate.N, unknown+rate.Unknown
			sum, numeric = sum+rate.Value*float64(rate.N), numeric || rate.Numeric
		}
		reader := record.ReaderNamed(name)
		asked := name == record.Akrasia && report.Agents && known+unknown > 0
		if reader.By == record.ByPerson || count == 0 && !numeric && theme.Own(name) && !asked {
			continue
		}
		text := flags.Look(reader).Word.Paint(safe.Cells(name))
		if known > 0 {
			mean, unit := sum/float64(known), wording.RateUnit
			if numeric {
				unit = wording.NumberUnit(name, cmp.Or(math.Abs(mean), 1)/100)
			}
			text += " " + unit.Value(mean) + theme.Faint.Paint(" of "+wording.Number(known))
		}
		if unknown > 0 {
			text += theme.Faint.Paint(" (" + wording.Number(unknown) + " unknown)")
		}
		parts = append(parts, text)
	}
	if parts == nil {
		return nil
	}
	lead := " " + theme.Faint.Paint("Overall") + " "
	return []string{lead + caption.Some(parts, " · ", width-theme.Width(lead))}
}

// why is a fork's or an ablation's sentence.
func why(report *results.Report, width int) []string {
	switch {
	case report.Ablation != nil:
		return widget.Hanging(" ", safe.Cells(report.Ablation.Sentence), width-1)
	case report.Fork != nil && report.Fork.Sentence != "":
		return widget.Hanging(" ", safe.Cells(report.Fork.Sentence), width-1)
	}
	return nil
}

// verdicts has a line for each of the first few headlines.
func verdicts(report *results.Report, width, most int) (lines []string) {
	all := results.Ranked(report.Headlines())
	shown := all
	if len(shown) > most+1 {
		shown = shown[:most]
	}
	scopeOf := report.ScopeNamer()
	names, nameWidth := make([]string, len(shown)), 0
	for i, c := range shown {
		names[i] = safe.Cells(c.Name)
		if scopeOf(c.Scope) != "" {
			names[i] += " (" + safe.Cells(scopeOf(c.Scope)) + ")"
		}
		nameWidth = min(width/2, max(nameWidth, theme.Width(names[i])))
	}
	explained := false
	for i, c := range shown {
		verdict := theme.OfVerdict(string(c.Verdict), c.Tone()).Paint(theme.Fit(string(c.Verdict), 11))
		if len(c.DependsOn) > 0 {
			verdict = ""
		}
		lead, detail := " "+theme.Fit(names[i], nameWidth)+"  "+verdict, safe.Cells(c.Detail)
		if c.Verdict != contrast.Incomplete || explained {
			lines = append(lines, lead+detail)
			continue
		}
		explained = true // one remedy is worth the room
		wrapped := widget.Hanging(lead, detail, width-1)
		lines = append(lines, wrapped[:min(len(wrapped), 4)]...)
	}
	if len(shown) < len(all) {
		lines = append(lines, theme.Faint.Paint(fmt.Sprintf(" and %d more on the Results screen", len(all)-len(shown))))
	}
	return lines
}
