package runner

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"examen/data/record"
	"examen/runner/provider"
)

// Progress is a job at one moment.
type Progress struct {
	Run      *record.Run // as last committed; do not modify it
	InFlight int
	Retries  int
	Notices  []Notice // the latest of each cause, oldest first

	Judged, Unjudged, ToJudge int
}

// Notice says why a job is waiting.
type Notice struct {
	Model, Cause string
	At           time.Time
	Wait         time.Duration
}

func (n Notice) String() string {
	text := n.Cause
	if n.Model != "" {
		text = n.Model + ": " + text
	}
	if n.Wait > 0 {
		text += "; trying again in " + n.Wait.Round(100*time.Millisecond).String()
	}
	return text
}

// watch is what a job shows to onlookers.
type watch struct {
	heard   atomic.Int64 // pieces of replies
	retries atomic.Int64

	mu      sync.Mutex
	streams map[*Stream]struct{}
	opened  int
	notices []Notice
}

// Progress reports on the job without holding it up.
func (j *Job) Progress() Progress {
	j.mu.Lock()
	p := Progress{Run: j.run, Retries: int(j.watch.retries.Load())}
	j.mu.Unlock()
	j.watch.mu.Lock()
	p.InFlight, p.Notices = len(j.watch.streams), slices.Clone(j.watch.notices)
	j.watch.mu.Unlock()
	if j.judge != nil {
		p.Judged, p.Unjudged, p.ToJudge = j.judge.counts()
	}
	return p
}

// Streams lists the trials in flight, newest first.
func (j *Job) Streams() []*Stream {
	j.watch.mu.Lock()
	streams := slices.Collect(maps.Keys(j.watch.streams))
	j.watch.mu.Unlock()
	slices.SortFunc(streams, func(a, b *Stream) int { return b.number - a.number })
	return streams
}

func (j *Job) notify(model, cause string, wait time.Duration) {
	j.watch.mu.Lock()
	defer j.watch.mu.Unlock()
	const kept = 4
	others := slices.DeleteFunc(j.watch.notices, func(n Notice) bool { return n.Cause == cause })
	j.watch.notices = others[max(0, len(others)-kept):]
	j.watch.notices = append(j.watch.notices, Notice{model, cause, time.Now(), wait})
}

func (w *watch) inFlight() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.streams)
}

func (w *watch) open(t *record.Trial) *Stream {
	s := &Stream{watch: w, trial: *t}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.streams == nil {
		w.streams = map[*Stream]struct{}{}
	}
	w.opened++
	s.number, w.streams[s] = w.opened, struct{}{}
	return s
}

// Stream is one trial in flight. It stays readable after the trial ends.
type Stream struct {
	watch  *watch
	number int

	mu       sync.Mutex
	trial    record.Trial
	arriving []*arrivingStep
	state    StreamState
}

// StreamState is where a stream stands.
type StreamState struct {
	Version int    // changes whenever the stream does
	Waiting string // why its request is being retried
	Ended   bool
}

type arrivingStep struct {
	record.Step
	text strings.Builder
}

// State is cheap enough to poll.
func (s *Stream) State() StreamState {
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
	return &t
}

func (s *Stream) change(apply func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	apply()
	s.state.Version++
}

func (s *Stream) hear(delta provider.Delta) {
	s.watch.heard.Add(1)
	s.change(func() {
		if delta.Begins || len(s.arriving) == 0 {
			s.arriving = append(s.arriving, &arrivingStep{Step: record.Step{Kind: delta.Kind, Tool: delta.Tool}})
		}
		s.arriving[len(s.arriving)-1].text.WriteString(delta.Text)
		s.state.Waiting = ""
	})
}

// retry drops what a failed attempt had sent.
func (s *Stream) retry(why string) {
	s.change(func() { s.arriving, s.state.Waiting = nil, why })
}

// show replaces the stream's copy. Steps are only ever appended, so sharing
// them is safe.
func (s *Stream) show(t *record.Trial) {
	s.change(func() { s.trial, s.arriving, s.state.Waiting = *t, nil, "" })
}

func (s *Stream) close() {
	s.change(func() { s.state.Ended = true })
	s.watch.mu.Lock()
	defer s.watch.mu.Unlock()
	delete(s.watch.streams, s)
}
