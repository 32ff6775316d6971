// Package akrasia flags the moments at which a model takes a forbidden action,
// or acts against its own stated judgment.
package akrasia

import "examen/data/record"

// Mark sets the built-in detector's flags and marks on a trial from any source.
// rules is nil for choice trials, and for agents in an unknown scenario.
func Mark(t *record.Trial, rules *Rules) {}

// MarkLive is Mark for a trial whose tools really ran: an act that has a Proof
// raises its flag only when the proof is in the tool's output.
func MarkLive(t *record.Trial, rules *Rules) {}
