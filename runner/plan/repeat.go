package plan

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"examen/data/dataset"
	"examen/data/record"
	"examen/data/textfile"
	"examen/prompts"
	"examen/runner/assess/judge"
)

// wholeStudy is a run's study with every prompt worded and every item, so that it needs no other file.
type wholeStudy struct {
	Version  int             `json:"examen_study"`
	Checksum string          `json:"sha256"` // of the rest, which only examen can be trusted to keep consistent
	Limit    int             `json:"limit,omitempty"`
	Design   *record.Design  `json:"design"`
	Items    [][]record.Item `json:"items"` // by dataset
}

func (s wholeStudy) checksum() string {
	s.Checksum = ""
	text, _ := json.Marshal(s) // it has been JSON before
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// WriteStudy writes a run's study, as it was written or as a file that `run` repeats.
func (l *Planner) WriteStudy(w io.Writer, run *record.Run, asWritten bool) error {
	design, err := l.store.Design(run.ID)
	switch {
	case err != nil:
		return err
	case !design.Kind.Asked():
		return record.InputErrorf("run %s was imported or watched, so it has no study", run.ID)
	case asWritten && design.Source == "":
		return record.InputErrorf("run %s did not keep its YAML; --format study repeats it", run.ID)
	case asWritten:
		_, err := io.WriteString(w, design.Source)
		return err
	}
	if err := l.store.LoadItems(run.ID, design); err != nil {
		return err
	}
	design.Inputs, design.File, design.Options = nil, "", nil // paths on this machine
	study := wholeStudy{Version: 1, Limit: run.Limit, Design: design}
	for _, set := range design.Datasets {
		study.Items = append(study.Items, set.Items)
	}
	study.Checksum = study.checksum()
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(study)
}

func readWholeStudy(path string) (*wholeStudy, error) {
	text, err := textfile.Read(path, dataset.MaxMB)
	if err != nil {
		return nil, err
	}
	var study wholeStudy
	_ = json.Unmarshal([]byte(text), &study) // the checksum finds any damage
	if study.Version == 0 {
		return nil, nil // a study of the user's own may be written as JSON
	}
	if study.Design == nil || len(study.Items) != len(study.Design.Datasets) || study.Checksum != study.checksum() {
		return nil, record.InputErrorf("%s has changed since examen wrote it, or is from a later examen; "+
			"to change a study, edit its YAML, which `examen export --format yaml` gives", path)
	}
	for i, items := range study.Items {
		study.Design.Datasets[i].Items = items
	}
	absolute, err := filepath.Abs(path)
	study.Design.Inputs = []string{absolute}
	return &study, err
}

// planRepeat plans a new run of a whole study.
func (l *Planner) planRepeat(ctx context.Context, study *wholeStudy, options Options) (*Plan, error) {
	if len(options.Datasets)+len(options.Conditions) > 0 {
		return nil, record.InputErrorf("an exported study repeats as it was, " +
			"so it takes neither --dataset nor --condition")
	}
	p, err := l.newPlan(options)
	if err == nil {
		err = p.adopt(study.Design, options)
	}
	if err != nil {
		return nil, err
	}
	p.Run.Limit = cmp.Or(options.Limit, study.Limit)
	p.inputs = []prompts.Input{{Path: study.Design.Inputs[0], Target: study.Design.Inputs[0]}}
	return p, l.complete(ctx, p, options, nil)
}

// adopt makes the plan one of a new run, from a design that has run before.
func (p *Plan) adopt(design *record.Design, options Options) error {
	kept := judgeToKeep(design, options.Models)
	if len(options.Models) > 0 {
		design.Models = unique(options.Models)
	}
	for _, model := range design.Models {
		if err := p.checkModel(model); err != nil {
			return err
		}
	}
	design.Repeats, design.Passes = cmp.Or(options.Repeats, design.Repeats), true
	design.Kind = design.KindToAsk()
	p.begin(design)
	if noneNamed := kept == "" && options.Judge == ""; noneNamed || kept == NoJudge || options.Judge == NoJudge {
		WithoutAkrasiaJudge(design, p.Run)
	}
	asInput := func(_ string, err error) error { return record.InputErrorf("%w", err) }
	return p.appointJudge(cmp.Or(options.Judge, kept), asInput)
}

// judgeToKeep is empty where the default should be worked out again for other models.
func judgeToKeep(design *record.Design, models []string) string {
	hasJudge := func(spec record.FlagSpec) bool { return judge.Reads(spec) || spec.Arbiter != "" }
	i := slices.IndexFunc(design.Flags, hasJudge)
	if i < 0 {
		return NoJudge
	}
	named := cmp.Or(design.Flags[i].Judge, design.Flags[i].Arbiter)
	isQuestion := func(spec record.FlagSpec) bool { return judge.Reads(spec) && spec.Kind != record.AkrasiaFlag }
	wasDefault := named == design.Models[0] && !slices.ContainsFunc(design.Flags, isQuestion)
	cannotJudge := record.Simulated(named) && slices.ContainsFunc(models, isReal)
	if len(models) > 0 && (wasDefault || cannotJudge) {
		return ""
	}
	return named
}
