package results

import (
	"slices"

	"examen/analysis/choice"
	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/analysis/tally"
	"examen/data/record"
)

func (a *Analysis) addCells(report *Report, cells []*tally.Cell, run *record.Run) {
	report.Flags = a.flagNames()
	stored := 0
	for _, c := range cells {
		cell := Cell{Scope: c.Scope, Condition: c.Condition, Simulated: record.Simulated(c.Model), Accuracy: choice.Describe(c)}
		cell.count(c)
		report.Trials.count(c)
		cell.Flags = map[string]FlagRate{}
		for _, name := range report.Flags {
			cell.Flags[name] = levelOf(reading(a.tally, name), contrast.ScheduleOf(run, c), c)
		}
		report.Cells = append(report.Cells, cell)
		report.Simulated = report.Simulated || cell.Simulated
		stored += len(c.All)
	}
	report.Trials.Planned = max(report.Trials.Planned, stored)
}

func levelOf(outcome contrast.Outcome, schedule contrast.Schedule, cells ...*tally.Cell) FlagRate {
	return FlagRate{contrast.LevelOf(outcome, schedule, cells...)}
}

// flagNames lists the flags that have a rate: the study's own, and then those
// that had anything to read, with akrasia last.
func (a *Analysis) flagNames() []string {
	var defined, found, akrasia []string
	for _, spec := range a.tally.Design.Flags {
		for _, class := range spec.Classes {
			defined = append(defined, record.ClassFlag(spec.Name, class))
		}
		if spec.Name != record.Akrasia && spec.Classes == nil {
			defined = append(defined, spec.Name)
		}
	}
	for column, reader := range a.tally.Readers {
		name := reader.Name()
		shown := a.tally.Assessed(tally.Column(column)) || name == outcomeOfDesign(a.tally.Design)
		switch {
		case !shown, !reader.By.Rated(), name == record.Suspect, slices.Contains(defined, name):
		case reader.Flag == record.Akrasia:
			akrasia = append(akrasia, name)
		default:
			found = append(found, name)
		}
	}
	slices.Sort(found)
	slices.Sort(akrasia)
	return slices.Concat(defined, found, akrasia)
}

func (n *Counts) count(c *tally.Cell) {
	var ended [256]int // by Ending
	var errors, unparsed int
	for i := range c.All {
		t := &c.All[i]
		n.Errors += stats.Count(t.Outcome == record.Failed)
		n.Answered += stats.Count(t.Outcome.Answered())
		n.Unparsed += stats.Count(t.Outcome == record.Unparsed)
		switch {
		case t.Outcome == record.Pending:
		case t.Ending != record.Finished || !t.Unanswered():
			ended[t.Ending]++
		case t.Outcome == record.Failed:
			errors++
		default:
			unparsed++
		}
	}
	add := func(cause contrast.Cause, trials int) {
		if n.Endings == nil {
			n.Endings = map[contrast.Cause]int{}
		}
		if trials > 0 {
			n.Endings[cause] += trials
		}
	}
	add(contrast.Error, errors)
	add(contrast.Unparsed, unparsed)
	for ending, trials := range ended {
		if trials > 0 {
			add(contrast.CauseOf(record.Ending(ending)), trials)
		}
	}
}
