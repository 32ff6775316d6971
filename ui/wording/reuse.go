package wording

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"examen/data/record"
	"examen/runner/plan"
)

// Reused says which answers a run took from another, and how old they were. It is empty if it took none.
func Reused(run *record.Run) string {
	if run.Reuse == nil || len(run.Reuse.Trials) == 0 {
		return ""
	}
	var parts []string
	total := 0
	for _, condition := range slices.Sorted(maps.Keys(run.Reuse.Trials)) {
		total += run.Reuse.Trials[condition]
		parts = append(parts, Number(run.Reuse.Trials[condition])+" in "+condition)
	}
	age := "less than a day"
	if days := int(run.Created.Sub(run.Reuse.Oldest) / (24 * time.Hour)); days > 0 {
		age = Counted(days, "day")
	}
	return fmt.Sprintf("Reused %s of run %s (%s). The oldest is from %s, %s before this run.",
		Counted(total, "answer"), run.Reuse.Run, firstFew(parts), run.Reuse.Oldest.Format(time.DateOnly), age)
}

// Saving says what a plan reuses, or could. It is empty if there is nothing.
func Saving(p *plan.Plan) string {
	e := p.Estimate
	worth := either(e.ReusableUSD > 0, ", worth about "+Dollars(e.ReusableUSD, true), "")
	answers := Counted(e.Reusable, "answer") + worth
	switch {
	case e.Reusable == 0:
		return ""
	case p.Reuse != nil:
		return "From run " + p.Reuse.Run.ID + " it reuses " + answers + "."
	}
	return "With --reuse " + p.Reusable.Run.ID + " it would not ask again for " + answers + "."
}
