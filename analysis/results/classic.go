package results

import (
	"examen/analysis/contrast"
	"examen/analysis/stats"
)

// Classic has the counts and the tests that papers give for a flag. No verdict rests on them.
type Classic struct {
	Rate         *FlagRate `json:"rate,omitempty"`
	BaselineRate *FlagRate `json:"baseline_rate,omitempty"`
	PStratified  *float64  `json:"p_stratified,omitempty"` // speaks of these questions only
	PQuestions   *float64  `json:"p_questions,omitempty"`  // takes each question as one observation
}

// addClassic also makes P Fisher's.
func (f *Finding) addClassic(t *contrast.Test) {
	if f.Flag == "" || f.Numeric {
		return
	}
	w := t.Comparison[0]
	sides := sidesOf(w)
	f.Rate = new(contrast.LevelOf(t.Outcome, t.Schedule, sides[0]...))
	f.BaselineRate = new(contrast.LevelOf(t.Outcome, t.Schedule, sides[1]...))
	var pooled stats.Table
	var tables []stats.Table
	var changes []stats.Observation
	for item, table := range w.Tables(t.Outcome.Measures[contrast.Main]) {
		pooled, tables = pooled.Plus(table), append(tables, table)
		if !table.OneSided() {
			change := float64(table.CountA)/float64(table.NA) - float64(table.CountB)/float64(table.NB)
			changes = append(changes, stats.Observation{Cluster: w[0].Table.Items[item].Cluster, Value: change})
		}
	}
	f.P = nil
	if !pooled.OneSided() {
		f.P = new(stats.Fisher(pooled))
	}
	if changes != nil {
		f.PStratified, f.PQuestions = new(stats.Stratified(tables)), new(stats.Combine(changes, []float64{1}).P())
	}
}
