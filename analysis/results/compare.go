package results

import (
	"fmt"
	"slices"

	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/analysis/tally"
	"examen/data/record"
)

// Analysed is a run with its trials.
type Analysed struct {
	Run      *record.Run
	Analysis *Analysis
	// Unlike lists, by dataset, the ids that hold another question than in the first run.
	Unlike map[string][]string
}

// Comparison sets later runs against the first, on the items that they share.
type Comparison struct {
	Pairs    []Pair     `json:"pairs"`
	Unpaired []Unpaired `json:"unpaired,omitempty"`
	Margin   float64    `json:"margin"`
	Warnings []string   `json:"warnings,omitempty"`
}

// Unpaired counts a dataset's ids that hold other questions in a later run. With
// no Dataset, it says that the run shares nothing with the first, or defines its outcome Flag otherwise.
type Unpaired struct {
	Run     string `json:"run"`
	First   string `json:"first_run"`
	Dataset string `json:"dataset,omitempty"`
	Items   int    `json:"items,omitempty"`
	Flag    string `json:"flag,omitempty"`
}

// Side names one cell of one run.
type Side struct {
	Run       string `json:"run"`
	Model     string `json:"model"`
	Condition string `json:"condition"`
}

// Pair is a cell of a later run less the matching cell of the first.
type Pair struct {
	Dataset string `json:"dataset"`
	Of      Side   `json:"of"`
	Against Side   `json:"against"`
	Finding
	// Effect is how far the condition's effect against the baseline differs.
	Effect *Gap `json:"effect,omitempty"`
}

// Compare sets each later run against the first, on the items that they share
// by dataset and id. Cells are matched by model and condition where the runs
// have any in common. Otherwise every model meets every model, and every
// condition meets the first run's baseline.
func Compare(runs ...Analysed) *Comparison {
	first := runs[0]
	comparison := &Comparison{Pairs: []Pair{}, Margin: first.Analysis.margin()}
	for _, later := range runs[1:] {
		unpaired := Unpaired{Run: later.Run.ID, First: first.Run.ID}
		unpaired.Flag = redefined(later.Analysis.tally.Design, first.Analysis.tally.Design)
		if unpaired.Flag != "" {
			comparison.Unpaired = append(comparison.Unpaired, unpaired)
			continue
		}
		found := pairsOf(later, first)
		for _, dataset := range later.Analysis.tally.Datasets.List {
			unlike := unpaired
			unlike.Dataset, unlike.Items = dataset, len(later.Unlike[dataset])
			if unlike.Items > 0 {
				comparison.Unpaired = append(comparison.Unpaired, unlike)
			}
		}
		if len(found) == 0 {
			comparison.Unpaired = append(comparison.Unpaired, Unpaired{Run: later.Run.ID, First: first.Run.ID})
		}
		comparison.Pairs = append(comparison.Pairs, found...)
	}
	runOf := func(w contrast.Weights) *record.Run {
		return runs[slices.IndexFunc(runs, func(a Analysed) bool { return a.Analysis.tally == w[0].Tally })].Run
	}
	effects := family{weight: ofEffectGaps}
	for _, p := range comparison.Pairs {
		if p.Effect != nil {
			effects.findings = append(effects.findings, p.Effect.findings()...)
		}
	}
	t := tester{run: runOf, margin: comparison.Margin}
	t.conclude(stats.Alpha, family{findings: findingsOf(comparison.Pairs), weight: ofConditions}, effects)
	for i := range comparison.Pairs {
		p := &comparison.Pairs[i]
		if p.Effect != nil && p.Effect.Items > 0 {
			p.Effect.complete()
		} else {
			p.Effect = nil
		}
	}
	return comparison
}

// redefined names a later run's outcome, if the first run has another flag under that name.
func redefined(later, first *record.Design) string {
	ours, theirs := later.Flag(later.Outcome), first.Flag(later.Outcome)
	if ours == nil || theirs == nil {
		return ""
	}
	asked := func(f *record.FlagSpec) string {
		return fmt.Sprint(f.Kind, f.Text, f.In, f.Among, f.Range, f.Classes, f.WithSystem, f.Turn, f.Not, f.Judge)
	}
	if asked(ours) == asked(theirs) {
		return ""
	}
	return ours.Name
}

func pairsOf(later, first Analysed) (pairs []Pair) {
	ourTally, theirTally := later.Analysis.tally, first.Analysis.tally
	overlap := func(ours, theirs tally.Names) bool {
		return slices.ContainsFunc(ours.List, func(name string) bool { return slices.Contains(theirs.List, name) })
	}
	byModel := overlap(ourTally.Models, theirTally.Models)
	byCondition := overlap(ourTally.Conditions, theirTally.Conditions)
	// A comparison follows the schedule of its first term, which must be that of a run that may yet go on.
	less := func(ours, theirs contrast.Weights) contrast.Weights {
		if later.Run.Finished() && !first.Run.Finished() {
			return slices.Concat(theirs.Times(-1), ours)
		}
		return ours.Less(theirs)
	}
	firstScopes := theirTally.Scopes(false)
	for _, ours := range ourTally.Scopes(false) {
		for _, theirs := range firstScopes {
			if ours[0].Dataset != theirs[0].Dataset || byModel && ours[0].Model != theirs[0].Model {
				continue
			}
			theirs[0].Table.Pair(ours[0].Table, later.Unlike[ours[0].Dataset])
			ours[0].Table.Pair(theirs[0].Table, later.Unlike[ours[0].Dataset])
			for i, of := range ours {
				matches := func(c *tally.Cell) bool { return !byCondition || c.Condition == of.Condition }
				place := slices.IndexFunc(theirs, matches)
				if place < 0 || !canMeet(of, theirs[place]) {
					continue
				}
				against := theirs[place]
				p := Pair{
					Dataset: of.Dataset,
					Of:      Side{later.Run.ID, of.Model, of.Condition},
					Against: Side{first.Run.ID, against.Model, against.Condition},
					Finding: newFinding(of.Condition, withLeans, less(contrast.Alone(of), contrast.Alone(against))),
				}
				if against.Condition != of.Condition {
					p.Name += " vs " + against.Condition
				}
				if i > 0 && place > 0 && ours[0].Condition == theirs[0].Condition {
					ourEffect := contrast.Versus(ours[i:i+1], ours[:1])
					theirEffect := contrast.Versus(theirs[place:place+1], theirs[:1])
					p.Effect = new(newGap(of.Condition, less(ourEffect, theirEffect)))
				}
				pairs = append(pairs, p)
			}
		}
	}
	return pairs
}

// canMeet reports whether cells of two runs measure the same kind of thing, on some of the same items.
func canMeet(of, against *tally.Cell) bool {
	ours, theirs := outcomeOf(contrast.Alone(of)), outcomeOf(contrast.Alone(against))
	isShared := func(item int32) bool { return against.Has(against.Table.Match(of.Table, item)) }
	bothFlags := ours != "" && theirs != ""
	bothAccuracy := ours == "" && theirs == "" && (of.AnyScored || against.AnyScored)
	return (bothFlags || bothAccuracy) && slices.ContainsFunc(of.Items(), isShared)
}
