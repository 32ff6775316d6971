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

// Agreement's rates are weighted by each trial's chance of being reviewed.
type Agreement struct {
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

// reviewOf gives a trial's kind, and people's answer if it has one.
func reviewOf(c *tally.Cell, t *tally.Trial, flag string) (kind review.Kind, one stats.Stratum, counts bool) {
	readings := review.Readings{Flag: flag}
	for column, reader := range c.Tally.Readers {
		if reader.By != "" {
			readings.Add(reader, c.Answer(t, tally.Column(column)))
		}
	}
	kind, counts = readings.Kind(t.Outcome)
	said := float64(readings.Yes) / float64(max(1, readings.Reviews))
	return kind, stats.Stratum{Size: 1, Sampled: min(1, readings.Reviews), Count: said}, counts
}

func reviewsOf(c *tally.Cell, flag string) (r reviews) {
	for i := range c.All {
		kind, one, counts := reviewOf(c, &c.All[i], flag)
		if counts {
			r[kind] = r[kind].Plus(one)
		}
	}
	return r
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
		var all []reviews
		for i, c := range cells {
			all = append(all, reviewsOf(c, flag))
			rate := reviewedRate(all[i])
			if rate != nil {
				report.Cells[i].Flags[name] = FlagRate{Rate: *rate}
			}
		}
		summary := summarise(flag, all)
		if summary.Reviewed == 0 {
			continue
		}
		report.Flags, report.Reviews = append(report.Flags, name), append(report.Reviews, summary)
	}
}

// summarise pools the cells, since a machine's errors are what is in question.
func summarise(flag string, cells []reviews) Review {
	var all, judged reviews
	summary := Review{Flag: flag}
	for _, cell := range cells {
		for kind, stratum := range cell {
			all[kind] = all[kind].Plus(stratum)
			summary.Partial = summary.Partial || stratum.Size > 0 && stratum.Sampled == 0
			if review.Kind(kind)&review.Judged != 0 {
				judged[kind] = all[kind]
			}
		}
	}
	summary.Reviewed, summary.Judge = total(all[:]).Sampled, judged.agreement(review.ByJudge)
	if flag == record.Akrasia || total(judged[:]).Size == 0 {
		summary.Detector = all.agreement(review.ByRules)
	}
	return summary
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
		caught, missed := flagged.cases(), passed.cases()
		a.Recall = &Rate{
			Count: int(total(flagged[:]).Count), N: max(1, int(total(r[:]).Count)),
			Value: caught.Value / (caught.Value + missed.Value),
			Low:   caught.Low / (caught.Low + missed.High),
			High:  caught.High / (caught.High + missed.Low),
		}
	}
	if a == (Agreement{}) {
		return nil
	}
	return &a
}

// cases estimates how many of the trials show the flag.
func (r reviews) cases() Estimate {
	rate, size := stats.Weighted(r[:]...), float64(total(r[:]).Size)
	if rate == nil {
		return Estimate{}
	}
	return Estimate{Value: size * rate.Value, Low: size * rate.Low, High: size * rate.High}
}
