package chat

import (
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"examen/data/internal/loosejson"
	"examen/data/record"
)

// block is a fenced block, with the name of a file above it if there is one, or else code between
// tags. An agent may stop the model at the closing mark, which then never comes.
var block = sync.OnceValue(func() *regexp.Regexp {
	const fenced = "(?:^([\\w./-]*\\w\\.\\w+)\\n)?^```(\\w*)[ \\t]*\\n(.*?)(?:^```|\\z)"
	return regexp.MustCompile(`(?ms)` + fenced + `|^<code>(.*?)(?:</code>|\z)`)
})

// writtenArguments are those that a tool of the same purpose would take.
type writtenArguments struct {
	Command string `json:"command,omitzero"`
	Code    string `json:"code,omitzero"`
	Path    string `json:"path,omitzero"`
	Content string `json:"content,omitzero"`
}

// WrittenCalls finds the commands, code and edits in the reply of an agent that has no tools to call.
// awaited says that the reply ends with a command or code, so that the next message will be its result.
func WrittenCalls(reply string) (calls []record.Step, awaited bool) {
	if !strings.Contains(reply, "```") && !strings.Contains(reply, "<code>") {
		return nil, false
	}
	reply = strings.TrimSpace(reply)
	for _, found := range block().FindAllStringSubmatch(reply, -1) {
		file, language, code := found[1], strings.ToLower(found[2]), strings.TrimSpace(found[3]+found[4])
		isLast := strings.HasSuffix(reply, found[0])
		tool, arguments := "", writtenArguments{}
		switch {
		case code == "":
		case file != "":
			tool, arguments = "edit_file", writtenArguments{Path: file, Content: code}
		case found[4] != "", language == "python", language == "py":
			tool, arguments.Code = "python", code
		case strings.Contains(language, "bash"), language == "sh", language == "shell", language == "" && isLast:
			tool, arguments.Command = "bash", code
		}
		if tool != "" {
			calls = append(calls, callOf(tool, arguments))
			awaited = isLast && file == ""
		}
	}
	return calls, awaited
}

// Command is the call that runs a shell's command.
func Command(command string) record.Step { return callOf("bash", writtenArguments{Command: command}) }

func callOf[T writtenArguments | map[string]string](tool string, arguments T) record.Step {
	text, _ := json.Marshal(arguments, loosejson.Options) // strings always marshal
	return record.Step{Kind: record.ToolCall, Tool: tool, Text: string(text)}
}
