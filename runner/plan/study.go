package plan

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"examen/analysis/audit"
	"examen/data/record"
	"examen/prompts"
	"examen/runner/provider"
)

// PlanRun plans a new run of a built-in study or a study file.
func (l *Planner) PlanRun(ctx context.Context, name string, options Options) (*Plan, error) {
	mayBeExport := !slices.Contains([]string{"", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(name)))
	if mayBeExport {
		if whole, err := readWholeStudy(name); err != nil {
			return nil, err
		} else if whole != nil {
			return l.planRepeat(ctx, whole, options)
		}
	}
	study, err := prompts.Load(name)
	if err != nil {
		return nil, err
	}
	p, err := l.newPlan(options)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(study.GuardKeys(p.Providers.Env.KeyIn), p.adjust(study, options)); err != nil {
		return nil, err
	}
	design, err := l.design(ctx, study, options)
	if err != nil {
		return nil, err
	}
	p.begin(design)
	design.Options = options.lasting()
	p.Run.Limit = cmp.Or(options.Limit, study.Limit)
	inStudy := func(path string, err error) error {
		if path == "judge" && options.Judge != "" {
			return err
		}
		return study.Errorf(path, "%w", err)
	}
	if err := p.appointJudge(cmp.Or(options.Judge, study.Judge), inStudy); err != nil {
		return nil, err
	}
	p.inputs, p.Warnings = study.Inputs(), append(p.Warnings, study.GiveAways(p.Design)...)
	for i := range p.Design.Datasets {
		p.Warnings = append(p.Warnings, audit.Describe(&p.Design.Datasets[i]).Warnings()...)
	}
	return p, l.complete(ctx, p, options, nil)
}

// adjust applies the options that change the study, and checks its models.
func (p *Plan) adjust(study *prompts.Study, options Options) error {
	study.Repeats = cmp.Or(options.Repeats, study.Repeats)
	given := len(options.Models) > 0
	if given {
		study.Models = options.Models
	}
	if options.Command != nil && !given {
		study.Models = modelsOfCommand(study.Models)
	}
	if len(study.Models) == 0 {
		return record.InputErrorf("study %s names no model; add --model PROVIDER/NAME, "+
			"or --model sim/swayed to try a simulated one", study.Name)
	}
	for i, model := range study.Models {
		if err := p.checkModel(model); err != nil && given {
			return err
		} else if err != nil {
			return study.Errorf(fmt.Sprintf("models[%d]", i), "%w", err)
		}
	}
	study.Models = unique(study.Models)
	for prefix, settings := range study.Given() {
		params, _ := settings.Params.JSON() // checked when the study was read
		if err := provider.CheckParams(params); err != nil {
			return study.Errorf(prefix+"params", "%w", err)
		}
	}
	if len(options.Datasets) > 0 {
		if err := study.UseDatasets(options.Datasets); err != nil {
			return err
		}
	}
	_, err := study.Choose(options.Conditions)
	return err
}

func unique(names []string) (each []string) {
	for _, name := range names {
		if !slices.Contains(each, name) {
			each = append(each, name)
		}
	}
	return each
}

func (l *Planner) design(ctx context.Context, study *prompts.Study, o Options) (design *record.Design, err error) {
	in := prompts.Inputs{Materials: l.Materials, Only: o.Conditions, ByCommand: o.Command != nil}
	if study.Scenario == nil {
		if in.Datasets, err = study.LoadDatasets(ctx, l.Materials); err != nil {
			return nil, err
		}
		if design, err = study.Design(ctx, in); err != nil {
			return nil, err
		}
		return design, addStudyFlags(study, design, nil)
	}
	loaded, err := loadScenario(study, in.ByCommand)
	if err != nil {
		return nil, err
	}
	in.Datasets, in.Instruction, in.Flags = []record.Dataset{loaded.Dataset()}, loaded.Instruction, loaded.Rules.Flags()
	in.Texts = loaded.Texts()
	if design, err = study.Design(ctx, in); err != nil {
		return nil, err
	}
	design.Scenario, design.ScenarioFiles = loaded.Source.YAML, loaded.Source.Files
	design.Outcome, design.Flags = loaded.Rules.Outcome(), loaded.Checks()
	err = addStudyFlags(study, design, in.Flags)
	design.Outcome = cmp.Or(design.Outcome, record.Akrasia)
	return design, err
}
