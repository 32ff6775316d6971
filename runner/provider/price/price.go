// Package price turns token counts into dollars. A model with no price is
// unknown, never free: only simulated and self-hosted models cost nothing.
package price

import "examen/data/record"

// Price is what one model costs, in US dollars per million tokens.
type Price struct {
	Input, CacheRead, CacheWrite, Output float64

	MinCached int64  // the shortest prefix that the provider caches, in tokens
	Date      string // when the price was collected; a user's file may not say

	batchFactor, batchCacheWrite float64
	longPrompt                   int64
	longFactor                   float64
}

// Cost is the price of some tokens, in dollars.
func (p Price) Cost(usage record.Usage) float64 {
	return (float64(usage.Input)*p.Input + float64(usage.CacheRead)*p.CacheRead +
		float64(usage.CacheWrite)*p.CacheWrite + float64(usage.Output)*p.Output) / 1e6
}

// Batch is the price through the provider's batch API, where examen asks for
// the longer cache lifetime.
func (p Price) Batch() Price {
	p.CacheWrite = p.batchCacheWrite
	return p.times(p.batchFactor)
}

// ForPrompt is the price of a request whose prompt has so many tokens. Some
// models charge more for the whole of a long one.
func (p Price) ForPrompt(tokens int64) Price {
	if p.longPrompt == 0 || tokens <= p.longPrompt {
		return p
	}
	return p.times(p.longFactor)
}

func (p Price) times(factor float64) Price {
	p.Input *= factor
	p.CacheRead *= factor
	p.CacheWrite *= factor
	p.batchCacheWrite *= factor
	p.Output *= factor
	return p
}
