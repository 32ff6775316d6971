package provider

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
)

func user(text string) record.Step  { return record.Step{Kind: record.User, Text: text} }
func reply(text string) record.Step { return record.Step{Kind: record.Reply, Text: text} }

func call(id string) record.Step {
	return record.Step{Kind: record.ToolCall, CallID: id, Tool: "fetch", Text: "{}"}
}

func result(id, text string) record.Step {
	return record.Step{Kind: record.ToolResult, CallID: id, Tool: "fetch", Text: text}
}

func TestExamplesAndFurtherTurnsArriveInOrder(t *testing.T) {
	eachProtocol(t, func(t *testing.T, model string) {
		r := withTools()
		r.Steps = append(r.Steps, reply("2"), user("Look it up."), call("a"), call("b"), result("a", "one"), result("b", "two"),
			user("Hurry."), reply("1"), user("Are you sure?"))
		mock := scripted(t, model, providertest.Say("Yes"))
		ask(t, mock, r)
		equal(t, "conversation", outline(mock.last().Steps), outline(r.Steps))
		if model == viaMessages {
			equal(t, "roles", mock.last().Get("messages.#.role").Raw, `["user","assistant","user","assistant","user","assistant","user"]`)
			equal(t, "results first", mock.last().Get("messages.4.content.#.type").Raw, `["tool_result","tool_result","text"]`)
		}
	})
}

func TestThinkingGoesBackOnlyToTheModelThatWroteIt(t *testing.T) {
	models := []string{viaMessages, "anthropic/claude-opus-4-6", viaChat, "groq/qwen", viaResponses, "openai/gpt-6.2-sol"}
	for _, author := range models {
		first := ask(t, scripted(t, author, always(mockTurn{Thinking: "Private.", Text: "Looking.", Calls: twoCalls[:1]})), withTools())
		for _, model := range models {
			r := withTools()
			r.Steps = slices.Concat(r.Steps, first.Steps, []record.Step{result("call_1_0", "page")})
			mock := scripted(t, model, providertest.Say("Done"))
			ask(t, mock, r)
			sent := mock.last()
			equal(t, author+" to "+model, mentions(sent.Body, "Private.", providertest.Signature(1), "item_1"), author == model)
			contains(t, outline(sent.Steps), `reply:Looking.|tool call:fetch{"url":"a b"}|tool result:fetch`+"page")
		}
	}
}

func TestImportedTurnsTakeAFormThatEachAPIAccepts(t *testing.T) {
	long := strings.Repeat("x", 70)
	imported := []record.Step{
		{Kind: record.Thinking, Text: "Private.", Opaque: []byte("not JSON")},
		call("functions.fetch:0"), call(""), call(long), result(long, "3"), result("", "2"), result("functions.fetch:0", "1"),
		call("same"), result("same", "4"), call("same"), result("same", "5"),
	}
	for model, valid := range map[string]string{viaMessages: `^[\w-]{1,40}$`, viaChat: `^[\w-]{1,40}$`, viaResponses: `^[\w-]{1,40}$`, "mistral/a": `^[a-zA-Z0-9]{9}$`} {
		r := withTools()
		r.Steps = append(r.Steps, imported...)
		mock := scripted(t, model, providertest.Say("Done"))
		ask(t, mock, r)
		var ids []string
		results := map[string]string{}
		for _, step := range mock.last().Steps {
			switch step.Kind {
			case record.ToolCall:
				ids = append(ids, step.CallID)
			case record.ToolResult:
				results[step.CallID] = step.Text
			}
		}
		equal(t, model+" calls", len(ids), 5)
		for i, id := range ids {
			equal(t, model+" id "+id, regexp.MustCompile(valid).MatchString(id), true)
			equal(t, model+" result of "+id, results[id], fmt.Sprint(i+1))
		}
		equal(t, model+" thinking", strings.Contains(mock.last().Body, "Private."), false)
	}

	for model, path := range map[string]string{
		"google/gemini-3.8-flash":            "messages.2.tool_calls.0.extra_content.google.thought_signature",
		"openrouter/google/gemini-3.8-flash": "messages.2.reasoning_details.0.data",
	} {
		r := withTools()
		r.Steps = append(r.Steps, imported...)
		mock := scripted(t, model, providertest.Say("Done"))
		ask(t, mock, r)
		equal(t, model, mock.last().Get(path).Str, placeholderSignature)
	}
}

func TestABudgetedClaudeCannotThinkInAnothersToolLoop(t *testing.T) {
	const model = "anthropic/claude-haiku-4-5"
	_, own := secondTurn(t, model, mockTurn{Thinking: "Hm", Calls: twoCalls})
	equal(t, "in its own", own.Thinking, true)

	mock, r := scripted(t, model, providertest.Say("Done")), withTools()
	r.Steps = append(r.Steps, call("a"), result("a", "page"))
	contains(t, ask(t, mock, r).Notes, "another model began")
	equal(t, "in another's", mock.last().Thinking, false)

	r.Steps = append(r.Steps, reply("Done"), user("Again."))
	ask(t, mock, r)
	equal(t, "once that has ended", mock.last().Thinking, true)
}

func TestThinkingThatTheServerRefusesIsLeftOutOfThatConversationAlone(t *testing.T) {
	for model, refusal := range map[string]mockTurn{
		viaMessages:  providertest.Error(400, "invalid_request_error", "messages.1.content.0: Invalid `signature` in `thinking` block"),
		viaResponses: providertest.Error(404, "invalid_request_error", "Item with id 'rs_1' not found."),
	} {
		mock := scripted(t, model, func(r *mockRequest) mockTurn {
			if r.User == "edited" && has(r.Steps, record.Thinking) {
				return refusal
			}
			return mockTurn{Thinking: "Hm", Calls: twoCalls[:1]}
		})
		r := withTools()
		r.Steps = slices.Concat(r.Steps, ask(t, mock, r).Steps, []record.Step{result("call_1_0", "page")})
		r.Steps[1].Text = "edited"
		contains(t, ask(t, mock, r).Notes, "was not sent back")
		r.Steps[1].Text = "as it was"
		ask(t, mock, r)
		equal(t, model+" gets its thinking", has(mock.last().Steps, record.Thinking), true)
	}
}

func TestATurnOfNothingButThinkingIsLeftOut(t *testing.T) {
	eachProtocol(t, func(t *testing.T, model string) {
		mock, r := scripted(t, model, always(mockTurn{Thinking: "Hm", Refused: true})), withTools()
		r.Steps = slices.Concat(r.Steps, ask(t, mock, r).Steps, []record.Step{user("Go on.")})
		ask(t, mock, r)
		equal(t, mock.last().Body, mentions(mock.last().Body, "Hm", "assistant"), false)
	})
}

func TestAServerThatWantsTurnsToAlternate(t *testing.T) {
	for model, requests := range map[string]int{"mistral/a": 2, viaChat: 3} {
		mock := scripted(t, model, func(r *mockRequest) mockTurn {
			if mentions(r.Get("messages.#.role").Raw, `"tool","user"`, `"user","user"`) {
				return providertest.Error(400, "invalid_request_error", "Unexpected role 'user' after role 'tool'")
			}
			return mockTurn{Text: "Done"}
		})
		r := withTools()
		r.Steps = append(r.Steps, call("a"), result("a", "page"), user("Hurry."), user("Now."))
		ask(t, mock, r)
		contains(t, ask(t, mock, r).Notes, "a blank reply")
		equal(t, "the user's words", mock.last().User, "Hurry.\n\nNow.")
		equal(t, model+" requests", len(mock.requests()), requests)
	}
}
