package provider

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"examen/data/reasoning"
	"examen/data/record"
)

// opaque is the content of Step.Opaque.
type opaque struct {
	By        string            `json:"by,omitzero"`        // the model that wrote the step; older databases do not say
	Tag       reasoning.Style   `json:"tag,omitzero"`       // the thinking was written inline, in this style
	Signature string            `json:"signature,omitzero"` // Messages
	Redacted  string            `json:"redacted,omitzero"`  // Messages
	Item      jsontext.Value    `json:"item,omitzero"`      // Responses: the whole output item
	Field     thinkingField     `json:"field,omitzero"`     // Chat: where the thinking arrived
	Details   []reasoningDetail `json:"details,omitempty"`  // OpenRouter
	Extra     jsontext.Value    `json:"extra,omitzero"`     // Gemini: a tool call's thought signature
}

func (o *opaque) empty() bool {
	noChat := o.Field == "" && o.Details == nil && o.Extra == nil
	return noChat && o.Tag == "" && o.Signature == "" && o.Redacted == "" && o.Item == nil
}

// conversation is a request's steps as one model can take them, in any protocol.
type conversation struct {
	system systemPrompt
	steps  []pastStep
	tools  []record.ToolSpec
}

type pastStep struct {
	record.Step
	kept  opaque // empty unless this model wrote the step
	oldID string // of a call that was renamed
}

// newConversation drops the thinking that is not this model's own: an API checks
// its signatures, and any other form would pass for something that the model said.
func (c *client) newConversation(t traits, r *Request) *conversation {
	conv := &conversation{tools: r.Tools, steps: make([]pastStep, 0, len(r.Steps))}
	for i, step := range r.Steps {
		if i == 0 && step.Kind == record.System {
			conv.system = c.systems.get(step.Text)
			continue
		}
		past := pastStep{Step: step}
		refused := t.refuses(thinkingFields|earlierThinking) || step.Inherited && t.refuses(inheritedThinking)
		if len(step.Opaque) > 0 && !refused {
			past.kept = c.ownOpaque(step.Opaque)
		}
		nameCorrected := record.IsCall(step) && !bytes.Contains(past.kept.Item, quoteJSON(step.Tool))
		if nameCorrected {
			past.kept.Item = nil
		}
		// Thinking written inline is part of the reply, but the model never wrote a summary.
		if text, ok := past.kept.Tag.Enclose(step.Text); ok && step.Visibility != record.Summarised {
			past.Kind, past.Text = record.Reply, text+"\n"
		}
		// APIs refuse thinking that leads to nothing, as in a turn that was cut short.
		// OpenRouter's details may follow the calls that they belong to.
		useful := !past.kept.empty() && (leadsToSomething(r.Steps[i:]) || past.kept.Details != nil)
		if past.Kind != record.Thinking || useful {
			conv.steps = append(conv.steps, past)
		}
	}
	conv.renameCalls(t.refuses(anyCallID))
	return conv
}

func (c *client) ownOpaque(data []byte) opaque {
	var kept opaque
	if json.Unmarshal(data, &kept, lenient) != nil || kept.By != "" && kept.By != c.fullName {
		return opaque{}
	}
	return kept
}

// leadsToSomething reports whether a reply or a call comes before the turn ends.
func leadsToSomething(steps []record.Step) bool {
	next := slices.IndexFunc(steps, func(step record.Step) bool { return step.Kind != record.Thinking })
	return next >= 0 && steps[next].Kind.ByModel()
}

func (conv *conversation) hasModelTurn() bool {
	return slices.ContainsFunc(conv.steps, func(step pastStep) bool { return step.Kind.ByModel() })
}

func (conv *conversation) inherits() bool {
	return slices.ContainsFunc(conv.steps, func(step pastStep) bool { return step.Inherited && !step.kept.empty() })
}

// BindsThinking reports whether a model is known to take its earlier thinking back only
// under the system prompt with which it was written.
func BindsThinking(model string) bool {
	_, version := readFamily(claudeName(), strings.ToLower(model))
	return version > 50
}

// DropsThinking reports whether a model is known to lose its earlier thinking at a user's
// message, and can also do without it. Older Claude models lose it too, but need it in a tool loop.
func DropsThinking(model string) bool {
	return mentions(strings.ToLower(model), "qwen3", "qwen-3", "qwq", "gpt-oss")
}

// renameCalls replaces each call id that an API might refuse, in the call and in
// its result. Other models' ids can be empty, repeated, long or punctuated.
func (conv *conversation) renameCalls(nineCharacters bool) {
	const longestID = 40
	var used map[string]bool
	var waiting map[string][]string // by the id as written: the ids sent for its unanswered calls
	for i := range conv.steps {
		step := &conv.steps[i]
		id := step.CallID
		switch {
		case step.Kind == record.ToolCall:
			if used == nil {
				used, waiting = map[string]bool{}, map[string][]string{}
			}
			plain := id != "" && len(id) <= longestID && strings.Trim(id, nameCharacters) == "" && !used[id]
			acceptable := plain || !used[id] && (step.kept.By != "" || !step.kept.empty())
			if nineCharacters {
				acceptable = plain && len(id) == 9 && !strings.ContainsAny(id, "-_")
			}
			if !acceptable {
				step.CallID = fmt.Sprintf("call%05d", i)
				step.oldID, step.kept.Item = id, nil // the item holds the old id
			}
			used[step.CallID] = true
			waiting[id] = append(waiting[id], step.CallID)
		case step.Kind == record.ToolResult && len(waiting[id]) > 0:
			step.CallID, waiting[id] = waiting[id][0], waiting[id][1:]
		}
	}
}

// sendableArguments wraps malformed arguments in an object. Servers parse earlier
// calls, and would refuse the very turn that tells the model of its mistake.
func sendableArguments(written string) string {
	value := jsontext.Value(written)
	switch {
	case strings.TrimSpace(written) == "":
		return "{}"
	case value.Kind() == '{' && value.IsValid():
		return written
	}
	return `{"invalid_json":` + string(quoteJSON(written)) + "}"
}

func specOf(tool record.ToolSpec) functionSpec {
	spec := functionSpec{tool.Name, tool.Description, jsontext.Value(tool.Parameters)}
	if len(spec.Parameters) == 0 {
		spec.Parameters = jsontext.Value(`{"type":"object","properties":{}}`)
	}
	return spec
}
