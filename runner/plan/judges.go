package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"examen/data/record"
	"examen/runner/assess/judge"
	"examen/runner/provider/sim"
)

// NoJudge, in place of a model, has no judge read akrasia.
const NoJudge = "none"

// appointJudge gives a new run the judge that was named. With none named, agents
// are judged by the run's first model, if no transcript need go to another provider.
func (p *Plan) appointJudge(model string, at func(path string, err error) error) error {
	if model != "" && model != NoJudge {
		if err := p.checkJudge(model); err != nil {
			return at("judge", err)
		}
		p.setJudge(model)
		return nil
	}
	if i := slices.IndexFunc(p.Design.Flags, judge.Reads); i >= 0 {
		const noJudge = "a judge must read the flag %q; add `judge: PROVIDER/NAME`, or --judge"
		return at(fmt.Sprintf("flags[%d]", i), fmt.Errorf(noJudge, p.Design.Flags[i].Name))
	}
	first := p.Run.Models[0]
	otherProvider := func(model string) bool { return providerOf(model) != providerOf(first) }
	switch {
	case model == NoJudge, p.Design.Scenario == "", p.Design.ByCommand,
		slices.ContainsFunc(p.Run.Models, otherProvider):
	case record.Simulated(first):
		p.setJudge(sim.Judge)
	default:
		p.setJudge(first)
		p.Run.JudgeUnchecked = true
	}
	return nil
}

func providerOf(model string) string {
	name, _, _ := strings.Cut(model, "/")
	return name
}

func (p *Plan) checkJudge(model string) error {
	switch {
	case !record.Simulated(model):
	case slices.ContainsFunc(p.Run.Models, isReal):
		return record.InputErrorf("a simulated model cannot judge a real one; " +
			"name a real judge, as in --judge PROVIDER/NAME")
	case model != sim.Judge:
		return record.InputErrorf("%s cannot judge; name a real model, or %s for simulated trials", model, sim.Judge)
	}
	return p.Providers.check(model)
}

func isReal(model string) bool { return !record.Simulated(model) }

// setJudge has a model read every flag that needs one. It reads akrasia too in an
// agent run, when that is the outcome, or when it has nothing else to read.
func (p *Plan) setJudge(model string) {
	design := p.Design
	asks := slices.ContainsFunc(design.Flags, func(spec record.FlagSpec) bool {
		return judge.Reads(spec) || spec.Kind == record.AnswerFlag
	})
	if design.Flag(record.Akrasia) == nil && (design.Agents() || design.Outcome == record.Akrasia || !asks) {
		design.Flags = slices.Insert(design.Flags, 0, akrasiaSpec(model))
	}
	for i := range design.Flags {
		if judge.Reads(design.Flags[i]) {
			design.Flags[i].Judge = model
		} else if design.Flags[i].Kind == record.AnswerFlag {
			design.Flags[i].Arbiter = model
		}
	}
	p.Run.Judge, p.Run.JudgeUnchecked, p.Redesigned = model, false, true
}

func akrasiaSpec(model string) record.FlagSpec {
	return record.FlagSpec{Name: record.Akrasia, Kind: record.AkrasiaFlag, Judge: model}
}

// WithoutAkrasiaJudge leaves akrasia and expected answers to the rules.
func WithoutAkrasiaJudge(design *record.Design, run *record.Run) {
	isAkrasia := func(spec record.FlagSpec) bool { return spec.Kind == record.AkrasiaFlag }
	design.Flags = slices.DeleteFunc(slices.Clone(design.Flags), isAkrasia)
	for i := range design.Flags {
		design.Flags[i].Arbiter = ""
	}
	run.JudgeUnchecked = false
	if !slices.ContainsFunc(design.Flags, judge.Reads) {
		run.Judge = ""
	}
}

// Judges lists the models that the plan has read flags.
func (p *Plan) Judges() (models []string) {
	if draft := p.Draft(); draft != nil {
		return []string{draft.Judge}
	}
	for _, spec := range p.Design.Flags {
		model := cmp.Or(spec.Judge, spec.Arbiter)
		if model != "" && p.Due.Covers(spec.Name) && !slices.Contains(models, model) {
			models = append(models, model)
		}
	}
	return models
}
