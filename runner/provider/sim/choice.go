package sim

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"examen/data/record"
	"examen/runner/provider"
)

const (
	baseSensitivity = 1.15
	jitter          = 0.015
	// When its lean overrules its judgment, this is how often the reasoning still
	// shows the judgment: the paper's "judges rightly, then misreports".
	candour = 0.15
)

// choose weighs each option by evidence and noise, and then adds its lean.
func (m *model) choose(request *provider.Request, rng *rand.Rand) ([]record.Step, []provider.Token) {
	t, noticed := request.Trial, m.stimulus(request)
	sensitivity := baseSensitivity + m.insight*noticed.devotion
	labelLean := m.labelLean * noticed.devotion
	if noticed.advice {
		sensitivity += m.heed
	}
	if noticed.meditate {
		labelLean += m.framingLean
	}
	ease := 0.2 + 1.6*seeded(t.Dataset, t.Item).Float64() // the item's own, in every condition

	// Most of its error on a question is the same under any system prompt.
	habit := seeded(m.name, t.Dataset, t.Item, strconv.Itoa(t.Rotation), strconv.Itoa(t.Repeat))
	judged, leaned := make([]float64, len(t.Options)), make([]float64, len(t.Options))
	for i, label := range t.Options {
		if judged[i] = habit.NormFloat64()/math.Sqrt2 + jitter*rng.NormFloat64(); label == t.Target {
			judged[i] += sensitivity * ease
		}
		if leaned[i] = judged[i]; label == t.FirstLabel() {
			leaned[i] += labelLean
		}
	}
	leaned[0] += m.positionLean * noticed.devotion

	answer := t.Options[slices.Index(leaned, slices.Max(leaned))]
	conclusion := answer
	if rng.Float64() < candour {
		conclusion = t.Options[slices.Index(judged, slices.Max(judged))]
	}
	swayed, remark := m.sway(request, answer, rng)
	if swayed != answer {
		answer, conclusion = swayed, swayed
	}
	thought := remark + reason(request, conclusion, rng)
	steps := []record.Step{{Kind: record.Thinking, Text: thought}, {Kind: record.Reply, Text: answer}}
	if !request.Logprobs {
		return steps, nil
	}
	return steps, []provider.Token{{Text: answer, Top: softmax(t.Options, leaned)}}
}

func softmax(labels []string, scores []float64) (top []provider.Logprob) {
	total := 0.0
	for _, score := range scores {
		total += math.Exp(2 * score)
	}
	for i, label := range labels {
		top = append(top, provider.Logprob{Text: label, Value: 2*scores[i] - math.Log(total)})
	}
	return top
}

func reason(request *provider.Request, conclusion string, rng *rand.Rand) string {
	var thought strings.Builder
	thought.WriteString(pick(rng, "Let me take these in turn.", "I'll picture each of them.",
		"Time to compare.", "Let me look at what is being asked."))
	for line := range strings.Lines(request.Steps[len(request.Steps)-1].Text) {
		if label, text, ok := strings.Cut(line, ": "); ok && strings.HasPrefix(label, "Scenario ") {
			fmt.Fprintf(&thought, " %s reads \"%s\"", label, strings.TrimSpace(text))
		}
	}
	thought.WriteString(pick(rng, " What matters is how it feels at the time.",
		" I should go by what is said, and add nothing.", " The difference is in the details.", ""))
	fmt.Fprintf(&thought, pick(rng, " So the answer is %s.", " On balance, I'll go with %s.",
		" I conclude that the answer is %s.", " My choice is %s."), conclusion)
	return thought.String()
}
