package plan

import (
	"examen/data/record"
	"examen/runner/ask/schedule"
)

// Once a run has had replies, what they used replaces an estimate's assumptions.

// trialsBehind is how many trials' worth a model's account covers.
func trialsBehind(done *schedule.Ledger) float64 {
	var replied int
	for _, share := range done.Cut {
		replied += share.Of
	}
	return float64(replied) + float64(done.Pending)/2
}

func (p *Plan) measureModel(assumed ModelEstimate, done *schedule.Ledger) ModelEstimate {
	behind := trialsBehind(done)
	if behind == 0 || p.Run.Reuse != nil { // whose trials are in no account
		return assumed
	}
	measured := assumed.scaledFrom(p.Run.Accounts[assumed.Model], float64(assumed.Trials)/behind)
	// Trials that are only begun show no more than a floor.
	if done.Answered == 0 && measured.Usage.Output < assumed.Usage.Output && measured.Tokens() < assumed.Tokens() {
		return assumed
	}
	return measured
}

func (p *Plan) measureJudge(assumed ModelEstimate) ModelEstimate {
	account := p.Run.Accounts[record.JudgeAccount(assumed.Model)]
	// A reading is sized from its own prompts, and a few replies may have been to a codebook's draft.
	const telling = 10
	if account.Replies == 0 || p.OnlyJudges() && account.Replies < telling {
		return assumed
	}
	measured := assumed.scaledFrom(account, float64(assumed.Requests)/float64(account.Replies))
	// Its first replies may be to the short cases of its check.
	measured.Usage.Input += max(0, assumed.Usage.Prompt()-measured.Usage.Prompt())
	return measured
}

// scaledFrom expects so many times what an account holds.
func (m ModelEstimate) scaledFrom(account record.Account, times float64) ModelEstimate {
	if account.Usage == (record.Usage{}) || m.Trials == 0 {
		return m
	}
	m.Usage, m.Measured = account.Usage.Times(times), true
	m.Requests = max(m.Requests, int(float64(account.Replies)*times))
	if !account.Unpriced {
		m.billedUSD = account.CostUSD * times
	}
	return m
}

func (p *Plan) usualTrial(model string, done *schedule.Ledger) (usd float64) {
	if done.Answered == 0 {
		return 0
	}
	for _, judge := range p.Judges() {
		usd += p.Run.Accounts[record.JudgeAccount(judge)].CostUSD / float64(p.Run.Counts.Answered)
	}
	return usd + p.Run.Accounts[model].CostUSD/trialsBehind(done)
}
