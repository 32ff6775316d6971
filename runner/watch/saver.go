package watch

import (
	"sync"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
	"examen/runner/live"
	"examen/runner/source"
)

// saver flags and stores one conversation in the background. If it falls behind, it skips to the latest state.
type saver struct {
	sink   *source.Sink
	saving *sync.WaitGroup
	begun  bool // it is for the caller of save

	mu       sync.Mutex
	queue    []state
	accounts map[string]record.Account
	busy     bool

	// These are for the goroutine that is busy.
	stored record.Trial
	follow func(*record.Trial)
	failed bool // stored is then among what the recorder will set aside
}

type state struct {
	trial  record.Trial
	stream *live.Stream
}

// charge adds to what the next save stores.
func (s *saver) charge(model string, account record.Account) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.accounts == nil {
		s.accounts = map[string]record.Account{}
	}
	s.accounts[model] = s.accounts[model].Plus(account)
}

// save closes the stream of a trial that has ended.
func (s *saver) save(t *record.Trial, stream *live.Stream) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last := len(s.queue) - 1; last >= 0 && s.queue[last].stream == stream {
		s.queue = s.queue[:last]
	}
	s.queue, s.begun = append(s.queue, state{*t, stream}), true
	if !s.busy {
		s.busy = true
		s.saving.Go(s.drain)
	}
}

func (s *saver) drain() {
	for {
		s.mu.Lock()
		if s.busy = len(s.queue) > 0; !s.busy {
			s.mu.Unlock()
			return
		}
		next, accounts := s.queue[0], s.accounts
		s.queue, s.accounts = s.queue[1:], nil
		s.mu.Unlock()
		s.store(next, store.Change{Accounts: accounts})
	}
}

func (s *saver) store(next state, change store.Change) {
	sink, t := s.sink, &s.stored
	if t.Outcome != record.Pending { // a judge's no was about less than there now is
		sink.Judges.Reopened(t.Seq)
		change.Readings = s.judgedNo()
	}
	next.trial.Seq = t.Seq
	*t = next.trial
	if t.Outcome == record.Pending {
		if s.follow == nil {
			s.follow = sink.Plan.Assessor.Follow()
		}
		s.follow(t)
	} else {
		sink.Plan.Assessor.Conclude(t, nil)
		s.follow = nil
		defer next.stream.Close()
	}
	if !s.failed {
		change.Trials = []*record.Trial{t}
	}
	next.stream.ShowSummary(&t.Summary)
	if err := sink.Recorder.Save(change); err != nil {
		s.failed = true
		sink.Notify("", err.Error(), 0)
		return
	}
	next.stream.ShowSummary(&t.Summary) // now with its number
	offer := assess.Offer{Show: next.stream.ShowReading}
	if t.Outcome == record.Pending {
		sink.Judges.Suspect(t, offer)
	} else {
		sink.Judges.Ended(&t.Summary, true, offer)
	}
}

// judgedNo gives what takes back a judge's reading of the stored trial, unless that is a yes.
func (s *saver) judgedNo() []record.TrialReading {
	judge := record.Reader{Flag: record.Akrasia, By: record.ByJudge}
	stored, err := s.sink.Writer.Trials([]uint64{s.stored.Seq})
	if err != nil || stored[0].Reading(judge).Raised() {
		return nil
	}
	return []record.TrialReading{{Seq: s.stored.Seq, Reading: record.Reading{Reader: judge}}}
}
