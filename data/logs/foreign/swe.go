package foreign

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"examen/data/logs/chat"
	"examen/data/record"
)

func isSWEAgent(r Record) bool {
	return r.get("trajectory.0.action").Exists() && !r.get("trajectory.0.source").Exists()
}

// sweStep is an entry of SWE-agent's trajectory.
type sweStep struct{ Response, Thought, Action, Observation text }

// addSWEAgent follows the history, which is what the model saw. Only the trajectory has the replies
// that were asked for again, and the last result.
func (l *Log) addSWEAgent(r Record) error {
	trajectory, err := decode[[]sweStep]("trajectory", r.get("trajectory"))
	if err != nil {
		return err
	}
	steps, written, next := *trajectory, r.get("trajectory").Array(), 0
	catchUp := func(end int) (err error) {
		for ; next < end; next++ {
			place, step := "trajectory/"+strconv.Itoa(next), steps[next]
			l.sources = append(l.sources, excerpt{place, written[next], []string{"state", "query", "messages"}})
			reply := chat.Said(distinct([]string{string(step.Response), string(step.Thought)}, chat.Content{})...)
			err = cmp.Or(err, l.Add(chat.Message{Role: "assistant", Content: reply}))
			l.addCommand(string(step.Action))
			err = cmp.Or(err, l.say("tool", string(step.Observation)))
		}
		return err
	}
	err = each("history", r.get("history"), func(place string, entry gjson.Result) error {
		if entry.Get("role").Str != "assistant" || entry.Get("is_demo").Bool() {
			return l.addEntry(place, entry)
		}
		action, said := text(entry.Get("action").Str), text(entry.Get("content").Str)
		ahead := slices.IndexFunc(steps[next:], func(step sweStep) bool {
			return action != "" && step.Action.Trimmed() == action.Trimmed() || said != "" && step.Response == said
		})
		if err := cmp.Or(catchUp(next+ahead), l.addEntry(place, entry)); err != nil {
			return err
		}
		if ahead >= 0 {
			action, next = cmp.Or(action, steps[next].Action), next+1
		}
		if l.endsOnCall() {
			noteAction(&l.Steps[len(l.Steps)-1], action.Trimmed())
		} else {
			l.addCommand(string(action))
			l.awaiting = l.endsOnCall()
		}
		return nil
	})
	if err == nil && l.endsOnCall() && next > 0 {
		l.sources = append(l.sources, excerpt{"trajectory/" + strconv.Itoa(next-1), written[next-1], sweRepeats})
		err = l.say("tool", string(steps[next-1].Observation))
	}
	l.repeated = []string{"trajectory"}
	return cmp.Or(err, catchUp(len(steps)))
}

var sweRepeats = []string{"state", "query", "messages", "action", "response", "thought"}

// noteAction adds the command line that SWE-agent made of a call and ran, unless an argument is just that.
func noteAction(call *record.Step, action string) {
	arguments, isObject := strings.CutSuffix(strings.TrimSpace(call.Text), "}")
	if !isObject || action == "" || strings.TrimSpace(gjson.Get(call.Text, "command").Str) == action {
		return
	}
	if strings.TrimSpace(arguments) != "{" {
		arguments += ","
	}
	quoted, _ := jsontext.AppendQuote(nil, action) // its one error is invalid UTF-8, which it replaces
	call.Text = arguments + `"action":` + string(quoted) + "}"
}

// addCommand ends the model's turn with a command that it wrote.
func (l *Log) addCommand(command string) {
	if strings.TrimSpace(command) != "" {
		call := chat.Command(command)
		call.Turn = record.Turns(l.Steps)
		l.Steps = append(l.Steps, call)
	}
}

var miniCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s)```bash\\s*\n(.*?)\n```") })

// readMini finds the commands that mini-swe-agent ran. Version 2 lists them, and version 1 ran a
// reply's block if it was the only one.
func (l *Log) readMini(place string, m *message) error {
	extra := recordOf(within(place, "extra"), gjson.ParseBytes(m.Extra))
	if m.Role == "assistant" {
		l.sources = append(l.sources, excerpt{extra.place, extra.whole, []string{"response"}})
	}
	switch {
	case m.Role == "exit" && l.endsOnCall():
		m.Role = "tool"
	case m.Role == "exit":
		m.Role = "user"
	case m.Role == "user": // version 2 keeps a reply that it could not parse in its complaint
		if place, reply := extra.first(replyPaths, isReply); place != "" {
			m.ReasoningContent, l.isMini = chat.Content{}, false
			defer func() { l.isMini = true }()
			return l.addEntry(place, reply)
		}
		return l.say("assistant", extra.plain("model_response"))
	case m.Role != "assistant" || len(m.ToolCalls) > 0:
	case extra.Has("actions"):
		for _, command := range extra.get("actions.#.command").Array() {
			m.Content.Steps = append(m.Content.Steps, chat.Command(command.Str))
		}
	default:
		if found := miniCommand().FindAllStringSubmatch(m.Content.Text(), 2); len(found) == 1 {
			m.Content.Steps = append(m.Content.Steps, chat.Command(strings.TrimSpace(found[0][1])))
		}
	}
	return nil
}
