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

// Mean is an estimate before a level of confidence has been chosen.
type Mean struct {
	Value, StdErr float64
	// Clusters is the effective number of clusters, given their weights.
	Clusters float64
	// Grain is how far a typical observation moves Value. It keeps an interval open
	// when a small sample happens to show no variation.
	Grain float64
	// Min and Max bound what the figure can be.
	Min, Max float64

	// shortfall is the share by which StdErr is too small, as the clustered
	// estimate by convention has no correction for the number of clusters.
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
	mean := Mean{Min: -1, Max: 1}
	each := make([]float64, len(weights)) // the weight of one observation
	var mass, most float64
	for s, n := range counts {
		if n > 0 && weights[s] != 0 {
			most = max(most, n)
			means[s] /= n
			each[s] = weights[s] / n
			mean.Value += weights[s] * means[s]
			mean.Grain += weights[s] * each[s]
			mass += math.Abs(weights[s])
		}
	}
	if mass == 0 {
		return mean
	}
	var clusters, variance, concentration, residual, weight float64
	// squares/sizes is the typical size of a value that is not 0: 1, until the data show less.
	squares, sizes := 2.0, 2.0
	for i, o := range observations {
		if each[o.Stratum] != 0 {
			squares, sizes = squares+o.Value*o.Value, sizes+math.Abs(o.Value)
		}
		residual += each[o.Stratum] * (o.Value - means[o.Stratum])
		weight += math.Abs(each[o.Stratum])
		if i+1 == len(observations) || observations[i+1].Cluster != o.Cluster {
			if weight > 0 {
				clusters++
			}
			variance += residual * residual
			concentration += weight * weight
			residual, weight = 0, 0
		}
	}
	if clusters > 1 {
		correction := math.Sqrt(clusters / (clusters - 1))
		if most > clusters { // so some cluster is a group
			mean.shortfall, correction = correction-1, 1
		}
		mean.StdErr = tidy(math.Sqrt(variance) * correction)
	}
	mean.Value, mean.Grain = tidy(mean.Value), tidy(mean.Grain/mass*squares/sizes)
	mean.Clusters = math.Round(mass*mass/concentration*1e3) / 1e3
	return mean
}

// tidy drops the last digits, which depend on the order of summation.
func tidy(x float64) float64 { return math.Round(x*1e13)/1e13 + 0 } // + 0 turns −0 into 0

// Within is the same estimate of a figure that lies between low and high.
func (m Mean) Within(low, high float64) Mean {
	m.Min, m.Max = low, high
	return m
}

// Scaled is what to expect from a sample that is some times as large.
func (m Mean) Scaled(times float64) Mean {
	m.StdErr /= math.Sqrt(times)
	m.Grain /= times
	m.shortfall /= times
	m.Clusters *= times
	return m
}

// Level says how sure an interval must be.
type Level struct {
	Alpha float64
	// Anytime widens the interval so that it holds however often one looks.
	Anytime bool
}

// Shared is the level at which n intervals hold together.
func (l Level) Shared(n int) Level {
	l.Alpha /= float64(max(1, n))
	return l
}

// Tail is the p-value that an ordinary test must reach to pass at this level.
func (l Level) Tail(clusters float64) float64 {
	if !l.Anytime {
		return l.Alpha
	}
	// Robbins's normal-mixture boundary, tightest at a few hundred clusters.
	const prior = 30
	boundary := math.Sqrt((1 + prior/clusters) * math.Log((1+clusters/prior)/(l.Alpha*l.Alpha)))
	return max(1e-12, 2*distuv.UnitNormal.Survival(boundary))
}

// Critical is how many standard errors an interval reaches to either side.
func (l Level) Critical(clusters float64) float64 {
	tail := l.Tail(clusters) / 2
	if clusters < 50 {
		return -student(clusters).Quantile(tail)
	}
	// Fisher's expansion of Student's quantile, which is a hundred times as quick.
	z, df := -Z(tail), clusters-1
	zz := z * z
	return z * (1 + ((zz+1)/4+((5*zz+16)*zz+3)/96/df+(((3*zz+19)*zz+17)*zz-15)/384/df/df)/df)
}

func student(clusters float64) distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: max(1, clusters-1)}
}

// At is the estimate with its interval at a level.
func (m Mean) At(level Level) *Estimate {
	estimate := &Estimate{Value: m.Value, StdErr: m.StdErr, Low: m.Min, High: m.Max}
	if m.Clusters > 1 {
		t := level.Critical(m.Clusters)
		half := t * max(m.StdErr*(1+m.shortfall), t*m.Grain)
		estimate.Low, estimate.High = max(m.Min, m.Value-half), min(m.Max, m.Value+half)
	}
	return estimate
}

// P tests that the figure is 0. It is the Alpha at which the interval touches 0.
func (m Mean) P() float64 {
	if m.Clusters <= 1 || m.Value == 0 {
		return 1
	}
	size := math.Abs(m.Value)
	t := min(size/m.StdErr/(1+m.shortfall), math.Sqrt(size/m.Grain))
	return 2 * student(m.Clusters).CDF(-t)
}
