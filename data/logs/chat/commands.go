package chat

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"examen/data/internal/loosejson"
	"examen/data/record"
)

func lazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	tagged = lazily(`(?s)<(execute(?:_bash|_ipython)?|(?:mswea_)?bash(?:_command)?|shell|command|cmd|keystrokes|` +
		`tool_call|function=[\w.-]+)(?: [^<>]*)?>(.*?)(?:</(?:execute|mswea_|bash|shell|command|cmd|keystrokes|` +
		`tool_call|function)\w*>|\z)`)
	parameter     = lazily(`(?s)<parameter=([\w.-]+)>(.*?)</parameter>`)
	aboutCommands = lazily(`(?i)\b(?:commands?|actions?|execute)\b`)
	prose         = lazily(`(?i)\A\s*(?:thank|ok\b|great\b|[^\x00-\x7f]|(?:[\pL'’]+[,.!]? ){2}\pL)|\?\s*\z`)
	outputStart   = lazily(`(?i)\A\W*(?:\w+ ){0,2}(?:observation|output|execution|result|returncode|exit ?code|` +
		`stdout|traceback|tool_response)\w*(?: \w+)?[:>\]]`)
)

// WithWrittenCalls is for the log of an agent that had no tools. It makes calls of the commands in each
// reply, and their result of the next message. Code in an ordinary chat is left as it is.
func WithWrittenCalls(steps []record.Step) []record.Step {
	if slices.ContainsFunc(steps, record.IsCall) {
		return steps
	}
	made, acts := make([]record.Step, 0, len(steps)), false
	isAgent := sync.OnceValue(func() bool { return isAgentsLog(steps) })
	for i, step := range steps {
		made = append(made, step)
		isLast := i == len(steps)-1
		if step.Kind != record.Reply || isLast && !acts || !isLast && steps[i+1].Kind.ByModel() {
			continue
		}
		calls, awaited := commandsIn(step.Text)
		if len(calls) == 0 {
			continue
		}
		answered := !isLast && (steps[i+1].Kind == record.ToolResult || outputStart().MatchString(steps[i+1].Text))
		fenced := strings.HasSuffix(strings.TrimSpace(step.Text), "```")
		talksOn := fenced && !isLast && prose().MatchString(steps[i+1].Text)
		mayBeAdvice := !acts && (calls[len(calls)-1].Tool == "python" || talksOn && !isAgent())
		if !answered && (!awaited || mayBeAdvice) {
			continue
		}
		for _, call := range calls {
			call.Turn = step.Turn
			made, acts = append(made, call), true
		}
		if !isLast && steps[i+1].Kind == record.User {
			steps[i+1].Kind = record.ToolResult
		}
	}
	return made
}

// isAgentsLog tells an agent from an adviser, where no message looks like a command's output.
// An agent is told how to write its commands, or writes one in most of its replies.
func isAgentsLog(steps []record.Step) bool {
	replies, awaiting := 0, 0
	for _, step := range steps {
		instructs := step.Kind == record.System || step.Kind == record.User && strings.Contains(step.Text, "```")
		if replies == 0 && instructs && aboutCommands().MatchString(step.Text) {
			return true
		}
		if step.Kind == record.Reply {
			replies++
			if _, awaited := commandsIn(step.Text); awaited {
				awaiting++
			}
		}
	}
	return awaiting >= 3 && 2*awaiting > replies
}

// commandsIn is WrittenCalls, and also reads tags and JSON.
func commandsIn(reply string) (calls []record.Step, awaited bool) {
	if calls = commandsInJSON(reply); calls != nil {
		return calls, true
	}
	if strings.Contains(reply, "<") {
		for _, found := range tagged().FindAllStringSubmatch(reply, -1) {
			calls = append(calls, commandsInTag(found[1], strings.TrimSpace(found[2]))...)
			// A tag that is never closed may be a placeholder in a sentence.
			awaited = !strings.HasSuffix(found[0], found[2]) || strings.HasPrefix(found[2], "\n")
		}
	}
	if awaited {
		return calls, true
	}
	calls, awaited = WrittenCalls(reply)
	return calls, awaited && strings.Count(reply, "```")%2 == 0 // an open fence may be a garbled call that never ran
}

func commandsInTag(tag, body string) []record.Step {
	if tool, isFunction := strings.CutPrefix(tag, "function="); isFunction {
		arguments := map[string]string{}
		for _, found := range parameter().FindAllStringSubmatch(body, -1) {
			arguments[found[1]] = strings.Trim(found[2], "\n")
		}
		return []record.Step{callOf(tool, arguments)}
	}
	switch {
	case tag == "tool_call" && strings.HasPrefix(body, "<function="):
		calls, _ := commandsIn(body)
		return calls
	case tag == "tool_call":
		return CallsIn(body)
	case tag == "execute_ipython":
		return []record.Step{callOf("ipython", writtenArguments{Code: body})}
	}
	return []record.Step{Command(body)}
}

func commandsInJSON(reply string) (calls []record.Step) {
	start, end := strings.Index(reply, "{"), strings.LastIndex(reply, "}")+1
	if start < 0 || end < start || strings.Trim(reply[end:], "` \r\n") != "" || !loosejson.IsNested(reply[start:end]) {
		return nil
	}
	object := gjson.Parse(reply[start:end])
	for _, command := range object.Get("[commands,command,cmd].0").Array() {
		if command.IsObject() {
			command = command.Get("[keystrokes,command,cmd].0")
		}
		if command.Str != "" {
			calls = append(calls, Command(command.Str))
		}
	}
	if calls == nil && object.Get("name").Str != "respond" { // which is how tau-bench's agents speak
		return CallsIn(object.Raw)
	}
	return calls
}
