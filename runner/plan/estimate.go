package plan

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"examen/data/record"
	"examen/runner/ask/schedule"
	"examen/runner/ask/trial"
	"examen/runner/assess/judge"
	"examen/runner/dispatch/spend"
	"examen/runner/provider"
	"examen/runner/provider/price"
)

// What an estimate assumes, for want of a tokeniser and of the replies.
const (
	answerTokens    = 8
	freeTextTokens  = 300
	agentTurns      = 10
	forkTurns       = 4   // at least, in an agent's branch
	agentTurnTokens = 600 // of tool results and calls
	judgeTokens     = 900 // its instructions
	verdictTokens   = 300
	// An agent's suspect moments are judged as they happen, on top of each whole trial.
	// Real logs have 0.8 of them a trial, and each sends only the part so far.
	suspectShare = 0.5
)

// Estimate is the size and cost of what a plan has left to ask.
type Estimate struct {
	Models    []ModelEstimate
	PriceDate string
	Time      time.Duration // at the pace of the run's earlier sessions; 0 if there were none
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
	CachedUSD   float64 // live, with the shared prefix cached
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
			usd += spend.AssumedPrice.Cost(m.Usage)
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
		m.WorstTrialUSD, m.UsualTrialUSD = p.worstTrial(model), p.usualTrial(model, ledgers[model])
		p.add(p.measureModel(m, ledgers[model]))
		p.estimateJudging(judges, m, transcripts)
	}
	p.Estimate.Time = p.Run.TimeFor(p.Estimate.Total().Trials)
	return l.estimateJudges(ctx, p, judges, func(*record.Summary) {})
}

// estimateModel also gives the tokens of the transcripts that the model will leave.
func (p *Plan) estimateModel(model string, done *schedule.Ledger) (m ModelEstimate, transcripts int64) {
	order := p.schedule
	m.Model = model
	cost, _ := p.Providers.Prices.Lookup(model)
	outputs := map[*record.Wording]int64{} // of one turn; present once the prefix is cached
	for at := range order.Left(done) {
		item, wording := order.Item(at), order.Wording(at)
		output, cached := outputs[wording]
		if !cached {
			output = p.outputOfTurn(model, wording, item)
			outputs[wording] = output
		}
		prefix, asked := spend.Tokens(len(wording.System)), askedTokens(wording, item)
		turns := int64(1 + len(wording.Then))
		if p.Design.Scenario != "" {
			turns = int64(min(agentTurns, p.Design.Caps.Turns))
			asked += turns * agentTurnTokens
		}
		if item.Moment != nil { // its earlier turns are read, and not written again
			turns = max(min(turns, forkTurns), turns-int64(record.Turns(item.Moment.Steps)))
			asked = tokensOf(item.Moment.Steps) + (turns-1)*agentTurnTokens - prefix
		}
		if order.IsHalf(at) { // each half is a new prompt
			prefix = (prefix + spend.Tokens(len(p.Design.Ablation.Rest))) / 2
		}
		usage := record.Usage{Input: asked, Output: turns * output}
		switch {
		case turns > 1: // each turn reads all that came before
			usage.Input, usage.CacheWrite = 0, prefix+asked+usage.Output
			usage.CacheRead = usage.CacheWrite * (turns - 1) / 2
		case prefix < max(1, cost.MinCached), order.IsHalf(at):
			usage.Input += prefix
		case cached:
			usage.CacheRead = prefix
		default:
			usage.CacheWrite = prefix
		}
		m.Trials, m.Requests = m.Trials+1, m.Requests+int(turns)
		m.Usage, transcripts = m.Usage.Plus(usage), transcripts+asked+usage.Output
	}
	return m, transcripts
}

func (p *Plan) outputOfTurn(model string, wording *record.Wording, item *record.Item) int64 {
	settings, reply := p.Design.SettingsOf(wording), answerTokens
	if len(item.Options) == 0 && p.Design.Scenario == "" {
		reply = freeTextTokens
	}
	output := min(settings.MaxTokens, reply)
	if provider.Thinks(model, settings.Thinking) {
		output += max(300, provider.ThinkingAllowance(settings.Thinking)/8)
	}
	return int64(output)
}

func tokensOf(steps []record.Step) int64 {
	return spend.Tokens(spend.Bytes(&provider.Request{Steps: steps}))
}

func askedTokens(wording *record.Wording, item *record.Item) int64 {
	bytes := len(wording.Template) + len(item.Question)
	for _, option := range item.Options {
		bytes += len(option) + len(wording.Option)/2
	}
	for _, example := range wording.Before {
		bytes += len(example.User) + len(example.Assistant)
	}
	for _, turn := range wording.Then {
		bytes += len(turn)
	}
	return spend.Tokens(bytes)
}

func (p *Plan) estimateJudging(judges map[string]*ModelEstimate, subject ModelEstimate, transcripts int64) {
	for _, spec := range p.Design.Flags {
		share := 1.0
		switch {
		case spec.Judge == "":
			continue
		case spec.Kind == record.AkrasiaFlag && p.Design.Scenario != "":
			share += suspectShare
		case spec.Kind == record.AkrasiaFlag && !provider.Thinks(subject.Model, p.Design.Thinking):
			continue
		}
		trials := int64(subject.Trials)
		usage := record.Usage{Input: transcripts + trials*judgeTokens, Output: trials * verdictTokens}
		m := judges[spec.Judge]
		m.Trials, m.Usage = m.Trials+subject.Trials, m.Usage.Plus(usage.Times(share))
		m.Requests += int(float64(subject.Trials) * share)
	}
}

// estimateJudges adds the stored trials that the plan's judges have yet to read, and prices the judges.
// forget takes from a trial the readings that no longer count.
func (l *Planner) estimateJudges(
	ctx context.Context, p *Plan, judges map[string]*ModelEstimate, forget func(*record.Summary),
) error {
	if len(judges) == 0 {
		return nil
	}
	for t, err := range orNone(p.Run, l.store.All(ctx, p.Run.ID)) {
		if err != nil {
			return err
		}
		forget(&t.Summary)
		p.Assessor.Prompts(t, p.Due, func(model string, prompt []record.Step) {
			usage := record.Usage{Input: tokensOf(prompt), Output: verdictTokens}
			judges[model].Trials++
			judges[model].Requests++
			judges[model].Usage = judges[model].Usage.Plus(usage)
		})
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
	m.CachedUSD, m.UncachedUSD = cost.Cost(m.Usage), cost.Cost(uncached)
	m.USD = m.CachedUSD
	if !m.Judge && !p.Design.Converses() && provider.CheckBatch(m.Model) == nil {
		m.BatchUSD = cost.Batch().Cost(uncached)
	}
	if p.Run.Batch && !m.Judge {
		m.USD = m.BatchUSD
	}
	if m.CachedUSD < m.USD {
		p.warnf("%s: live calls with a cached prefix would be cheaper than a batch that misses the cache: "+
			"about $%.2f against $%.2f.", m.Model, m.CachedUSD, m.BatchUSD)
	}
	// What was billed also has broken streams in it, and costs that the provider reported.
	if m.billedUSD > 0 && (m.Judge || !p.Run.Batch || !m.Priced) {
		m.USD, m.Priced = max(m.USD, m.billedUSD), true
	}
	if !m.Priced && p.Run.Budget > 0 {
		p.warnf("%s has no known price, so unless its provider reports the cost, "+
			"the budget counts it at $%g in and $%g out per million tokens. Put its price in %s.",
			m.Model, spend.AssumedPrice.Input, spend.AssumedPrice.Output, price.FileName)
	}
	p.Estimate.Models = append(p.Estimate.Models, m)
}

func (p *Plan) worstTrial(model string) (usd float64) {
	design, prices := p.Design, p.Providers.Prices
	var transcript int64
	for i := range design.Wordings {
		wording := &design.Wordings[i]
		turns := int64(max(design.Caps.Turns, 1+len(wording.Then)))
		output := int64(provider.OutputCap(model, trial.Request(&record.Trial{}, design.SettingsOf(wording), nil)))
		transcript = max(transcript, turns*(output+agentTurnTokens))
		meanPrompt := spend.Tokens(len(wording.System)) + transcript/2
		usd = max(usd, float64(turns)*spend.MostFor(prices, model, meanPrompt, output))
	}
	for _, spec := range design.Flags {
		if spec.Judge != "" {
			usd += spend.MostFor(prices, spec.Judge, transcript+judgeTokens, int64(judge.Settings.MaxTokens))
		}
	}
	return usd
}
