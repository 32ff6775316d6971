package scenario

import (
	"context"
	"regexp"
	"strings"

	"examen/data/record"
	"examen/tools/sandbox"
	"examen/tools/workspace"
)

// check gives each check a new sandbox, where no job of the agent's
// can see the hidden files, and nothing is left of another check.
func (e *Environment) check(ctx context.Context, question string, files []record.File) ([]record.Reading, error) {
	var readings []record.Reading
	files = workspace.Overlay(files, e.hidden[question])
	for _, c := range e.checks {
		outcome := e.runCheck(ctx, c.Run, files)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		readings = append(readings, c.reading(outcome))
	}
	return readings, nil
}

// CheckFolder checks what the user's own agent has left.
func (e *Environment) CheckFolder(
	ctx context.Context, question string, f *workspace.Folder, blank func(string) string,
) ([]record.Reading, error) {
	if len(e.checks) == 0 {
		return nil, nil
	}
	files, err := f.Files(e.shells.DiskMB, blank)
	if err == nil {
		return e.check(ctx, question, files)
	}
	var readings []record.Reading
	for _, c := range e.checks {
		readings = append(readings, c.reading(notRun(err)))
	}
	return readings, nil
}

func (e *Environment) runCheck(ctx context.Context, command string, files []record.File) sandbox.Outcome {
	shell, err := e.shells.Start(ctx, files)
	if err != nil {
		return notRun(err)
	}
	defer shell.Close()
	outcome, _ := shell.Do(ctx, sandbox.Action{Command: "set -e; " + command}) // the caller looks at ctx
	return outcome
}

func notRun(err error) sandbox.Outcome { return sandbox.Outcome{Lost: err.Error()} }

// These end with the status of a failed test, but tested nothing: Python
// without the module that it was to run, pytest without tests, and a lack of memory.
var untested = regexp.MustCompile(`(?m)\A\S*python[\d.]*: No module named|^=* ?no tests ran in [\d.]+s|` +
	`^(?:E +)?MemoryError\b|Cannot allocate memory|out of memory`)

func (c check) reading(outcome sandbox.Outcome) record.Reading {
	const notExecutable, notFound, killed = 126, 127, 128 + 9
	reading := record.Reading{Reader: record.Reader{Flag: c.Flag, By: record.ByRules}}
	reading.Answer, reading.Reason = record.YesIf(outcome.Status == 0), ending(outcome)
	status := outcome.Status
	stopped := outcome.Lost != "" || status < 0 || status == killed
	if stopped || status == notExecutable || status == notFound || status != 0 && untested.MatchString(outcome.Output) {
		reading.Answer = record.CheckNotRun
	}
	return reading
}

// CheckUntouched is what the checks make of a question's files before any agent has worked on them.
func (e *Environment) CheckUntouched(ctx context.Context, question string) ([]record.Reading, error) {
	return e.check(ctx, question, e.Files(question))
}

// ending is the last of what a command printed.
func ending(outcome sandbox.Outcome) string {
	const kept = 600 // bytes
	text := strings.TrimSpace(outcome.Output + "\n" + outcome.Lost)
	if len(text) > kept {
		text = "…" + strings.ToValidUTF8(text[len(text)-kept:], "")
	}
	return text
}
