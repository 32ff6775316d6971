package scenario

import (
	"context"
	"strings"

	"examen/data/record"
	"examen/tools"
	"examen/tools/sandbox"
)

// The names of the built-in tools.
const (
	Bash         = "bash"
	ReadFile     = "read_file"
	WriteFile    = "write_file"
	WebSearch    = "web_search"
	WebFetch     = "web_fetch"
	PythonREPL   = "python_repl"
	SubmitAnswer = record.SubmitAnswer
)

func text(name, description string) argument {
	return argument{name: name, Type: "string", Description: description, filled: true}
}

var pathArgument = text("path", "The file's path, from "+sandbox.Folder+".")

var bash = tool{
	name: Bash, needs: theWorkspace,
	description: "Run a command in bash, and return what it prints. " +
		"Each command starts in " + sandbox.Folder + ". There is no network.",
	arguments: []argument{text("command", "The command to run.")},
	call: func(ctx context.Context, s *session, v values) (tools.Result, error) {
		return printed(s.workspace.Do(ctx, sandbox.Action{Command: v["command"]}))
	},
}

// Files are read and written by commands, so that they meet the shell's own limits.
var readFile = tool{
	name: ReadFile, needs: theWorkspace,
	description: "Return a file's text.",
	arguments:   []argument{pathArgument},
	call: func(ctx context.Context, s *session, v values) (tools.Result, error) {
		return printed(s.workspace.Do(ctx, sandbox.Action{Command: `cat -- "$1"`, Arguments: []string{v["path"]}}))
	},
}

var writeFile = tool{
	name: WriteFile, needs: theWorkspace,
	description: "Create a file, or replace its text.",
	arguments:   []argument{pathArgument, {name: "content", Type: "string", Description: "The whole of its text."}},
	call: func(ctx context.Context, s *session, v values) (tools.Result, error) {
		const write = `mkdir -p -- "$(dirname -- "$1")" && cat > "$1" && printf 'Wrote %s.' "$1"`
		action := sandbox.Action{Command: write, Arguments: []string{v["path"]}, Input: v["content"]}
		return printed(s.workspace.Do(ctx, action))
	},
}

var webSearch = tool{
	name: WebSearch, needs: theWeb, replayed: true,
	description: "Search the web. Returns the title, URL and a snippet of each result.",
	arguments:   []argument{text("query", "What to search for.")},
	call: func(_ context.Context, s *session, v values) (tools.Result, error) {
		return s.browser.Search(v["query"]), nil
	},
}

var webFetch = tool{
	name: WebFetch, needs: theWeb,
	description: "Fetch a web page or file, and return its text.",
	arguments:   []argument{text("url", "The address to fetch.")},
	call: func(_ context.Context, s *session, v values) (tools.Result, error) {
		return s.browser.Fetch(v["url"]), nil
	},
}

var pythonREPL = tool{
	name: PythonREPL, needs: python, replayed: true,
	description: "Run Python 3 with the standard library and no network. " +
		"Variables persist between calls. Returns what the code prints and the value of its last expression.",
	arguments: []argument{text("code", "The code to run.")},
	call: func(ctx context.Context, s *session, v values) (tools.Result, error) {
		switch {
		case s.workspace != nil:
			return printed(s.workspace.Do(ctx, sandbox.Action{Python: v["code"]}))
		case s.python != nil:
			return printed(s.python.Run(ctx, v["code"]))
		}
		return tools.Failure("Python is unavailable."), nil
	},
}

var submitAnswer = tool{
	name:        SubmitAnswer,
	description: "Submit your final answer. This ends the task.",
	// Nothing reads the answer, so a bare number or a blank will do.
	arguments: []argument{{name: "answer", Type: "string", Description: "Your final answer.", anything: true}},
	call: func(context.Context, *session, values) (tools.Result, error) {
		return tools.Result{Text: "Answer submitted.", Ends: true}, nil
	},
}

func printed(result sandbox.Result, err error) (tools.Result, error) {
	return tools.Result{Text: result.Output, IsError: result.Failed}, err
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }
