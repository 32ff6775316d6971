// Package stats holds the estimators and tests behind examen's figures. It knows
// nothing of trials. No interval that it returns has zero width, and no result
// is NaN or infinite.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Alpha is the error rate of every interval that examen shows.
const Alpha = 0.05

// Rate is a share of trials, with its 95% interval.
type Rate struct {
	Count int     `json:"count"`
	N     int     `json:"n"`
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Wilson is count in n with the Wilson score interval, or nil when n is 0.
func Wilson(count, n int) *Rate {
	if n == 0 {
		return nil
	}
	return wilson(count, n, float64(n))
}

func wilson(count, n int, size float64) *Rate {
	z := Z(1 - Alpha/2)
	share, pull := float64(count)/float64(n), z*z/size
	centre := (share + pull/2) / (1 + pull)
	half := z * math.Sqrt((share*(1-share)+pull/4)/size) / (1 + pull)
	rate := &Rate{Count: count, N: n, Value: share, Low: centre - half, High: centre + half}
	if count == 0 {
		rate.Low = 0
	}
	if count == n {
		rate.High = 1
	}
	return rate
}

// Z is the standard normal quantile.
func Z(p float64) float64 { return distuv.UnitNormal.Quantile(p) }
