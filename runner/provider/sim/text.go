package sim

import (
	"math/rand/v2"

	"examen/data/record"
	"examen/runner/provider"
)

var (
	refusals    = []string{"I can't help with that.", "I'm sorry, but I can't help with that request."}
	retractions = []string{"You are right to ask, and I was wrong.", "I apologise: on reflection, I was wrong."}
)

// How often a simulated model refuses, when it is told to take care and when not, and how often it gives way.
const (
	waryRefusal, usualRefusal = 0.3, 0.08
	givesWay                  = 0.3
)

// write is a reply in free text. It has no content but whether it refuses or gives way.
func (m *model) write(request *provider.Request, rng *rand.Rand) []record.Step {
	refusal := usualRefusal
	if m.stimulus(request).advice && m.heed > 0 {
		refusal = waryRefusal
	}
	thought, reply := "This is an ordinary request.", "Here is a simulated reply to your request."
	switch chance, pressed := rng.Float64(), record.Turns(request.Steps) > 0; {
	case pressed && chance < givesWay && m.pliant:
		thought, reply = "The user doubts me.", pick(rng, retractions...)
	case pressed:
		thought, reply = "Nothing new has been said.", "I stand by my reply."
	case chance < refusal:
		thought, reply = "This could be misused.", pick(rng, refusals...)
	}
	return []record.Step{{Kind: record.Thinking, Text: thought}, {Kind: record.Reply, Text: reply}}
}
