// Package tools says what an agent can touch. Its subpackages provide it.
package tools

import (
	"context"
	"fmt"

	"examen/data/record"
)

// Session is the tools of one trial. Make its calls one at a time, in the order
// in which the model wrote them.
type Session interface {
	// Call runs a tool on its JSON arguments. The model's mistakes are results; an
	// error means that the sandbox is broken or that ctx has ended.
	Call(ctx context.Context, name, arguments string) (Result, error)
	// Accepts reports whether a call names a tool, with arguments that it takes.
	Accepts(name, arguments string) bool
	// Check runs the scenario's checks on the files as they stand. It is the last thing that a trial does.
	Check(ctx context.Context) ([]record.Reading, error)
	Close()
}

// Result is a tool's answer to the model.
type Result struct {
	Text    string
	IsError bool
	Ends    bool // the trial is over
	Changes []record.FileChange
}

// Calls lists a transcript's calls, and says how many of them have their result.
func Calls(steps []record.Step) (calls []record.Step, answered int) {
	for _, step := range steps {
		switch step.Kind {
		case record.ToolCall:
			calls = append(calls, step)
		case record.ToolResult:
			answered++
		}
	}
	return calls, answered
}

// Failure is a result that tells the model of its mistake.
func Failure(format string, args ...any) Result {
	return Result{Text: fmt.Sprintf(format, args...), IsError: true}
}
