package foreign

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"examen/data/internal/loosejson"
	"examen/data/logs/chat"
)

// isEvent is for OpenHands, and for its SDK, whose events have a kind.
func (r Record) isEvent() bool {
	named := r.get("action").Type == gjson.String || r.get("observation").Type == gjson.String
	return !r.Has("role") && (named && (r.Has("args") || r.Has("extras") || r.Has("source")) || r.isSDKEvent())
}

func (r Record) isSDKEvent() bool { return r.Has("kind") && r.Has("source") }

// addEvent leaves out an event's message, which is OpenHands' own summary of it.
func (l *Log) addEvent(r Record) error {
	add := l.addAction
	if r.isSDKEvent() {
		add = l.addSDKEvent
	} else if r.Has("observation") {
		add = l.addObservation
	}
	return errorAt(r.place, r.whole, add(r))
}

func (l *Log) addAction(r Record) error {
	action, args, source := r.plain("action"), r.get("args"), text(keyword(r.plain("source")))
	l.sources = append(l.sources, excerpt{r.place, r.whole, []string{"message", "args"}})
	const replyPath = "tool_call_metadata.model_response.choices.0.message"
	if place, reply := r.first(replyPath, gjson.Result.IsObject); place != "" {
		// A reply with several calls is repeated in the event of each.
		response := r.plain("tool_call_metadata.model_response.id") + reply.Raw
		if response == l.response && r.get("tool_call_metadata.total_calls_in_response").Int() != 1 {
			return nil
		}
		l.response, l.Model = response, cmp.Or(l.Model, r.plain("tool_call_metadata.model_response.model"))
		return l.addEntry(place, reply)
	}
	switch action {
	case "null", "recall", "change_agent_state", "condensation_request":
		return nil
	case "system", "message", "condensation":
		l.sources = append(l.sources, excerpt{within(r.place, "args"), args, []string{"openhands_version"}})
		if action != "message" || source != "agent" {
			source = cmp.Or(map[string]text{"system": "system"}[action], "user")
		}
		return l.say(roleOf(source), r.plain("args.thought"), r.plain("args.content args.summary"))
	}
	if source == "user" {
		return l.say("user", "[calls "+action+"] "+asText(args).Str)
	}
	call := chat.ToolCall{Name: text(action), Arguments: loosejson.Any(asText(args).Str)}
	thought := chat.Said(r.plain("args.thought"))
	return l.Add(chat.Message{Role: "assistant", Content: thought, ToolCalls: []chat.ToolCall{call}})
}

func (l *Log) addObservation(r Record) error {
	l.sources = append(l.sources, excerpt{r.place, r.whole, []string{"message", "observation"}})
	kind, id := r.plain("observation"), r.plain("tool_call_metadata.tool_call_id")
	content, more := r.plain("content"), r.plain("extras.formatted_output_and_error")
	if kind == "recall" || kind == "delegate" { // whose content only announces the extras
		more = asText(r.get("extras")).Str
	}
	if kind == "edit" { // whose extras may have what the model was told
		versions := []string{"old_content", "new_content", "diff", "_diff_cache", "impl_source"}
		l.sources = append(l.sources, excerpt{within(r.place, "extras"), r.get("extras"), versions})
	}
	said := distinct([]string{content, more}, chat.Content{})
	if id == "" && (!l.endsOnCall() || kind == "null" || kind == "agent_state_changed") {
		return l.say("user", said...)
	}
	return l.addResult(id, kind == "error" || r.get("success").Type == gjson.False, said...)
}

func (l *Log) addResult(id string, failed bool, texts ...string) error {
	err := l.Add(chat.Message{Role: "tool", ToolCallID: loosejson.Any(id), Content: chat.Said(texts...)})
	l.Steps[len(l.Steps)-1].IsError = failed
	return err
}

type sdkEvent struct {
	message
	Thought, ExtendedContent chat.Content
	ToolCall                 *chat.ToolCall
	Observation              struct {
		Content, Output chat.Content
		IsError         bool
	}
}

func (l *Log) addSDKEvent(r Record) error {
	kind := r.plain("kind")
	if strings.HasPrefix(kind, "Conversation") { // its state, which the model never sees
		return nil
	}
	e, err := decode[sdkEvent](r.place, r.whole)
	if err != nil {
		return err
	}
	// The action and the observation are the tool's own parsed forms.
	l.sources = append(l.sources, excerpt{r.place, r.whole, []string{"action", "observation", "summary"}})
	switch id := r.plain("tool_call_id"); {
	case r.Has("llm_message"):
		err = l.addEntry(within(r.place, "llm_message"), r.get("llm_message"))
	case e.ToolCall != nil:
		e.Role, e.Content, e.ToolCalls = "assistant", e.Thought, []chat.ToolCall{*e.ToolCall}
		err = l.addMessage(r.place, &e.message, "")
	case id != "":
		failure := r.plain("error rejection_reason")
		seen := cmp.Or(e.Observation.Content.Text(), e.Observation.Output.Text(), asText(r.get("observation")).Str)
		err = l.addResult(id, e.Observation.IsError || failure != "", seen, failure)
	case r.Has("system_prompt"):
		err = l.say("system", r.plain("system_prompt.text"), r.plain("dynamic_context.text"))
	default:
		err = l.say("user", r.plain("summary"))
	}
	return cmp.Or(err, l.say("user", e.ExtendedContent.Text()))
}
