// Package source is the seam between a job and wherever its trials come from.
// A source makes trials, and its Sink stores them, shows them and has them judged.
package source

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
	"examen/runner/dispatch"
	"examen/runner/dispatch/spend"
	"examen/runner/internal/commit"
	"examen/runner/plan"
	"examen/runner/provider"
)

// Source adds trials to one run.
type Source interface {
	// Prepare is called once the run is stored and held. stored yields the trials that it
	// has already. A source that can go on from those must read them all, for the judges' sake too.
	Prepare(sink *Sink, stored iter.Seq2[*record.Summary, error]) error
	// Run returns once no trial is under way: nil if no more would come, and otherwise what stopped it.
	Run() error
}

// OpenEnded is a Source with no plan of its trials, whose usual end is that a person stops it.
type OpenEnded interface {
	// Stamp brings what the run says of its trials up to date, in each commit.
	Stamp(*record.Run)
	// Stop ends the source. The judges go on with what it has left them.
	Stop()
}

// Sink is a job as its source sees it. A source opens a stream for each trial, saves the trial
// with the Recorder as it grows, has the plan's Assessor conclude it, and offers it to the Judges.
type Sink struct {
	*Control
	Plan     *plan.Plan
	Run      *record.Run // as it stood when the job began
	Writer   *store.Writer
	Recorder *commit.Recorder
	Judges   *assess.Queue
	Budget   *spend.Budget
	Stopping *StopRule // nil unless what the run asks depends on its results
}

// Dispatcher sends the requests of an account, which is a model's or a judge's.
func (s *Sink) Dispatcher(account string, spread int, agents bool) (_ *dispatch.Dispatcher, err error) {
	model := record.ModelOfAccount(account)
	var client provider.Client // nil for the user's own agent, which sends its requests itself
	concurrency := defaultConcurrency(model, agents)
	if s.Plan.Design.ByCommand && account == model {
		concurrency = 8 // each is a process of unknown weight
	} else if client, err = s.Plan.Providers.Open(model); err != nil {
		return nil, err
	}
	return dispatch.New(dispatch.Config{
		Model: model, Client: client, Job: s.Control,
		Concurrency: cmp.Or(s.Plan.Concurrency, concurrency), Spread: spread,
		Budget: s.Budget, Pricing: s.Budget.Pricing(account),
	}), nil
}

// Join is errors.Join, but names once a cause that stopped several parts of a job.
func Join(faults ...error) error {
	var kept []error
	for _, fault := range faults {
		if fault != nil && !slices.ContainsFunc(kept, func(other error) bool { return errors.Is(fault, other) }) {
			kept = append(kept, fault)
		}
	}
	return errors.Join(kept...)
}

func defaultConcurrency(model string, agents bool) int {
	switch {
	case strings.HasPrefix(model, "ollama/"):
		return 8 // it serves few at once, and refuses a long queue
	case agents:
		return 16 // each may hold a sandbox
	case strings.HasPrefix(model, "vllm/"):
		return 64
	}
	return 128
}
