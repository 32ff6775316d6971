package runs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"examen/data/record"
	"examen/prompts"
	"examen/runner"
	"examen/runner/plan"
	"examen/ui/dashboard/task"
)

const ofYourOwn = "a new study"

// editRun opens a run's study, and then the form for its new version, with the run's own choices.
func (f *form) editRun(run *record.Run) {
	type found struct {
		path    string
		options plan.Options
	}
	task.Do(f.tasks, func(_ context.Context, lab *runner.Lab) (found, error) {
		design, err := lab.DB.Design(run.ID)
		if err != nil {
			return found{}, err
		}
		path, err := studyFile(run, design)
		return found{path, plan.OptionsOf(run, design)}, err
	}, func(own found) {
		f.options = own.options
		f.editFile(own.path)
	})
}

// studyFile is where a run's study was read from. One that is built in, or has gone, gets a new file.
func studyFile(run *record.Run, design *record.Design) (string, error) {
	switch {
	case design.ByCommand:
		return "", errors.New("that run asked your own agent; ask it again with `examen run STUDY -- COMMAND`")
	case design.Source == "":
		return "", fmt.Errorf("run %s has no study file", run.ID)
	}
	if _, err := os.Stat(design.File); err == nil {
		return shortPath(design.File), nil
	}
	return newFile(filepath.Base(run.Study), design.Source)
}

// shortPath shortens a path that is under the working folder.
func shortPath(path string) string {
	here, _ := os.Getwd() // without it, the path stays whole
	if inside, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return path
}

// newFile replaces none.
func newFile(stem, text string) (string, error) {
	for number, path := 2, stem+".yaml"; ; number, path = number+1, fmt.Sprintf("%s-%d.yaml", stem, number) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		_, err = file.WriteString(text)
		return path, errors.Join(err, file.Close())
	}
}

// edit opens the form's study, or a copy of it if it is built in.
func (f *form) edit() {
	if text, err := prompts.Builtin(f.name); err == nil {
		f.editNew(f.name, text)
	} else {
		f.editFile(f.name)
	}
}

func (f *form) editNew(stem, text string) {
	task.Do(f.tasks, func(context.Context, *runner.Lab) (string, error) { return newFile(stem, text) }, f.editFile)
}

func (f *form) editFile(path string) {
	absolute, _ := filepath.Abs(path) // so that no editor takes it for an option
	f.shell.Edit(absolute, func() { f.load(path) })
}

// keptOptions are those of an edited run that the form has no row for.
func keptOptions(o plan.Options) string {
	var kept []string
	for _, name := range o.Datasets {
		kept = append(kept, "--dataset "+shortPath(name))
	}
	if o.Repeats > 0 {
		kept = append(kept, fmt.Sprint("--repeats ", o.Repeats))
	}
	if o.Judge != "" {
		kept = append(kept, "--judge "+o.Judge)
	}
	if o.Batch {
		kept = append(kept, "--batch")
	}
	return strings.Join(kept, " ")
}
