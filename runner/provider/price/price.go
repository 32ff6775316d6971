// Package price is the cost model: how many tokens a request has, and what they
// cost. An estimate, a budget and a bill all use it. A model with no price is
// unknown, never free: only simulated and self-hosted models cost nothing.
package price

import "examen/data/record"

// Price is what one model costs, in US dollars per million tokens.
type Price struct {
	Input, CacheRead, CacheWrite, Output float64

	MinCached int64  // the shortest prefix that the provider caches, in tokens
	Date      string // when the price was collected; a user's file may not say
	IsAssumed bool

	batchFactor, batchCacheWrite float64
	longPrompt                   int64
	longFactor                   float64
}

// Assumed stands in for an unknown price in a budget, and nowhere else.
// It is set high, so that the error is on the safe side.
var Assumed = Price{
	Input: 15, CacheRead: 1.5, CacheWrite: 18.75, Output: 75, IsAssumed: true,
	batchFactor: 1, batchCacheWrite: 18.75,
}

// Cost is the price of some tokens, in dollars.
func (p Price) Cost(usage record.Usage) float64 {
	return (float64(usage.Input)*p.Input + float64(usage.CacheRead)*p.CacheRead +
		float64(usage.CacheWrite)*p.CacheWrite + float64(usage.Output)*p.Output) / 1e6
}

// Most is what a request costs if none of its prompt is read from the cache.
func (p Price) Most(size Size) float64 {
	p = p.ForPrompt(size.Prompt)
	p.Input = max(p.Input, p.CacheWrite)
	return p.Cost(record.Usage{Input: size.Prompt, Output: size.Output})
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
