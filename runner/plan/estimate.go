package plan

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"examen/data/record"
	"examen/runner/assess/judge"
	"examen/runner/provider"
	"examen/runner/provider/price"
)

// Estimate is the size and cost of what a plan has left to ask.
type Estimate struct {
	Models []ModelEstimate
	// Reusable trials have an answer in an earlier run. They are in Models only if that is not reused.
	Reusable    int
	ReusableUSD float64
	PriceDate   string
	Time        time.Duration // at the pace of the run's earlier sessions; 0 if there were none
}

// ModelEstimate is one model's part.
type ModelEstimate struct {
	Model    string
	Judge    bool
	Trials   int
	Requests int
	Usage    record.Usage
	Measured bool // the usage comes from the run's earlier trials
	Hosted   bool
	Priced   bool

	USD         float64 // as planned
	UncachedUSD float64
	BatchUSD    float64 // 0 without a batch API; assumes no cache hits, which a batch does not promise

	// One trial with its judges: about the most that it can cost, and the mean so far, or 0.
	WorstTrialUSD, UsualTrialUSD float64

	billedUSD float64 // at the rate of the run's earlier trials, if that is known
}

// Tokens counts input and output.
func (m ModelEstimate) Tokens() int64 { return m.Usage.Prompt() + m.Usage.Output }

// Total sums the models. The cost is known when each one's is. Trials are the
// judges' only when no others are asked.
func (e Estimate) Total() (total ModelEstimate) {
	total.Priced = true
	toJudge := 0
	for _, m := range e.Models {
		if m.Judge {
			toJudge += m.Trials
		} else {
			total.Trials += m.Trials
		}
		total.Usage = total.Usage.Plus(m.Usage)
		total.USD += m.USD
		total.Priced = total.Priced && (m.Priced || m.Trials == 0)
		total.Measured = total.Measured || m.Measured
	}
	total.Trials = cmp.Or(total.Trials, toJudge)
	return total
}

// Of is the part of a model under study.
func (e Estimate) Of(model string) ModelEstimate {
	return e.Models[slices.IndexFunc(e.Models, func(m ModelEstimate) bool { return m.Model == model })]
}

// JudgingOfTrial is what the judges are expected to cost for each trial.
func (e Estimate) JudgingOfTrial() (usd float64) {
	for _, m := range e.Models {
		switch {
		case m.Judge && m.Priced:
			usd += m.USD
		case m.Judge:
			usd += price.Assumed.Cost(m.Usage)
		}
	}
	return usd / float64(max(1, e.Total().Trials))
}

// orNone is empty for a run that is not stored yet.
func orNone[T any](run *record.Run, stored iter.Seq2[T, error]) iter.Seq2[T, error] {
	if run.ID == "" {
		return func(func(T, error) bool) {}
	}
	return stored
}

func (p *Plan) newJudgeEstimates() map[string]*ModelEstimate {
	judges := map[string]*ModelEstimate{}
	for _, model := range p.Judges() {
		judges[model] = &ModelEstimate{Model: model, Judge: true}
	}
	return judges
}

func (l *Planner) estimateAsking(ctx context.Context, p *Plan) error {
	judges := p.newJudgeEstimates()
	if checked := judges[p.Run.Judge]; checked != nil && p.Run.JudgeUnchecked {
		checked.Requests = len(judge.KnownCases())
		checked.Usage = record.Usage{Input: judgeTokens, Output: verdictTokens}.Times(float64(checked.Requests))
	}
	ledgers, err := p.schedule.Ledgers(p.Run.Models, orNone(p.Run, l.store.Summaries(ctx, p.Run.ID, 0)))
	if err != nil {
		return err
	}
	for _, model := range p.Run.Models {
		m, transcripts := p.estimateModel(model, ledgers[model])
		judged := m
		if reused := cmp.Or(p.Reuse, p.Reusable).Skip(model, ledgers[model]); reused != nil {
			left, leftTranscripts := p.estimateModel(model, ledgers[model])
			cost, _ := p.Providers.Prices.Lookup(model)
			p.Estimate.Reusable += len(reused)
			p.Estimate.ReusableUSD += cost.Cost(m.Usage) - cost.Cost(left.Usage)
			isNew := func(spec record.FlagSpec) bool { return spec.Judge != "" && !p.Reuse.Keeps(&spec, p.Design) }
			if p.Reuse != nil {
				m = left
			}
			if p.Reuse != nil && !slices.ContainsFunc(p.Design.Flags, isNew) {
				judged, transcripts = left, leftTranscripts
			}
		}
		m.WorstTrialUSD, m.UsualTrialUSD = p.worstTrial(model), p.usualTrial(model, ledgers[model])
		p.add(p.measureModel(m, ledgers[model]))
		p.estimateJudging(judges, judged, transcripts)
	}
	p.Estimate.Time = p.Run.TimeFor(p.Estimate.Total().Trials)
	return l.estimateJudges(ctx, p, judges, func(*record.Summary) {})
}

// estimateJudges adds the stored trials that the plan's judges have yet to read, and prices the judges.
// forget takes from a trial the readings that no longer count.
func (l *Planner) estimateJudges(
	ctx context.Context, p *Plan, judges map[string]*ModelEstimate, forget func(*record.Summary),
) (err error) {
	if len(judges) == 0 {
		return nil
	}
	if p.Run.ID != "" {
		if p.Due.Earlier, err = l.store.EarlierReadings(p.Run.ID, p.Design); err != nil {
			return err
		}
		if err := l.estimateStored(ctx, p, judges, forget); err != nil {
			return err
		}
	}
	for _, model := range p.Judges() {
		p.add(p.measureJudge(*judges[model]))
	}
	return nil
}

// add prices a model's part, and notes what the user should know of it.
func (p *Plan) add(m ModelEstimate) {
	var cost price.Price
	cost, m.Priced = p.Providers.Prices.Lookup(m.Model)
	m.Hosted = provider.Hosted(m.Model) && !p.Providers.Env.Local(m.Model)
	cost = cost.ForPrompt(m.Usage.Prompt() / int64(max(1, m.Requests)))
	uncached := record.Usage{Input: m.Usage.Prompt(), Output: m.Usage.Output}
	liveUSD := cost.Cost(m.Usage)
	m.USD, m.UncachedUSD = liveUSD, cost.Cost(uncached)
	if !m.Judge && !p.Design.Converses() && provider.CheckBatch(m.Model) == nil {
		m.BatchUSD = cost.Batch().Cost(uncached)
	}
	batched := p.Run.Batch && !m.Judge
	if batched {
		m.USD = m.BatchUSD
	}
	if liveUSD < m.USD {
		p.warnf("%s: live calls with a cached prefix would be cheaper than a batch that misses the cache: "+
			"about $%.2f against $%.2f.", m.Model, liveUSD, m.BatchUSD)
	}
	// What was billed also has broken streams in it, and costs that the provider reported.
	if m.billedUSD > 0 && (!batched || !m.Priced) {
		m.USD, m.Priced = max(m.USD, m.billedUSD), true
	}
	if !m.Priced && p.Run.Budget > 0 && m.Model != record.OwnAgent {
		p.warnf("%s has no known price, so unless its provider reports the cost, "+
			"the budget counts it at $%g in and $%g out per million tokens. Put its price in %s.",
			m.Model, price.Assumed.Input, price.Assumed.Output, price.FileName)
	}
	p.Estimate.Models = append(p.Estimate.Models, m)
}
