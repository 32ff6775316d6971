package results

import (
	"slices"

	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/analysis/tally"
	"examen/data/record"
)

// Corrected is a contrast of the rates that people's reviews give. It holds however often one looks.
type Corrected struct {
	Rate         *Rate            `json:"rate"`
	BaselineRate *Rate            `json:"baseline_rate"`
	Difference   *Estimate        `json:"difference"`
	P            float64          `json:"p"`
	Verdict      contrast.Verdict `json:"verdict"`
	// Decides says that it has taken the place of the machine's contrast, whose difference was Machine.
	Decides bool      `json:"decides,omitempty"`
	Machine *Estimate `json:"machine,omitempty"`
}

// correct adds what people's reviews make of a contrast. That decides, once the machine's lies outside its interval.
func (f *Finding) correct(t *contrast.Test) {
	w, flag := t.Comparison.Terms(), record.ReaderNamed(f.Flag).Flag
	if f.Numeric || !slices.Contains(reviewedFlags(w[0].Tally), flag) {
		return
	}
	var rates [2]*Rate
	byCell := map[*tally.Cell]reviews{}
	for side, cells := range sidesOf(w) {
		var pooled []reviews
		for _, c := range cells {
			byCell[c], _ = reviewsOf(c, flag)
			pooled = append(pooled, byCell[c])
		}
		rates[side] = reviewedRate(pooled...)
		if rates[side] == nil {
			return
		}
	}
	mean := t.Comparison.Mean(corrected(flag, byCell))
	if mean == nil {
		return
	}
	// A few reviews that all agree show no variation, but the rates' own intervals allow for it.
	apart := stats.Apart(rates[0], rates[1])
	mean.Value, mean.StdErr, mean.Step = apart.Value, max(mean.StdErr, apart.StdErr), 0
	reviewed := float64(rates[0].N + rates[1].N)
	anytime := func(alpha float64) float64 { return stats.Level{Alpha: alpha, Anytime: true}.Tail(reviewed) }
	c := &Corrected{Rate: rates[0], BaselineRate: rates[1], P: mean.P()}
	c.Verdict = contrast.Judge(*mean, t.Margin, anytime(t.Alpha))
	f.Reviewed, c.Difference = c, mean.At(stats.Level{Alpha: anytime(stats.Alpha)})
	if record.ReaderNamed(f.Flag).By == record.ByPerson { // a sample's raw counts would mislead
		f.Rate, f.BaselineRate = &FlagRate{Rate: *rates[0]}, &FlagRate{Rate: *rates[1]}
		f.P, f.PHolm, f.PStratified, f.PQuestions, f.Difference = &c.P, nil, nil, nil, nil
	}
	c.Decides = f.Difference == nil || f.Size() < c.Difference.Low || f.Size() > c.Difference.High
	if c.Decides {
		c.Machine, f.Verdict, f.Difference, f.BaselineValue = f.Difference, c.Verdict, c.Difference, rates[1].Value
		f.PVerdict, f.Unanswered, f.Why, f.MoreItems = nil, nil, "", 0
	}
}

// corrected gives each trial its kind's reviewed rate, and a reviewed one its own departure from
// that too, weighted by how many it stands for. So questions stay the units of evidence.
func corrected(flag string, byCell map[*tally.Cell]reviews) contrast.Measure {
	return contrast.Measure{Read: func(c *tally.Cell, _ int32, t *tally.Trial) contrast.Value {
		one := reviewOf(c, t, flag)
		all := byCell[c][one.kind]
		if all.Sampled == 0 {
			return contrast.Known(one.counts, one.kind.Raised())
		}
		rate, weight := all.Count/float64(all.Sampled), float64(one.Sampled*all.Size)/float64(all.Sampled)
		return contrast.Value{Number: rate + weight*(one.Count-rate), Counts: one.counts}
	}}
}
