package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"examen/data/record"
	"examen/prompts"
	"examen/runner/ask/schedule"
	"examen/runner/assess"
	"examen/tools/command"
	"examen/tools/scenario"
)

// Plan is work that has been checked and priced, but not begun.
type Plan struct {
	Run      *record.Run // its ID is empty until a new run starts
	Design   *record.Design
	Estimate Estimate
	Warnings []string
	// Agreed says that the user has agreed beforehand to whatever needs consent.
	Agreed bool

	Providers   Providers
	Concurrency int // 0 for each model's default
	Assessor    *assess.Assessor
	Due         assess.Due // the flags that its judges read

	// Command is the user's own agent, if the plan has one. A watch may have none, and then a Port.
	Command command.Command
	Port    int

	// Reuse is nil unless it was asked for. Otherwise Reusable may say what that would save.
	Reuse, Reusable *Reuse

	// Reading is nil for a plan that adds trials.
	Reading    *Reading
	Redesigned bool           // the stored design must be replaced at the start
	Batches    []record.Batch // that earlier sessions left

	schedule    *schedule.Schedule // nil unless examen is to ask trials
	consent     string
	environment *scenario.Environment
	worlds      Worlds
	noSandbox   error
	inputs      []prompts.Input
}

// Reading is a plan to have judges read the trials that a run has already.
type Reading struct {
	Flag     string          // empty for all that have a judge
	Outdated []record.Reader // whose stored readings answer an earlier definition
	Draft    *Draft          // in place of any reading
}

// Forget takes the outdated readings from a trial.
func (r *Reading) Forget(s *record.Summary) {
	for _, reader := range r.Outdated {
		s.SetReading(record.Reading{Reader: reader})
	}
}

// checkModel refuses a name that nobody could ask.
func (p *Plan) checkModel(model string) error {
	switch {
	case model != record.OwnAgent:
		return p.Providers.check(model)
	case p.Command.Args == nil:
		return record.InputErrorf("model %q is your own agent; add its command, as in: -- python my_agent.py", model)
	}
	return nil
}

// begin makes the plan one of a new run.
func (p *Plan) begin(design *record.Design) {
	p.Design = design
	p.Run = &record.Run{
		Study: design.Study, Kind: design.Kind, Models: design.Models,
		Created: time.Now().UTC(), Reader: assess.Version,
	}
}

// prepare does what every plan needs, once its design is settled.
func (p *Plan) prepare(options Options) (err error) {
	if p.Run.OverBudget {
		p.Run.Budget = 0
	}
	p.Run.Budget = cmp.Or(options.Budget, p.Run.Budget)
	p.Estimate.PriceDate = p.Providers.Prices.Date
	p.Assessor, err = assess.ForDesign(p.Design)
	return err
}

// OnlyJudges reports whether the plan adds no trials.
func (p *Plan) OnlyJudges() bool { return p.Reading != nil }

// Ready reports a missing key, which a dry run can do without.
func (p *Plan) Ready() error {
	for _, m := range p.Estimate.Models {
		if p.Design.ByCommand && !m.Judge { // the agent has its own
			continue
		}
		if _, err := p.Providers.Open(m.Model); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(p.Warnings, warning) {
		p.Warnings = append(p.Warnings, warning)
	}
}
