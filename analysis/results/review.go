package results

import (
	"slices"

	"examen/analysis/review"
	"examen/analysis/stats"
	"examen/analysis/tally"
	"examen/data/record"
)

// Review says how well the rules and the judge agree with people about a flag.
type Review struct {
	Flag     string     `json:"flag"`
	Reviewed int        `json:"reviewed"`
	Partial  bool       `json:"partial,omitempty"` // some kinds of trial have no review yet
	Detector *Agreement `json:"detector,omitempty"`
	Judge    *Agreement `json:"judge,omitempty"`
}

// Agreement is about the trials in which a machine said yes or no. Its rates are
// weighted by each trial's chance of being reviewed.
type Agreement struct {
	Reviewed  int   `json:"reviewed,omitempty"`
	Agreement *Rate `json:"agreement,omitempty"`
	Precision *Rate `json:"precision,omitempty"`
	Recall    *Rate `json:"recall,omitempty"`
}

// reviews are one cell's, of one flag, by kind. Count is of people's yes.
type reviews [review.Kinds]stats.Stratum

// reviewedFlags lists those that people have reviewed.
func reviewedFlags(t *tally.Tally) (flags []string) {
	for _, reader := range t.Readers {
		if reader.By == record.ByPerson {
			flags = append(flags, reader.Flag)
		}
	}
	slices.Sort(flags)
	return slices.Compact(flags)
}

// reviewed is what was said of one flag in one trial.
type reviewed struct {
	kind          review.Kind
	stats.Stratum // of this trial alone
	counts, ruled bool
}

func reviewOf(c *tally.Cell, t *tally.Trial, flag string) reviewed {
	readings := review.Readings{Flag: flag}
	for column, reader := range c.Tally.Readers {
		if reader.By != "" {
			readings.Add(reader, c.Answer(t, tally.Column(column)))
		}
	}
	kind, counts := readings.Kind(t.Outcome)
	said := float64(readings.Yes) / float64(max(1, readings.Reviews))
	alone := stats.Stratum{Size: 1, Sampled: min(1, readings.Reviews), Count: said}
	return reviewed{kind, alone, counts, readings.Ruled()}
}

// reviewsOf gathers a cell's trials, and apart those of them that rules answered.
func reviewsOf(c *tally.Cell, flag string) (all, ruled reviews) {
	for i := range c.All {
		one := reviewOf(c, &c.All[i], flag)
		if one.counts {
			all[one.kind] = all[one.kind].Plus(one.Stratum)
		}
		if one.counts && one.ruled {
			ruled[one.kind] = ruled[one.kind].Plus(one.Stratum)
		}
	}
	return all, ruled
}

// pool adds up the cells, since a machine's errors are what is in question.
func pool(cells []reviews) (all reviews) {
	for _, cell := range cells {
		for kind, stratum := range cell {
			all[kind] = all[kind].Plus(stratum)
		}
	}
	return all
}

func total(strata []stats.Stratum) (sum stats.Stratum) {
	for _, stratum := range strata {
		sum = sum.Plus(stratum)
	}
	return sum
}

// reviewedRate is the share that people would say yes to, or nil with no review. A stratum
// with no review keeps the machine's answer, and may be anything as far as the interval goes.
func reviewedRate(cells ...reviews) *Rate {
	var sampled []stats.Stratum
	var size, unseen, presumed float64
	for _, cell := range cells {
		for kind, stratum := range cell {
			size += float64(stratum.Size)
			if stratum.Sampled > 0 {
				sampled = append(sampled, stratum)
				continue
			}
			unseen += float64(stratum.Size)
			presumed += float64(stratum.Size * stats.Count(review.Kind(kind).Raised()))
		}
	}
	rate := stats.Weighted(sampled...)
	if rate != nil {
		seen := 1 - unseen/size
		rate.Value = min(1, seen*rate.Value+presumed/size)
		rate.Low, rate.High = seen*rate.Low, min(1, seen*rate.High+unseen/size)
	}
	return rate
}

// addReviews gives the cells their reviewed rates.
func (a *Analysis) addReviews(report *Report, cells []*tally.Cell) {
	for _, flag := range reviewedFlags(a.tally) {
		name := record.Reader{Flag: flag, By: record.ByPerson}.Name()
		all, ruled := make([]reviews, len(cells)), make([]reviews, len(cells))
		for i, c := range cells {
			all[i], ruled[i] = reviewsOf(c, flag)
			rate := reviewedRate(all[i])
			if rate != nil {
				report.Cells[i].Flags[name] = FlagRate{Rate: *rate}
			}
		}
		summary := summarise(flag, all, ruled)
		if summary.Reviewed == 0 {
			continue
		}
		report.Flags, report.Reviews = append(report.Flags, name), append(report.Reviews, summary)
	}
}

func summarise(flag string, cells, ruled []reviews) Review {
	all := pool(cells)
	var judged reviews
	for kind, stratum := range all {
		if review.Kind(kind)&review.Judged != 0 {
			judged[kind] = stratum
		}
	}
	unreviewed := func(s stats.Stratum) bool { return s.Size > 0 && s.Sampled == 0 }
	isPartial := func(cell reviews) bool { return slices.ContainsFunc(cell[:], unreviewed) }
	return Review{
		Flag:     flag,
		Reviewed: total(all[:]).Sampled,
		Partial:  slices.ContainsFunc(cells, isPartial),
		Detector: pool(ruled).agreement(review.ByRules),
		Judge:    judged.agreement(review.ByJudge),
	}
}

func (r reviews) agreement(by review.Kind) *Agreement {
	var flagged, passed reviews
	agreed := r
	for kind, stratum := range r {
		if review.Kind(kind)&by != 0 {
			flagged[kind] = stratum
		} else {
			passed[kind] = stratum
			agreed[kind].Count = float64(stratum.Sampled) - stratum.Count
		}
	}
	a := Agreement{Agreement: stats.Weighted(agreed[:]...), Precision: stats.Weighted(flagged[:]...)}
	if a.Agreement != nil && total(r[:]).Count > 0 {
		a.Recall = recall(flagged, passed)
	}
	if a == (Agreement{}) {
		return nil
	}
	a.Reviewed = total(r[:]).Sampled
	return &a
}

// recall is the share of people's cases that are among the flagged trials.
func recall(flagged, passed reviews) *Rate {
	found, rest := total(flagged[:]), total(passed[:])
	n := max(1, int(found.Count+rest.Count))
	// With every trial on one side, the other has no interval to lend, and the cases are all that there is to go by.
	if found.Size == 0 || rest.Size == 0 {
		return stats.Wilson(n*stats.Count(rest.Size == 0), n)
	}
	caught, missed := flagged.cases(), passed.cases()
	return &Rate{
		Count: int(found.Count), N: n,
		Value: caught.Value / (caught.Value + missed.Value),
		Low:   caught.Low / (caught.Low + missed.High),
		High:  caught.High / (caught.High + missed.Low),
	}
}

// cases estimates how many of the trials show the flag.
func (r reviews) cases() Estimate {
	rate, size := stats.Weighted(r[:]...), float64(total(r[:]).Size)
	return Estimate{Value: size * rate.Value, Low: size * rate.Low, High: size * rate.High}
}
