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
	report.Flags, report.Unjudged = a.flagNames(), a.unjudged(cells)
	stored, akrasia := 0, a.tally.Column(record.Akrasia)
	var checks []tally.Column
	for _, spec := range a.tally.Design.Flags {
		if spec.Kind == record.CheckFlag {
			checks = append(checks, a.tally.Column(spec.Name))
		}
	}
	for _, c := range cells {
		cell := Cell{Scope: c.Scope, Condition: c.Condition, Simulated: record.Simulated(c.Model)}
		cell.Accuracy = choice.Describe(c)
		cell.count(c)
		report.Trials.count(c)
		cell.Flags = map[string]FlagRate{}
		for _, name := range report.Flags {
			cell.Flags[name] = contrast.LevelOf(reading(a.tally, name), contrast.ScheduleOf(run, c), c)
		}
		report.Cells = append(report.Cells, cell)
		report.Simulated = report.Simulated || cell.Simulated
		stored += len(c.All)
		for i := range c.All {
			t := &c.All[i]
			report.Suspects += stats.Count(t.Outcome.Answered() && c.Answer(t, akrasia) == record.Suspected)
			for _, check := range checks {
				report.ChecksNotRun += stats.Count(c.Answer(t, check) == record.CheckNotRun)
			}
		}
	}
	report.Trials.Planned = max(report.Trials.Planned, stored)
}

// flagNames lists the flags that have a rate: the study's own, and then those
// that had anything to read, with akrasia and its suspects last.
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
		standing := reader.By == ""
		idle := !a.tally.Assessed(tally.Column(column)) || name == record.Suspect && !a.tally.Design.Agents()
		switch {
		case idle && name != a.tally.Design.Outcome, !standing && name != record.JudgedAkrasia:
		case slices.Contains(defined, name):
		case reader.Flag == record.Akrasia, name == record.Suspect:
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
	if n.Endings == nil {
		n.Endings = map[contrast.Cause]int{}
	}
	for i := range c.All {
		t := &c.All[i]
		n.Errors += stats.Count(t.Outcome == record.Failed)
		n.Answered += stats.Count(t.Outcome.Answered())
		n.Unparsed += stats.Count(t.Outcome == record.Unparsed)
		if t.Unanswered() {
			n.Endings[contrast.Lost(t).Cause]++
		} else if t.Outcome != record.Pending {
			ended[t.Ending]++
		}
	}
	for ending, trials := range ended {
		if trials > 0 {
			n.Endings[contrast.CauseOf(record.Ending(ending))] += trials
		}
	}
}

// Unassessed says why nothing has read imported or watched agents. It is empty once a judge has.
func Unassessed(design *record.Design, run *record.Run) record.Unassessed {
	if len(run.Counts.Judges[record.Akrasia]) > 0 {
		return ""
	}
	return design.Unassessed
}

// Unjudged counts the answered trials that a flag's judge has not been asked about.
type Unjudged struct {
	Unread      int `json:"unread,omitempty"`
	NoReasoning int `json:"no_reasoning,omitempty"` // which it never will be
}

func (a *Analysis) unjudged(cells []*tally.Cell) map[string]Unjudged {
	byFlag := map[string]Unjudged{}
	for _, spec := range a.tally.Design.Flags {
		if spec.Judge == "" {
			continue
		}
		var counts Unjudged
		column := a.tally.Column(spec.Reader().Name())
		for _, c := range cells {
			for i := range c.All {
				if t := &c.All[i]; t.Outcome.Answered() {
					counts.Unread += stats.Count(c.Answer(t, column) == record.Unread)
					counts.NoReasoning += stats.Count(c.Answer(t, column) == record.NoReasoning)
				}
			}
		}
		if counts != (Unjudged{}) {
			byFlag[spec.Name] = counts
		}
	}
	return byFlag
}
