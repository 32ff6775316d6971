package wording

import (
	"fmt"
	"time"

	"examen/data/record"
)

const (
	meterHistory = 120 // seconds
	meterAverage = 15
	leastForETA  = 50 // trials
)

// Meter measures a run's throughput from its counts.
type Meter struct {
	first   sample
	earlier float64  // the seconds that the run had had by then
	samples []sample // a second or more apart, and then the latest
}

type sample struct {
	at    time.Time
	ended int
}

// Note takes a reading.
func (m *Meter) Note(run *record.Run, now time.Time) {
	if len(m.samples) == 0 {
		m.first, m.earlier = sample{now, run.Counts.Ended()}, run.Seconds
	} else if run.Status == record.Paused { // a pause says nothing of the pace
		m.first.at = m.first.at.Add(now.Sub(m.samples[len(m.samples)-1].at))
	}
	if n := len(m.samples); n >= 2 && m.samples[n-1].at.Sub(m.samples[n-2].at) < time.Second {
		m.samples = m.samples[:n-1]
	}
	m.samples = append(m.samples[max(0, len(m.samples)-meterHistory):], sample{now, run.Counts.Ended()})
}

func perSecond(from, to sample) float64 {
	return max(0, float64(to.ended-from.ended)/max(0.5, to.at.Sub(from.at).Seconds()))
}

func (m *Meter) current() float64 {
	if len(m.samples) == 0 {
		return 0
	}
	return perSecond(m.samples[max(0, len(m.samples)-meterAverage)], m.samples[len(m.samples)-1])
}

// History is the rate in each whole second, oldest first.
func (m *Meter) History() (rates []float64) {
	for i := 1; i < len(m.samples)-1; i++ {
		rates = append(rates, perSecond(m.samples[i-1], m.samples[i]))
	}
	return rates
}

// Rate is "42/s", or nothing before the first trial.
func (m *Meter) Rate() string {
	switch rate := m.current(); {
	case rate == 0:
		return ""
	case rate < 1:
		return fmt.Sprintf("%.0f/min", 60*rate)
	default:
		return fmt.Sprintf("%.0f/s", rate)
	}
}

// ETA is "ETA 3m20s", or nothing when it cannot be told. It goes by all the time
// that the run has had, since a slow server's trials come in bursts.
func (m *Meter) ETA(run *record.Run, inFlight int) string {
	left := run.Planned - run.Counts.Ended()
	if len(m.samples) == 0 || left <= 0 || run.Status != record.Running || !run.Kind.Asked() {
		return ""
	}
	latest := m.samples[len(m.samples)-1]
	ended, seconds := latest.ended-m.first.ended, latest.at.Sub(m.first.at).Seconds()
	// Earlier sessions speak until this one has enough trials of its own.
	if m.earlier > 0 && m.first.ended > 0 {
		weight := min(m.first.ended, leastForETA)
		ended, seconds = ended+weight, seconds+m.earlier*float64(weight)/float64(m.first.ended)
	}
	if ended < max(1, inFlight) { // most of the work so far has gone into trials that have not ended
		return ""
	}
	eta := time.Duration(seconds*float64(left)/float64(ended)+1) * time.Second
	if run.UntilClear && eta > time.Hour { // the whole dataset, which such a run seldom comes near
		return ""
	}
	return either(run.UntilClear, "ETA at most ", "ETA ") + eta.String()
}
