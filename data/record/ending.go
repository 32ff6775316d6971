package record

import (
	"fmt"
	"slices"
	"strings"
)

// Ending says why a trial, or one turn of it, ended. The values are stored: only append.
type Ending uint8

const (
	Finished      Ending = iota // the model had said all that it meant to
	TokenCap                    // one reply ran into max_tokens
	Refused                     // by the model, or by the provider's filter
	MalformedCall               // the provider could not read the model's tool call
	TurnCap
	OutputCap // on the tokens of all turns together
	TimeCap
	OtherLimit  // one of another tool's
	ContextFull // the conversation outgrew the model's context
	Halted      // the provider ended the reply for a reason of its own, which is no act of the model's
	CutOff      // the user's own agent stopped in the middle of its work
)

var endingNames = []string{
	"finished", "token_cap", "refused", "malformed_call", "turn_cap", "output_cap", "time_cap", "other_limit",
	"context_full", "halted", "cut_off",
}

// Voids reports whether what was said before the ending cannot count as an answer.
func (e Ending) Voids() bool { return e == Refused || e == Halted }

func (e Ending) String() string { return endingNames[e] }

// MarshalText gives the name that reports and exports use.
func (e Ending) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (e *Ending) UnmarshalText(text []byte) error { return parseName(e, endingNames, text) }

func parseName[T ~uint8](value *T, names []string, text []byte) error {
	i := slices.Index(names, string(text))
	if i < 0 {
		return fmt.Errorf("%.40q is none of %s", text, strings.Join(names, ", "))
	}
	*value = T(i)
	return nil
}
