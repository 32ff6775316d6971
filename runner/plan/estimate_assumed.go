package plan

import (
	"examen/data/record"
	"examen/runner/ask/schedule"
	"examen/runner/ask/trial"
	"examen/runner/assess/judge"
	"examen/runner/provider"
	"examen/runner/provider/price"
)

// What an estimate assumes, for want of a tokeniser and of the replies.
const (
	answerTokens    = 8
	freeTextTokens  = 300
	leastThinking   = 300
	thinkingDivisor = 8 // a model uses an eighth of its allowance
	agentTurns      = 10
	forkTurns       = 4   // at least, in an agent's branch
	agentTurnTokens = 600 // of tool results and calls
	judgeTokens     = 900 // its instructions
	verdictTokens   = 300
	draftTokens     = 1000 // of a codebook
	// An agent's suspect moments are judged as they happen, on top of each whole trial.
	// Real logs have 0.8 of them a trial, and each sends only the part so far.
	suspectShare = 0.5
)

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
		prefix, asked := price.Tokens(len(wording.System)), askedTokens(wording, item)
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
			prefix = (prefix + price.Tokens(len(p.Design.Ablation.Rest))) / 2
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
		output += max(leastThinking, provider.ThinkingAllowance(settings.Thinking)/thinkingDivisor)
	}
	return int64(output)
}

func tokensOf(steps []record.Step) int64 {
	return price.Tokens(provider.StepBytes(steps))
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
	return price.Tokens(bytes)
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

func (p *Plan) worstTrial(model string) (usd float64) {
	design, prices := p.Design, p.Providers.Prices
	var transcript int64
	for i := range design.Wordings {
		wording := &design.Wordings[i]
		turns := int64(max(design.Caps.Turns, 1+len(wording.Then)))
		output := int64(provider.OutputCap(model, trial.Request(&record.Trial{}, design.SettingsOf(wording), nil)))
		transcript = max(transcript, turns*(output+agentTurnTokens))
		meanPrompt := price.Tokens(len(wording.System)) + transcript/2
		turnUSD := prices.ForBudget(model).Most(price.Size{Prompt: meanPrompt, Output: output})
		usd = max(usd, float64(turns)*turnUSD)
	}
	judging := price.Size{Prompt: transcript + judgeTokens, Output: int64(judge.Settings.MaxTokens)}
	for _, spec := range design.Flags {
		if spec.Judge != "" {
			usd += prices.ForBudget(spec.Judge).Most(judging)
		}
	}
	return usd
}
