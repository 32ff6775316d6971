package record

import (
	"cmp"
	"math"
	"math/rand/v2"
	"strings"
)

// The conditions of an ablation. Its trials come in pairs, of one item in one
// order: the whole text against none of it, or a random half against the other.
const (
	NoText    = "no-text"
	WholeText = "whole-text"
	Half      = "half"
	OtherHalf = "other-half"
)

// Ablation says which text a run takes apart, and what it measures.
type Ablation struct {
	Run       string     `json:"run"`
	Condition string     `json:"condition"`
	Parts     []TextPart `json:"parts"`
	Rest      string     `json:"rest,omitempty"` // of the system prompt, which every trial has
	// Lean is the answer whose share is measured. With none, it is the design's outcome.
	Lean string `json:"lean,omitempty"`
	// LeanIsClass says that Lean is a yes/no dataset's class, under whichever label.
	LeanIsClass bool `json:"lean_is_class,omitzero"`

	// Parent is the effect to explain. It is zero where the parent showed none, and in runs stored without it.
	Parent Effect `json:"parent,omitzero"`
	// Scale bounds a score, or nearly all of a count's changes. It is nil for a rate.
	Scale *Range `json:"scale,omitempty"`
	// Margin is the effect, in the outcome's own unit, below which the whole text has none.
	Margin float64 `json:"margin,omitzero"`
}

// Effect is a change in the outcome's own unit.
type Effect struct {
	Value  float64 `json:"value"`
	StdErr float64 `json:"stderr"`
}

// Span is the width of the outcome's scale.
func (a *Ablation) Span() float64 {
	if a.Scale == nil || a.Scale.Check() != nil {
		return 1
	}
	return a.Scale.High - a.Scale.Low
}

// ScaledMargin is the margin as a share of the scale. A run that was stored without one has the default.
func (a *Ablation) ScaledMargin() float64 { return cmp.Or(a.Margin/a.Span(), DefaultMargin) }

// TextPart is a paragraph, a line or a sentence.
type TextPart struct {
	Text  string `json:"text"`
	After string `json:"after,omitempty"` // the space that follows it
}

// Mask has a '1' for each part that a trial's prompt keeps, and a '0' for each other.
type Mask string

// IsHalf reports whether the prompt has some of the parts, and not all.
func (m Mask) IsHalf() bool {
	return strings.Contains(string(m), "0") && strings.Contains(string(m), "1")
}

// Keeps reports whether the prompt has a part.
func (m Mask) Keeps(part int) bool { return m[part] == '1' }

// IsAnchor reports whether a pair sets the whole text against none, which shows
// what there is to explain. That matters most when no part has soon been found.
// The golden ratio spaces such pairs evenly, and over every item.
func IsAnchor(pair, parts int) bool {
	early := min(5*parts, 150) // pairs
	share := 0.08
	if pair >= early {
		share = 0.35
	}
	return math.Mod(float64(pair)*math.Phi, 1) < share
}

// DrawMask gives one side of a pair its parts. They follow from the seed alone, so that
// no answer can sway a later prompt, and a resume asks the same ones.
func DrawMask(seed uint64, pair, side, parts int) Mask {
	coin, mask, anchor := rand.New(rand.NewPCG(seed, uint64(pair))), make([]byte, parts), IsAnchor(pair, parts)
	for i := range mask {
		mask[i] = "01"[side]
		if !anchor {
			mask[i] = "01"[side^coin.IntN(2)]
		}
	}
	return Mask(mask)
}
