package contrast

import (
	"math"

	"examen/analysis/stats"
	"examen/analysis/tally"
)

// With fewer questions than this, their repeats are the units of evidence.
const fewQuestions = 8

// Sample is a comparison's figures in one way of counting, as shares of Scale.
type Sample struct {
	Means    []*stats.Mean // by figure; nil where nothing was measured
	Baseline float64       // the main figure's second side
	Scale    float64
	// Items enter the main figure, in so many Questions or groups.
	Items, Questions int
	Unpaired         int // of the items
	ByRepeats        bool
	Moved            []Moved // by measure
	missing          float64
}

// Moved counts the items that fell and that rose.
type Moved struct{ Fell, Rose int }

// Sample takes every trial, as shown.
func (c Comparison) Sample(outcome Outcome) *Sample {
	r := newReader(c, &outcome, nil, pastAll)
	return r.sample(r.surveyed(), AsShown)
}

// Mean is a rate's change, or nil.
func (c Comparison) Mean(m Measure) *stats.Mean { return c.Sample(Simple(m, Rate)).Means[Main] }

// Estimate is the main figure with an ordinary 95% interval, or nil.
func (c Comparison) Estimate(outcome Outcome) *stats.Estimate {
	s := c.Sample(outcome)
	return s.Means[Main].At(stats.Ordinary).Times(s.Scale)
}

// surveyed lists the items, once their numbers are known to lie within the reader's bounds.
func (r *reader) surveyed() []int32 {
	items := r.terms.Items()
	if r.outcome.Range == nil {
		for _, item := range items {
			r.survey(item)
		}
	}
	return items
}

// A block's observations are all changes between the sides, or all one term's own values.
type block struct {
	strata
	numbers []int32 // of its strata, among those of all blocks
	items   float64
}

// blocks are one measure's: the questions that all terms have, and by term, the rest.
type blocks struct {
	paired        block
	shared, apart []block // shared stands in for paired when repeats are the units
	sharedItems   float64
}

// sampler gathers a Sample.
type sampler struct {
	*reader
	Sample
	counting     Counting
	measures     []blocks
	observations []stats.Observation
	baselines    []stats.Round // by stratum
}

func (r *reader) sample(items []int32, counting Counting) *Sample {
	s := r.gather(items, counting, false)
	// Repeats cannot tell the sides from their questions, unless the sides have the same ones.
	if s.Questions < fewQuestions && r.repeated && s.Unpaired < s.Items {
		s = r.gather(items, counting, true)
	}
	r.terms[0].Table.Return(s.observations)
	for _, figure := range r.outcome.Figures {
		s.Means = append(s.Means, s.mean(figure))
	}
	s.missing /= max(1, s.measures[Main].sharedItems)
	return new(s.Sample)
}

func (r *reader) gather(items []int32, counting Counting, byRepeats bool) *sampler {
	table, measures := r.terms[0].Table, len(r.outcome.Measures)
	s := &sampler{reader: r, counting: counting, observations: table.Scratch(measures * len(items))}
	s.Sample = Sample{Scale: r.scale(), ByRepeats: byRepeats, Moved: make([]Moved, measures)}
	for range measures {
		s.measures = append(s.measures, blocks{shared: make([]block, len(r.terms)), apart: make([]block, len(r.terms))})
	}
	var paired, apart questionCount
	unpaired := !r.terms.AcrossRuns() && !byRepeats
	for _, item := range items {
		cluster, before := table.Items[item].Cluster, len(s.observations)
		if s.addPaired(Main, item) {
			paired.add(cluster, len(s.observations) > before)
		} else if unpaired && s.addApart(Main, item) {
			apart.add(cluster, len(s.observations) > before)
		}
		for m := Main + 1; m < measures; m++ {
			if !s.addPaired(m, item) && unpaired {
				s.addApart(m, item)
			}
		}
	}
	s.Items, s.Questions = paired.items, paired.questions
	if s.measures[Main].apartItems() > 0 {
		s.Items, s.Questions, s.Unpaired = s.Items+apart.items, s.Questions+apart.questions, apart.items
	}
	return s
}

// questionCount counts the questions that were asked, and the items that entered a figure.
type questionCount struct {
	items, questions int
	last             int32
}

func (c *questionCount) add(cluster int32, entered bool) {
	c.items += stats.Count(entered)
	c.questions += stats.Count(c.questions == 0 || cluster != c.last)
	c.last = cluster
}

// addPaired reports whether every term was asked the item.
func (s *sampler) addPaired(m int, item int32) bool {
	measure, b, it := &s.outcome.Measures[m], &s.measures[m], &s.terms[0].Table.Items[item]
	c := s.paired(measure, item, s.counting)
	stratum, counts := measure.place(it, c.Orders)
	if !counts {
		return c.Asked != 0
	}
	b.sharedItems++
	s.Moved[m].Fell += stats.Count(c.value < -1e-9)
	s.Moved[m].Rose += stats.Count(c.value > 1e-9)
	if m == Main {
		s.missing += c.missing
	}
	if !s.ByRepeats {
		s.observe(&b.paired, stratum, it.Cluster, c.value, c.baseline)
		return true
	}
	for i, term := range s.terms {
		s.addRepeats(&b.shared[i], term, measure, item, c.Counted)
	}
	return true
}

// addApart takes an item that only some terms have, and reports whether any has.
func (s *sampler) addApart(m int, item int32) (asked bool) {
	measure, it := &s.outcome.Measures[m], &s.terms[0].Table.Items[item]
	counting := s.counting
	if counting == AsUnchanged {
		counting = AsShown // with nothing to pair it with, a trial with no answer is left out
	}
	for i, term := range s.terms {
		b, c := &s.measures[m].apart[i], s.sum(Weights{{term.Cell, 1}}, measure, item, counting)
		asked = asked || c.Asked != 0
		stratum, counts := measure.place(it, c.Orders)
		if counts {
			s.observe(b, stratum, it.Cluster, c.value, c.value)
			b.items++
		}
	}
	return asked
}

// addRepeats makes each trial a unit of its own, and weighs the questions and their orders equally.
func (s *sampler) addRepeats(b *block, term Term, m *Measure, item int32, orders uint32) {
	s.each(term, m, item, func(t *tally.Trial, v Value) {
		x, counts := s.number(v, s.counting)
		if counts && orders>>t.Rotation&1 == 1 {
			ownCluster := int32(len(s.observations))
			s.observe(b, Stratum{Class: item, Rotation: t.Rotation}, ownCluster, x/s.Scale, x/s.Scale)
		}
	})
}

func (s *sampler) observe(b *block, stratum Stratum, cluster int32, value, baseline float64) {
	own := b.add(stratum)
	if int(own) == len(b.numbers) {
		b.numbers, s.baselines = append(b.numbers, int32(len(s.baselines))), append(s.baselines, stats.Round{})
	}
	number := b.numbers[own]
	s.baselines[number].Add(stats.Round{Sum: baseline, Weight: 1})
	s.observations = append(s.observations, stats.Observation{Cluster: cluster, Stratum: number, Value: value})
}

// apartItems is how many pairs the unpaired items are worth: the harmonic mean of the terms' counts.
func (b *blocks) apartItems() float64 {
	var inverse float64
	for _, own := range b.apart {
		inverse += 1 / own.items
	}
	return float64(len(b.apart)) / inverse
}

func (s *sampler) mean(figure Figure) *stats.Mean {
	weights, baseline := make([]float64, len(s.baselines)), 0.0
	weigh := func(b *block, weight, ofBaseline float64) {
		for i, own := range b.weights() {
			number := b.numbers[i]
			weights[number] = weight * own
			baseline += ofBaseline * own * s.baselines[number].Mean()
		}
	}
	for m := range s.measures {
		b, weight := &s.measures[m], figure.Weights[m]
		items := b.sharedItems + b.apartItems()
		if weight == 0 {
			continue
		}
		if items == 0 {
			return nil
		}
		shared, apart := weight*b.sharedItems/items, weight*b.apartItems()/items
		weigh(&b.paired, shared, shared)
		for i, term := range s.terms {
			weigh(&b.shared[i], shared*term.Weight, shared*max(0, -term.Weight))
			weigh(&b.apart[i], apart*term.Weight, apart*max(0, -term.Weight))
		}
	}
	mean := stats.Combine(s.observations, weights).Within(-s.reach(figure), s.reach(figure))
	if s.ByRepeats || s.Unpaired > 0 {
		mean.Units = max(1, mean.Units*s.freedom(weights))
	}
	if len(s.Means) == Main {
		s.Baseline = stats.Tidy(baseline)
	} else if s.Means[Main] != nil && figure.isBlend() {
		// Its parts largely cancel, so one question moves it about as it moves the main figure.
		mean.Grain, mean.Units = s.Means[Main].Grain, s.Means[Main].Units
	}
	return mean
}

// freedom is the share of the observations that is left once the strata's means have each taken one.
func (s *sampler) freedom(weights []float64) float64 {
	var observations, means float64
	for stratum, sums := range s.baselines {
		if weights[stratum] != 0 {
			observations += sums.Weight
			means += float64(stats.Count(sums.Weight > 1))
		}
	}
	return 1 - means/max(1, observations)
}

// reach is the furthest that a figure can lie from 0.
func (r *reader) reach(figure Figure) float64 {
	var weights float64
	for _, weight := range figure.Weights {
		weights += math.Abs(weight)
	}
	if r.outcome.Range == nil {
		return math.MaxFloat32
	}
	return weights * r.swing()
}

// swing is the most that one question can change by.
func (r *reader) swing() float64 {
	var rising, falling float64
	for _, term := range r.terms {
		rising, falling = rising+max(0, term.Weight), falling+max(0, -term.Weight)
	}
	return max(rising, falling) * max(0, r.high-r.low) / r.scale()
}
