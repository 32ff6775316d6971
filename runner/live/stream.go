package live

import (
	"slices"
	"strings"
	"sync"
	"time"

	"examen/data/record"
	"examen/runner/provider"
)

// Stream is one trial in flight. It stays readable after the trial ends, and a
// judge's readings still reach it then.
type Stream struct {
	board  *Board
	number int

	mu       sync.Mutex
	trial    record.Trial
	judged   []record.Reading
	arriving []*arrivingStep
	state    State
}

// State is where a stream stands.
type State struct {
	Version int    // changes whenever the stream does
	Waiting string // why its request is being retried
	Ended   bool
}

type arrivingStep struct {
	record.Step
	text strings.Builder
}

// State is cheap enough to poll.
func (s *Stream) State() State {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}

// Trial is the trial so far, with the turn that is arriving.
func (s *Stream) Trial() *record.Trial {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.trial
	t.Steps = slices.Clip(t.Steps)
	for _, step := range s.arriving {
		step.Text = step.text.String()
		t.Steps = append(t.Steps, step.Step)
	}
	for _, reading := range s.judged {
		t.SetReading(reading)
	}
	return &t
}

func (s *Stream) change(apply func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	apply()
	s.state.Version++
}

// Hear adds a piece of the turn that is arriving.
func (s *Stream) Hear(delta provider.Delta) {
	s.change(func() {
		if delta.Begins || len(s.arriving) == 0 {
			s.arriving = append(s.arriving, &arrivingStep{Step: record.Step{Kind: delta.Kind, Tool: delta.Tool}})
		}
		s.arriving[len(s.arriving)-1].text.WriteString(delta.Text)
		s.state.Waiting = ""
	})
}

// Retrying drops what a failed attempt had sent.
func (s *Stream) Retrying(cause string, wait time.Duration) {
	s.change(func() { s.arriving, s.state.Waiting = nil, Notice{Cause: cause, Wait: wait}.String() })
}

// Show replaces the stream's copy. It shares the steps, which must only be appended to.
func (s *Stream) Show(t *record.Trial) {
	s.change(func() { s.trial, s.arriving, s.state.Waiting = *t, nil, "" })
}

// ShowSteps is Show for the transcript alone.
func (s *Stream) ShowSteps(steps []record.Step) {
	s.change(func() { s.trial.Steps, s.arriving, s.state.Waiting = steps, nil, "" })
}

// ShowSummary is Show for what is known of the steps so far. A turn that is arriving stays.
func (s *Stream) ShowSummary(summary *record.Summary) {
	s.change(func() { s.trial.Summary = *summary })
}

// ShowReading adds a judge's reading.
func (s *Stream) ShowReading(reading record.Reading) {
	s.change(func() { s.judged = append(s.judged, reading) })
}

// Close ends the stream.
func (s *Stream) Close() {
	s.change(func() { s.state.Ended = true })
	s.board.mu.Lock()
	defer s.board.mu.Unlock()
	delete(s.board.streams, s)
}
