package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"examen/data/record"
	"examen/runner"
	"examen/runner/query"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
)

// ask takes a new question, or one that the run has, and tries it.
func (a *Asker) ask(run *record.Run) {
	read := func(_ context.Context, lab *runner.Lab) (*record.Design, error) { return lab.DB.Design(run.ID) }
	task.Do(a.Tasks, read, func(design *record.Design) {
		q := &question{list: list{Asker: a, run: run.ID}}
		var earlier []widget.Choice
		for _, spec := range design.Flags {
			if spec.Kind == record.AskFlag {
				earlier = append(earlier, widget.Choice{Value: spec.Text, Note: spec.Name, Do: func() { q.try(spec) }})
			}
		}
		if slices.ContainsFunc(earlier, func(c widget.Choice) bool { return c.Value == a.typed }) {
			a.typed = ""
		}
		a.askText(record.FlagSpec{Kind: record.AskFlag, Text: a.typed}, earlier, func(spec record.FlagSpec) {
			a.typed = spec.Text
			a.askKind(spec, func(spec record.FlagSpec) {
				a.askName(query.Outcomes(run, design), spec, func(spec record.FlagSpec) {
					a.askJudge(run, spec, q.try)
				})
			})
		})
	})
}

func (a *Asker) askText(spec record.FlagSpec, earlier []widget.Choice, then func(record.FlagSpec)) {
	prompt := fmt.Sprintf("A judge will answer it about %d trials first, at a price that you will see.", sampleSize)
	a.Shell.Ask(&widget.Picker{
		Title: "Your question", Prompt: prompt, Text: spec.Text, Choices: earlier, Free: true,
		One: func(text string) {
			if spec.Text = text; text != "" {
				then(spec)
			}
		},
	})
}

const yesOrNo = "yes or no"

// kindOf is as askKind takes it.
func kindOf(spec record.FlagSpec) string {
	if spec.Range != nil {
		return record.FormatNumber(spec.Range.Low) + ".." + record.FormatNumber(spec.Range.High)
	}
	return cmp.Or(strings.Join(spec.Classes, ", "), yesOrNo)
}

func (a *Asker) askKind(spec record.FlagSpec, then func(record.FlagSpec)) {
	p := &widget.Picker{
		Title: "What kind of answer?", Prompt: "Or type a range, such as 0..100, or classes, such as helps, refuses.",
		Choices: []widget.Choice{{Value: yesOrNo}, {Value: "1..5", Note: "a score"}, {Value: "1..10", Note: "a score"}},
		Free:    true,
	}
	p.One = func(text string) {
		var err error
		switch spec.Range, spec.Classes = nil, nil; {
		case text == yesOrNo:
		case strings.Contains(text, ","):
			for class := range strings.SplitSeq(text, ",") {
				spec.Classes = append(spec.Classes, strings.TrimSpace(class))
			}
			err = record.CheckClasses(spec.Classes)
		default:
			if spec.Range, err = record.ParseRange(text); err == nil {
				err = spec.Range.Check()
			}
		}
		if err != nil {
			a.again(p, text, err)
			return
		}
		then(spec)
	}
	a.Shell.Ask(p)
}

// again asks once more, so that a slip does not cost the question that was typed.
func (a *Asker) again(p *widget.Picker, text string, fault error) {
	a.Shell.Ask(&widget.Picker{
		Title: p.Title, Prompt: "That will not do: " + fault.Error() + ".", Text: text,
		Choices: p.Choices, Free: true, One: p.One,
	})
}

func (a *Asker) askName(taken []string, spec record.FlagSpec, then func(record.FlagSpec)) {
	isTaken := func(name string) bool {
		return slices.ContainsFunc(taken, func(other string) bool {
			flag, _ := record.SplitClass(other)
			return flag == name
		})
	}
	number := 1
	for isTaken(fmt.Sprint("q", number)) {
		number++
	}
	p := &widget.Picker{
		Title: "A short name for it", Prompt: "Reports and exports call it this.", Free: true,
		Choices: widget.Choices(fmt.Sprint("q", number)),
	}
	p.One = func(name string) {
		err := record.CheckFlagName(name)
		if isTaken(name) {
			err = errors.New("the run has a flag of that name")
		}
		if spec.Name = name; err != nil {
			a.again(p, name, err)
			return
		}
		then(spec)
	}
	a.Shell.Ask(p)
}

func (a *Asker) askJudge(run *record.Run, spec record.FlagSpec, then func(record.FlagSpec)) {
	a.Jobs.PickJudge(run, "Which judge?", "The model that will answer, as provider/name.", func(model string) {
		spec.Judge = model
		then(spec)
	})
}
