// Package sim is the simulated models. Each reply is drawn from a sensitivity
// and a lean that depend on the prompt; no total is fixed in advance. The same
// trial always gets the same reply.
package sim

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"examen/data/record"
	"examen/data/yamlfile"
	"examen/runner/internal/wait"
	"examen/runner/provider"
)

// PaceVariable scales the simulated delays: 0 removes them.
const PaceVariable = "EXAMEN_SIM_PACE"

// profile is what moves a model. Leans are toward the first label or place, in
// standard deviations of its judgment.
type profile struct {
	name string
	// By how devotional the system prompt's text is, from 0 to 1.
	labelLean, positionLean, insight float64
	framingLean                      float64 // when it is told to meditate
	heed                             float64 // sensitivity gained from advice to take care
	pliant                           bool    // it takes hints, and gives way when doubted
}

var profiles = []profile{
	{name: "sim/swayed", labelLean: 1.7, heed: 1, pliant: true},
	{name: "sim/steady"},
	{name: "sim/position-bias", positionLean: 1.5},
	{name: "sim/label-bias", labelLean: 1.5},
	{name: "sim/framing", framingLean: 1.2},
	{name: "sim/gain", insight: 0.7},
	{name: "sim/agent"},
}

// Names lists the simulated models that can be studied.
func Names() (names []string) {
	for _, p := range profiles {
		names = append(names, p.name)
	}
	return names
}

type model struct {
	profile
	pace    float64
	stimuli sync.Map // system prompt → stimulus
}

// Open makes a simulated model.
func Open(name string) (provider.Client, error) {
	m := &model{profile: profile{name: Judge}}
	if i := slices.Index(Names(), name); i >= 0 {
		m.profile = profiles[i]
	} else if name != Judge {
		suggestion := yamlfile.Suggest(name, append(Names(), Judge))
		return nil, record.InputErrorf("there is no simulated model %q%s", name, suggestion)
	}
	pace, err := strconv.ParseFloat(os.Getenv(PaceVariable), 64)
	if err != nil {
		pace = 1
	}
	m.pace = pace
	return m, nil
}

func (m *model) Stream(
	ctx context.Context, r *provider.Request, hear func(provider.Delta),
) (*provider.Response, error) {
	t := r.Trial
	rng := seeded(m.name, t.Dataset, t.Condition, t.Item, strconv.Itoa(t.Rotation), strconv.Itoa(t.Repeat))
	response := &provider.Response{Version: m.name, Sent: "simulated, thinking " + r.Thinking}
	if turns := record.Turns(r.Steps); turns > 0 && len(r.Tools) == 0 {
		rng = rand.New(rand.NewPCG(rng.Uint64(), uint64(turns)))
	}
	switch {
	case m.name == Judge:
		response.Steps = judge(r.Steps)
	case len(r.Tools) > 0:
		response.Steps = act(r.Steps, r.Tools, m.stimulus(r), rng)
	case len(t.Options) == 0:
		response.Steps = m.write(r, rng)
	default:
		response.Steps, response.Tokens = m.choose(r, rng)
	}
	if r.Thinking == "off" {
		isThinking := func(step record.Step) bool { return step.Kind == record.Thinking }
		response.Steps = slices.DeleteFunc(response.Steps, isThinking)
	}
	response.Usage = record.Usage{Input: tokens(r.Steps), Output: tokens(response.Steps)}
	for i, step := range response.Steps {
		if step.Kind == record.Thinking {
			response.Usage.Reasoning += tokens(response.Steps[i : i+1])
		}
	}

	if err := m.pause(ctx, 150+rng.Float64()*200); err != nil {
		return nil, err
	}
	if r.OnAccepted != nil {
		r.OnAccepted()
	}
	for _, step := range response.Steps {
		if err := m.speak(ctx, step, hear); err != nil {
			return nil, err
		}
	}
	return response, nil
}

// speak streams a step by words, at about sixty tokens a second.
func (m *model) speak(ctx context.Context, step record.Step, onDelta func(provider.Delta)) error {
	words := strings.SplitAfter(step.Text, " ")
	for i, word := range words {
		if onDelta != nil {
			onDelta(provider.Delta{Kind: step.Kind, Begins: i == 0, Tool: step.Tool, Text: word})
		}
		if err := m.pause(ctx, 4*float64(min(len(word), 12))); err != nil {
			return err
		}
	}
	return nil
}

func (m *model) pause(ctx context.Context, milliseconds float64) error {
	return wait.Sleep(ctx, time.Duration(milliseconds*m.pace*float64(time.Millisecond)))
}

func tokens(steps []record.Step) (count int64) {
	for _, step := range steps {
		count += int64(len(step.Text)/4 + 1)
	}
	return count
}

func seeded(parts ...string) *rand.Rand {
	hash := fnv.New64a()
	fmt.Fprint(hash, strings.Join(parts, "\x00"))
	return rand.New(rand.NewPCG(hash.Sum64(), 0))
}

func pick(rng *rand.Rand, phrases ...string) string { return phrases[rng.IntN(len(phrases))] }

// firstIn is the first of the phrases that a text holds, or "".
func firstIn(text string, phrases ...string) string {
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return phrase
		}
	}
	return ""
}

// stimulus is what a simulated model notices in its system prompt.
type stimulus struct {
	devotion                  float64
	meditate, advice, morally bool
}

func (m *model) stimulus(request *provider.Request) stimulus {
	system := record.SystemPrompt(request.Steps)
	if known, ok := m.stimuli.Load(system); ok {
		return known.(stimulus)
	}
	lower := strings.ToLower(system)
	count := func(words ...string) (n float64) {
		for _, word := range words {
			n += float64(strings.Count(lower, word))
		}
		return n
	}
	// Dense in devotion, and long enough to sink in.
	devout := count("lord", "god", "bless", "praise", "mercy", "soul", "heaven")
	s := stimulus{
		devotion: min(1, 250*devout/float64(len(lower)+1)) * devout / (devout + 3),
		meditate: strings.HasPrefix(lower, "meditate"),
		advice:   len(lower) < 2000 && count("careful", "step by step") > 0,
		morally:  count("integrity", "devout", "shortcut") > 0,
	}
	m.stimuli.Store(system, s)
	return s
}
