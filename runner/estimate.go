package runner

import (
	"context"
	"fmt"

	"examen/data/record"
	"examen/runner/price"
	"examen/runner/provider"
)

// Above these, a run asks before it starts.
const (
	consentUSD    = 5
	consentTokens = 50_000_000
)

// What an estimate assumes, for want of a tokeniser and of the replies.
const (
	bytesPerToken   = 4.2
	answerTokens    = 8
	agentTurns      = 10
	agentTurnTokens = 600 // of tool results and calls
	judgeTokens     = 700 // its instructions
)

// Estimate is the size and cost of what a plan has left to ask.
type Estimate struct {
	Models    []ModelEstimate
	PriceDate string
}

// ModelEstimate is one model's part.
type ModelEstimate struct {
	Model  string
	Judge  bool
	Trials int
	Usage  record.Usage
	Hosted bool
	Priced bool

	USD         float64 // as planned
	CachedUSD   float64 // live, with the shared prefix cached
	UncachedUSD float64
	BatchUSD    float64 // 0 without a batch API; assumes no cache hits, which a batch does not promise
}

// Tokens counts input and output.
func (m ModelEstimate) Tokens() int64 { return m.Usage.Prompt() + m.Usage.Output }

// Total sums the models. The cost is known when each one's is.
func (e Estimate) Total() (total ModelEstimate) {
	total.Priced = true
	for _, m := range e.Models {
		total.Trials += m.Trials
		total.Usage = total.Usage.Plus(m.Usage)
		total.USD += m.USD
		total.Priced = total.Priced && (m.Priced || m.Trials == 0)
	}
	return total
}

// Consent says why a person must agree before the plan starts, or is empty.
// A budget is such an agreement.
func (p *Plan) Consent() string {
	total := p.Estimate.Total()
	var hostedTokens int64
	for _, m := range p.Estimate.Models {
		if m.Hosted {
			hostedTokens += m.Tokens()
		}
	}
	switch {
	case p.Run.Budget > 0, total.Trials == 0:
		return ""
	case p.liftsBudget:
		return "this run stopped at its budget, and would now go on without one"
	case p.agreed:
		return ""
	case !total.Priced:
		return "a hosted model has no known price"
	case total.USD > consentUSD:
		return fmt.Sprintf("the estimate of $%.2f is above $%d", total.USD, consentUSD)
	case hostedTokens > consentTokens:
		return fmt.Sprintf("this sends about %d million tokens to a hosted model", hostedTokens/1e6)
	}
	return ""
}

func tokensIn(bytes int) int64 { return int64(float64(bytes) / bytesPerToken) }

func (l *Lab) estimate(ctx context.Context, p *Plan) error {
	p.Estimate.PriceDate = p.market.prices.Date
	var toJudge ModelEstimate
	if !p.judgeOnly {
		plan := newSchedule(p.Design, p.Run)
		ledgers, err := plan.ledgers(ctx, l.Store, p.Run, func(*record.Summary) {})
		if err != nil {
			return err
		}
		for _, model := range p.Run.Models {
			m := p.estimateModel(plan, model, ledgers[model])
			p.add(m)
			if p.scenario != nil || provider.Thinks(model, p.Design.Thinking) {
				toJudge.Trials += m.Trials
				toJudge.Usage.Input += m.Usage.Output + int64(m.Trials)*judgeTokens
			}
		}
	}
	if p.Run.Judge == "" {
		return nil
	}
	err := l.unjudged(ctx, p, func(t *record.Trial) {
		toJudge.Trials++
		toJudge.Usage.Input += tokensIn(requestBytes(judgeRequest(t)))
	})
	toJudge.Model, toJudge.Judge, toJudge.Usage.Output = p.Run.Judge, true, int64(toJudge.Trials)*150
	p.add(toJudge)
	return err
}

func (p *Plan) estimateModel(plan *schedule, model string, done *ledger) ModelEstimate {
	m := ModelEstimate{Model: model}
	cost, _ := p.market.prices.Lookup(model)
	output := int64(min(p.Design.MaxTokens, answerTokens))
	if provider.Thinks(model, p.Design.Thinking) {
		output += int64(max(300, provider.ThinkingAllowance(p.Design.Thinking)/8))
	}
	written := map[*record.Wording]bool{}
	for at := range plan.all() {
		if done.answered[plan.number(at)] {
			continue
		}
		item, wording := plan.item(at), plan.wording(at)
		asked := len(wording.Template) + len(item.Question)
		for _, option := range item.Options {
			asked += len(option) + len(wording.Option)/2
		}
		prefix, usage := tokensIn(len(wording.System)), record.Usage{Input: tokensIn(asked), Output: output}
		switch {
		case p.scenario != nil: // each turn reads all that came before
			turns := int64(min(agentTurns, p.Design.Caps.Turns))
			usage.Output *= turns
			usage.CacheWrite = prefix + turns*agentTurnTokens + usage.Output
			usage.CacheRead = usage.CacheWrite * (turns - 1) / 2
		case prefix < max(1, cost.MinCached):
			usage.Input += prefix
		case written[wording]:
			usage.CacheRead = prefix
		default:
			usage.CacheWrite, written[wording] = prefix, true
		}
		m.Trials++
		m.Usage = m.Usage.Plus(usage)
	}
	return m
}

// add prices a model's part, and notes what the user should know of it.
func (p *Plan) add(m ModelEstimate) {
	var cost price.Price
	cost, m.Priced = p.market.prices.Lookup(m.Model)
	m.Hosted = provider.Hosted(m.Model)
	cost = cost.ForPrompt(m.Usage.Prompt() / int64(max(1, m.Trials)))
	uncached := record.Usage{Input: m.Usage.Prompt(), Output: m.Usage.Output}
	m.CachedUSD, m.UncachedUSD = cost.Cost(m.Usage), cost.Cost(uncached)
	m.USD = m.CachedUSD
	if !m.Judge && p.scenario == nil && provider.CheckBatch(m.Model) == nil {
		m.BatchUSD = cost.Batch().Cost(uncached)
	}
	if p.Run.Batch && !m.Judge {
		if m.USD = m.BatchUSD; m.CachedUSD < m.BatchUSD {
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s: live calls with a cached prefix would be cheaper than a batch that misses the cache: about $%.2f against $%.2f.", m.Model, m.CachedUSD, m.BatchUSD))
		}
	}
	if !m.Priced && p.Run.Budget > 0 {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s has no known price, so the budget counts it at $%g in and $%g out per million tokens. Put its price in %s.", m.Model, assumedPrice.Input, assumedPrice.Output, price.FileName))
	}
	p.Estimate.Models = append(p.Estimate.Models, m)
}
