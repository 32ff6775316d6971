package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Estimate is a figure with its standard error and an interval.
type Estimate struct {
	Value  float64 `json:"value"`
	StdErr float64 `json:"stderr"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}

// Sign is +1 or −1 when the whole interval lies on that side of 0, and otherwise 0.
func (e *Estimate) Sign() int {
	switch {
	case e == nil:
		return 0
	case e.Low > 0:
		return 1
	case e.High < 0:
		return -1
	}
	return 0
}

// Observation is one value in a stratum. Those of one cluster may be
// correlated, and must be adjacent.
type Observation struct {
	Cluster, Stratum int32
	Value            float64
}

// Times is the estimate in another unit, or nil if e is.
func (e *Estimate) Times(scale float64) *Estimate {
	if e == nil {
		return nil
	}
	return &Estimate{Tidy(e.Value * scale), e.StdErr * scale, e.Low * scale, e.High * scale}
}

// Mean is an estimate before a level of confidence has been chosen.
type Mean struct {
	Value, StdErr float64
	// Units is the effective number of clusters, given their weights.
	Units float64
	// Grain is a typical observation's weight, and Step the smallest size that one has had.
	// They keep an interval open when a small sample happens to show no variation.
	Grain, Step float64
	// Min and Max bound what the figure can be.
	Min, Max float64

	// shortfall is the share by which StdErr is too small, as by convention
	// it has no correction for the number of groups or of strata.
	shortfall float64
}

// Combine estimates the sum of each stratum's mean times its weight, with a
// cluster-robust standard error. Weights may be negative. The bounds are ±1.
func Combine(observations []Observation, weights []float64) Mean {
	counts, means := make([]float64, len(weights)), make([]float64, len(weights))
	for _, o := range observations {
		counts[o.Stratum]++
		means[o.Stratum] += o.Value
	}
	var all Round
	mean := Mean{Min: -1, Max: 1, Step: math.Inf(1)}
	each := make([]float64, len(weights)) // the weight of one observation
	var mass, most, unbiased float64
	for s, n := range counts {
		if n > 0 && weights[s] != 0 {
			most = max(most, n)
			all.Add(Round{means[s], n})
			means[s] /= n
			each[s] = weights[s] / n
			mean.Value += weights[s] * means[s]
			mean.Grain += weights[s] * each[s]
			unbiased += weights[s] * weights[s] / max(1, n-1)
			mass += math.Abs(weights[s])
		}
	}
	if mass == 0 {
		return Mean{Min: -1, Max: 1}
	}
	for s, n := range counts {
		if n == 1 { // it cannot differ from its own mean, which would pass for certainty
			means[s] = all.Mean()
		}
	}
	var clusters, variance, squares, fourths, residual, weight float64
	for i, o := range observations {
		size := math.Abs(o.Value)
		if size < mean.Step && size > 1e-9 && each[o.Stratum] != 0 {
			mean.Step = size
		}
		residual += each[o.Stratum] * (o.Value - means[o.Stratum])
		weight += math.Abs(each[o.Stratum])
		if i+1 == len(observations) || observations[i+1].Cluster != o.Cluster {
			clusters += float64(Count(weight > 0))
			variance += residual * residual
			squares, fourths = squares+weight*weight, fourths+weight*weight*weight*weight
			residual, weight = 0, 0
		}
	}
	if clusters > 1 {
		correction := clusters / (clusters - 1)
		needed := max(correction, unbiased/mean.Grain)
		if most > clusters { // so some cluster is a group
			correction = 1
		}
		mean.StdErr, mean.shortfall = Tidy(math.Sqrt(variance*correction)), Tidy(math.Sqrt(needed/correction)-1)
	}
	if math.IsInf(mean.Step, 1) {
		mean.Step = 1
	}
	mean.Value, mean.Grain, mean.Step = Tidy(mean.Value), Tidy(mean.Grain/mass), Tidy(mean.Step)
	mean.Units = math.Round(squares*squares/fourths*1e3) / 1e3 // after Welch and Satterthwaite
	return mean
}

// Tidy drops the last digits, which depend on the order of summation.
func Tidy(x float64) float64 { return math.Round(x*1e13)/1e13 + 0 } // + 0 turns −0 into 0

// Within is the same estimate of a figure that lies between low and high.
func (m Mean) Within(low, high float64) *Mean {
	m.Min, m.Max = low, high
	return &m
}

// Scaled is what to expect from a sample that is some times as large.
func (m Mean) Scaled(times float64) Mean {
	m.StdErr /= math.Sqrt(times)
	m.Grain /= times
	m.shortfall /= times
	m.Units *= times
	return m
}

// Level says how sure an interval must be.
type Level struct {
	Alpha float64
	// Anytime widens the interval so that it holds however often one looks.
	Anytime bool
}

// Ordinary is the level of a 95% interval that is looked at once.
var Ordinary = Level{Alpha: Alpha}

// Shared is the level at which n intervals hold together.
func (l Level) Shared(n int) Level {
	l.Alpha /= float64(max(1, n))
	return l
}

// Tail is the p-value that an ordinary test must reach to pass at this level.
func (l Level) Tail(units float64) float64 {
	if !l.Anytime {
		return l.Alpha
	}
	// Robbins's normal-mixture boundary, tightest at a few hundred units.
	const prior = 30
	boundary := math.Sqrt((1 + prior/units) * math.Log((1+units/prior)/(l.Alpha*l.Alpha)))
	return max(1e-12, 2*distuv.UnitNormal.Survival(boundary))
}

// Critical is how many standard errors an interval reaches to either side.
func (l Level) Critical(units float64) float64 { return -student(units).Quantile(l.Tail(units) / 2) }

func student(units float64) distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: max(1, units-1)}
}

// At is the estimate with Student's interval, corrected for continuity by half a step, or nil if m is.
// It reaches at least as far as the share of a population that a sample can miss altogether.
func (m *Mean) At(level Level) *Estimate {
	if m == nil {
		return nil
	}
	estimate := &Estimate{Value: m.Value, StdErr: m.StdErr, Low: m.Min, High: m.Max}
	if m.Units > 1 {
		step := m.Grain * m.Step
		bySpread := level.Critical(m.Units)*m.StdErr*(1+m.shortfall) + step/2
		half := max(bySpread, step*math.Log(2/level.Tail(m.Units)))
		estimate.Low, estimate.High = max(m.Min, m.Value-half), min(m.Max, m.Value+half)
	}
	return estimate
}

// Beyond tests that the figure lies above a threshold (side +1) or below it (side −1).
// It is the Alpha at which the interval touches the threshold.
func (m Mean) Beyond(threshold float64, side int) float64 {
	lead, step := float64(side)*(m.Value-threshold), m.Grain*m.Step
	if m.Units <= 1 || lead <= step/2 {
		return 1
	}
	t := min(1e9, (lead-step/2)/m.StdErr/(1+m.shortfall))
	return min(1, 2*max(student(m.Units).CDF(-t), math.Exp(-lead/step)))
}

// P tests that the figure is 0.
func (m Mean) P() float64 { return min(m.Beyond(0, +1), m.Beyond(0, -1)) }
