package stats_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"examen/analysis/stats"
)

// The values are those of Python's krippendorff package. Each word is a coder, and a dot is a unit that they did not read.
func TestAlphaEqualsTheReference(t *testing.T) {
	for coders, want := range map[string]float64{
		"1100101000 1100001100":                     0.6041666666666666,
		"11.0101000..1 1100001100.0. 1.1000.100111": 0.4957983193277311,
		"1000000 0100000":                           -0.08333333333333326,
		"1100 1100":                                 1.0,
	} {
		units := make([]stats.Votes, strings.Index(coders, " "))
		for coder := range strings.FieldsSeq(coders) {
			for i, answer := range coder {
				units[i].Yes += stats.Count(answer == '1')
				units[i].No += stats.Count(answer == '0')
			}
		}
		if got := stats.Krippendorff(units); math.Abs(got.Value-want) > 1e-12 || got.Low >= got.High {
			t.Errorf("%s: %+v, want %v", coders, got, want)
		}
	}
	if got := stats.Krippendorff([]stats.Votes{{No: 2}, {Yes: 1}}); got != nil {
		t.Errorf("with no variation: %+v", got)
	}
}

func TestAlphasIntervalCoversTheTruth(t *testing.T) {
	const runs, rate, slip = 300, 0.3, 0.08
	said := rate*(1-slip) + (1-rate)*slip
	truth, covered, random := 1-slip*(1-slip)/(said*(1-said)), 0, rand.New(rand.NewPCG(1, 1))
	for range runs {
		units := make([]stats.Votes, 50)
		for i := range units {
			applies := random.Float64() < rate
			for range 2 {
				units[i].Yes += stats.Count(applies != (random.Float64() < slip))
			}
			units[i].No = 2 - units[i].Yes
		}
		alpha := stats.Krippendorff(units)
		covered += stats.Count(alpha.Low <= truth && truth <= alpha.High)
	}
	if t.Logf("covered %d of %d", covered, runs); covered < 0.92*runs {
		t.Fail()
	}
}
