package plan

import (
	"cmp"
	"context"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/runner/assess/judge"
	"examen/runner/query"
)

// mostExcerpts is as many as a judge is given to group.
const mostExcerpts = 200

// Draft is a plan to have a judge group a flag's excerpts under labels.
type Draft struct {
	Judge    string
	Excerpts []judge.Excerpt
	Define   bool // the labels join the database's codebook
}

// PlanDraft plans to have options.Judge draft a codebook for a flag of a stored run.
func (l *Planner) PlanDraft(ctx context.Context, name, flag string, options Options) (*Plan, error) {
	p, err := l.planStored(ctx, name, options)
	if err != nil {
		return nil, err
	}
	picks, err := filter.ParseFlag(flag)
	if err := cmp.Or(err, query.CheckFlag(p.Run, p.Design, picks), p.checkJudge(options.Judge)); err != nil {
		return nil, err
	}
	seqs, err := l.sample(ctx, p.Run.ID, mostExcerpts, picks.Keeps)
	if err != nil {
		return nil, err
	}
	trials, err := l.store.Trials(p.Run.ID, seqs)
	if err != nil {
		return nil, err
	}
	draft := &Draft{Judge: options.Judge}
	for _, t := range trials {
		if excerpt, found := judge.ExcerptOf(t.Steps, picks.Found(&t.Summary)); found {
			draft.Excerpts = append(draft.Excerpts, excerpt)
		}
	}
	if draft.Excerpts == nil {
		return nil, record.InputErrorf("no trial of run %s has %s with a quote, so there is nothing to group",
			p.Run.ID, flag)
	}
	p.Reading = &Reading{Flag: flag, Draft: draft}
	if err := p.prepare(options); err != nil {
		return nil, err
	}
	usage := record.Usage{Input: tokensOf(judge.DraftPrompt(draft.Excerpts)), Output: draftTokens}
	p.add(ModelEstimate{Model: draft.Judge, Judge: true, Trials: len(draft.Excerpts), Requests: 1, Usage: usage})
	p.settleConsent(false)
	return p, nil
}

// Draft is nil for any other plan.
func (p *Plan) Draft() *Draft { return cmp.Or(p.Reading, &Reading{}).Draft }
