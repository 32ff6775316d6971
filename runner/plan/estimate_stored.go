package plan

import (
	"cmp"
	"context"
	"slices"

	"examen/data/record"
)

// mostMeasured is as many transcripts as are read to size each judge's prompts.
const mostMeasured = 2000

// estimateStored counts what the judges have yet to read, and sizes it from trials that are evenly spread.
func (l *Planner) estimateStored(
	ctx context.Context, p *Plan, judges map[string]*ModelEstimate, forget func(*record.Summary),
) error {
	due, t := map[string][]uint64{}, &record.Trial{} // by model, a trial for each request
	for s, err := range l.store.Summaries(ctx, p.Run.ID, 0) {
		if err != nil {
			return err
		}
		t.Summary = *s
		forget(&t.Summary)
		p.Assessor.Requests(t, p.Due, func(model string) { due[model] = append(due[model], t.Seq) })
	}
	for model, seqs := range due {
		var measured []uint64
		for stretch := range slices.Chunk(seqs, 1+len(seqs)/mostMeasured) {
			measured = append(measured, stretch[0])
		}
		tokens, prompts := int64(0), int64(0)
		for some := range slices.Chunk(slices.Compact(measured), 64) {
			trials, err := l.store.Trials(p.Run.ID, some)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			for _, t := range trials {
				forget(&t.Summary)
				p.Assessor.Prompts(t, p.Due, func(judge string, prompt []record.Step) {
					if judge == model {
						tokens, prompts = tokens+tokensOf(prompt), prompts+1
					}
				})
			}
		}
		m, requests := judges[model], int64(len(seqs))
		m.Trials, m.Requests = m.Trials+len(seqs), m.Requests+len(seqs)
		m.Usage.Input += tokens * requests / max(1, prompts)
		m.Usage.Output += verdictTokens * requests
	}
	return nil
}
