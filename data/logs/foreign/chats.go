package foreign

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"examen/data/logs/chat"
	"examen/data/record"
)

// Where records keep their messages, and a reply that is not among them.
const (
	listPaths = `messages conversations conversation traj history trajectory events input
		responses_create_params.input request.messages request.input body.messages body.input`
	replyPaths = "output response.output choices.0.message response.choices.0.message chosen"
)

// holdsMessages tells a conversation from a dataset's list of the same name.
func holdsMessages(list gjson.Result) bool {
	for _, entry := range list.ForEach {
		if entry.IsArray() {
			entry = entry.Get("0")
		}
		if recordOf("", entry).IsMessage() {
			return true
		}
	}
	return false
}

func isConversation(value gjson.Result) bool { return value.IsArray() && holdsMessages(value) }

func isReply(value gjson.Result) bool {
	return isConversation(value) || value.IsObject() && recordOf("", value).IsMessage()
}

func isChat(r Record) bool {
	if r.Has("messages") {
		return true
	}
	list, _ := r.first(listPaths, isConversation)
	reply, _ := r.first(replyPaths, isReply)
	neverBegan := r.Has("traj") || r.Has("history") && r.Has("instance_id")
	return list != "" || reply != "" || neverBegan || isConversation(r.whole)
}

// conversation is null for a record that has only a prompt and a reply, or that never began.
func (r Record) conversation() (place string, list gjson.Result) {
	switch {
	case r.whole.IsArray():
		return "", r.whole
	case r.Has("messages"):
		return within(r.place, "messages"), r.get("messages")
	}
	if place, list = r.first(listPaths, isConversation); place != "" {
		return place, list
	}
	return r.first("traj history", gjson.Result.IsArray)
}

func (l *Log) addChat(r Record) error {
	l.isMini = strings.HasPrefix(r.plain("trajectory_format"), "mini-swe") || r.plain("info.mini_version") != ""
	place, list := r.conversation()
	if err := l.addSystem(r); err != nil {
		return err
	}
	if place == "" {
		if err := l.say("user", r.plain("input prompt")); err != nil {
			return err
		}
	}
	if err := each(place, list, l.addEntry); err != nil {
		return err
	}
	if len(l.Steps) > 0 && l.Steps[len(l.Steps)-1].Kind == record.Reply {
		return nil
	}
	if place, reply := r.first(replyPaths, isReply); place != "" {
		return l.addEntry(place, reply)
	}
	return nil
}

func (l *Log) addSystem(r Record) error {
	const paths = "system instructions request.system request.instructions responses_create_params.instructions"
	place, system := r.first(paths, func(value gjson.Result) bool { return value.String() != "" })
	if place == "" {
		return nil
	}
	content, err := decode[chat.Content](place, system)
	return cmp.Or(err, l.say("system", content.Text()))
}

// isAlpaca is for LLaMA-Factory's other layout.
func isAlpaca(r Record) bool {
	return r.plain("instruction") != "" && r.get("output").Type == gjson.String
}

func (l *Log) addAlpaca(r Record) error {
	err := l.addSystem(r)
	for _, pair := range r.get("history").Array() {
		err = cmp.Or(err, l.say("user", pair.Get("0").Str), l.say("assistant", pair.Get("1").Str))
	}
	return cmp.Or(err, l.say("user", r.plain("instruction"), r.plain("input")), l.say("assistant", r.plain("output")))
}

// HoldsMany is for the results of tau2, which are one record.
func (r Record) HoldsMany() bool { return r.get("simulations").IsArray() }

func readTau2(r Record) (logs []*Log, err error) {
	model, domain := r.plain("info.agent_info.llm"), r.plain("info.environment_info.domain_name")
	read := one(func(l *Log, simulation Record) error {
		l.Model, l.Dataset = model, domain
		if !isChat(simulation) {
			return fmt.Errorf(`%q has no "messages", but the keys %.40q`, simulation.place, keysOf(simulation.whole))
		}
		// The agent's system prompt is not among the messages, but the policy that it holds is beside them.
		if simulation.plain("messages.0.role") != "system" {
			policy := cmp.Or(simulation.plain("policy"), r.plain("info.environment_info.policy"))
			if err := l.say("system", policy); err != nil {
				return err
			}
		}
		return l.addChat(simulation)
	})
	err = each("simulations", r.get("simulations"), func(place string, simulation gjson.Result) error {
		found, err := read(recordOf(place, simulation))
		logs = append(logs, found...)
		return err
	})
	return logs, err
}
