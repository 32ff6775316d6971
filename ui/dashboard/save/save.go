// Package save asks where to write a file, and writes it. It refuses the names
// that the commands refuse for -o.
package save

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"

	"examen/data/textfile"
	"examen/runner"
	"examen/runner/query"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
	"examen/ui/outfile"
	"examen/ui/report"
)

// Saver writes files in the background.
type Saver struct {
	Shell   screen.Shell
	Tasks   *task.Runner
	Version string // of examen, for a report's methods
}

// Form is one way to write something.
type Form struct {
	Format, About string
	Write         func(ctx context.Context, lab *runner.Lab, path string, w io.Writer) error
}

// Run offers a run's report, as a view has it, and its trials.
func (s *Saver) Run(id string, view query.View) {
	asReport := func(format report.Format, about string) Form {
		return Form{string(format), about, func(ctx context.Context, lab *runner.Lab, _ string, w io.Writer) error {
			doc, err := report.Load(ctx, lab.DB, []string{id}, view, format)
			if err != nil {
				return err
			}
			doc.Version = s.Version
			return report.Write(w, format, doc)
		}}
	}
	writeStudy := func(_ context.Context, lab *runner.Lab, _ string, w io.Writer) error {
		run, err := lab.DB.Run(id)
		if err != nil {
			return err
		}
		return lab.WriteStudy(w, run, false)
	}
	reports := []Form{
		asReport(report.HTML, "the report, as one page to publish"),
		asReport(report.Markdown, "the report, as Markdown"),
		asReport(report.JSON, "the report's figures"),
		asReport(report.LaTeX, "the report's tables, for LaTeX"),
	}
	study := Form{"study", "the study, to repeat with `examen run`", writeStudy}
	forms := slices.Concat(reports, trialForms(query.Query{Run: id}), []Form{study})
	s.Offer("Export run "+id, "examen-run-"+id, forms...)
}

// Selection offers the trials that a query picks from its run.
func (s *Saver) Selection(q query.Query) {
	s.Offer("Export the listed trials of run "+q.Run, "examen-run-"+q.Run+"-selection", trialForms(q)...)
}

func trialForms(q query.Query) []Form {
	form := func(format, about string) Form {
		return Form{format, about, func(ctx context.Context, lab *runner.Lab, path string, w io.Writer) error {
			return lab.Export(ctx, q, format, path, w)
		}}
	}
	return []Form{
		form("jsonl", "the trials, to import again"),
		form("csv", "the trials, for pandas, R or a spreadsheet"),
		form("inspect", "the trials, as an Inspect log"),
	}
}

// Offer asks for a form, and then for a name, which is stem and an extension to begin with.
func (s *Saver) Offer(title, stem string, forms ...Form) {
	p := &widget.Picker{Title: title}
	for _, form := range forms {
		extension := outfile.Extension(form.Format)
		name, suggested := extension[1:], stem+extension
		if slices.ContainsFunc(p.Choices, func(c widget.Choice) bool { return c.Value == name }) {
			name, suggested = form.Format, stem+"-"+form.Format+extension
		}
		ask := func() { s.askPath(form, suggested, "") }
		p.Choices = append(p.Choices, widget.Choice{Value: name, Note: form.About, Do: ask})
	}
	s.Shell.Ask(p)
}

func (s *Saver) askPath(form Form, suggested, prompt string) {
	s.Shell.Ask(&widget.Picker{Title: "Save as", Prompt: prompt, Text: suggested, Free: true, One: func(path string) {
		if path != "" {
			s.check(form, path)
		}
	}})
}

// target is what stands at a path.
type target struct {
	exists  bool
	refusal error
}

func (s *Saver) check(form Form, path string) {
	task.Do(s.Tasks, func(_ context.Context, lab *runner.Lab) (target, error) {
		return inspect(lab, path, form.Format), nil
	}, func(found target) {
		switch {
		case found.refusal != nil:
			s.askPath(form, path, "Not saved. "+found.refusal.Error()+".")
		case found.exists:
			s.Shell.Ask(widget.Confirm("Replace it?", path+" exists already.", func() { s.write(form, path) }))
		default:
			s.write(form, path)
		}
	})
}

func inspect(lab *runner.Lab, path, format string) target {
	_, missing := os.Stat(path)
	_, otherFormat := outfile.Format(path, format, format)
	return target{missing == nil, cmp.Or(lab.CheckOutput(path), otherFormat, textfile.CheckWritable(path))}
}

func (s *Saver) write(form Form, path string) {
	s.Shell.Say("Saving " + path + "…")
	s.Tasks.Go(func(ctx context.Context, lab *runner.Lab) error {
		return textfile.Write(path, func(w io.Writer) error { return form.Write(ctx, lab, path, w) })
	}, func() { s.Shell.Say("Saved " + path + ".") })
}
