package providertest

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

func (t *Turn) renderMessages(r *Request) (out rendering) {
	usage := func(output, thinking int64) string {
		return fmt.Sprintf(`{"input_tokens":%d,"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d,`+
			`"output_tokens":%d,"output_tokens_details":{"thinking_tokens":%d}}`,
			t.Usage.Input, t.Usage.CacheRead, t.Usage.CacheWrite, output, thinking)
	}
	message := func(blocks []string, stop, usage string) string {
		return fmt.Sprintf(`{"id":"msg_1","type":"message","role":"assistant","model":%s,"content":%s,`+
			`"stop_reason":%s,"stop_sequence":null,"usage":%s}`, quote(r.Model), list(blocks), stop, usage)
	}
	emit := func(name, members string, args ...any) {
		out.content = append(out.content, namedEvent(name, members, args...))
	}
	var blocks []string
	block := func(opening, whole string, deltas []string) {
		emit("content_block_start", `,"index":%d,"content_block":%s`, len(blocks), opening)
		for _, delta := range deltas {
			emit("content_block_delta", `,"index":%d,"delta":%s`, len(blocks), delta)
		}
		emit("content_block_stop", `,"index":%d`, len(blocks))
		blocks = append(blocks, whole)
	}
	deltas := func(kind, member, text string) (all []string) {
		for _, word := range words(text) {
			all = append(all, `{"type":"`+kind+`_delta","`+member+`":`+word+"}")
		}
		return all
	}

	emit("message_start", `,"message":%s`, message(nil, "null", usage(1, 0)))
	emit("ping", "")
	signature := Signature(r.Turns + 1)
	if t.Redacted {
		redacted := `{"type":"redacted_thinking","data":` + quote(signature) + "}"
		block(redacted, redacted, nil)
	} else if t.Thinking != "" {
		const form = `{"type":"thinking","thinking":%s,"signature":%q}`
		block(fmt.Sprintf(form, `""`, ""), fmt.Sprintf(form, quote(t.Thinking), signature),
			append(deltas("thinking", "thinking", t.Thinking), deltas("signature", "signature", signature)...))
	}
	if t.Text != "" {
		block(`{"type":"text","text":""}`, `{"type":"text","text":`+quote(t.Text)+"}", deltas("text", "text", t.Text))
	}
	for i, call := range t.Calls {
		opening := `{"type":"tool_use","id":` + callID(r, i) + `,"name":` + quote(call.Tool) + `,"input":`
		input := jsontext.Value(call.Arguments)
		if input.Compact() != nil {
			input = jsontext.Value("{}")
		}
		block(opening+"{}}", opening+string(input)+"}", deltas("input_json", "partial_json", call.Arguments))
	}
	stop := quote(t.stopReason("end_turn", "tool_use", "max_tokens", "refusal"))
	total := usage(t.Usage.Output, t.Usage.Reasoning)
	out.ending = []string{
		namedEvent("message_delta", `,"delta":{"stop_reason":%s,"stop_sequence":null},"usage":%s`, stop, total),
		namedEvent("message_stop", ""),
	}
	out.whole = message(blocks, stop, total)
	return out
}

func (t *Turn) renderChat(r *Request) (out rendering) {
	head := `{"id":"chatcmpl-1","created":1,"model":` + quote(r.Model) + `,"object":"chat.completion`
	choice := func(member, content, logprobs, finish string) string {
		if logprobs == "[]" {
			logprobs = "null"
		} else {
			logprobs = `{"content":` + logprobs + `,"refusal":null}`
		}
		const form = `"choices":[{"index":0,%q:{%s},"logprobs":%s,"finish_reason":%s}]`
		return fmt.Sprintf(form, member, content, logprobs, finish)
	}
	chunk := func(members string) string { return "data: " + head + `.chunk",` + members + "}\n\n" }
	emit := func(delta, logprobs string) {
		out.content = append(out.content, chunk(choice("delta", delta, logprobs, "null")))
	}

	message := `"role":"assistant"`
	emit(message+`,"content":""`, "[]")
	if t.Thinking != "" && !t.Redacted {
		message += `,"reasoning_content":` + quote(t.Thinking)
		for _, word := range words(t.Thinking) {
			emit(`"reasoning_content":`+word, "[]")
		}
	}
	member := t.stopReason(`"content":`, `"content":`, `"content":`, `"refusal":`)
	message += "," + member + quote(t.Text)
	for i, word := range words(t.Text) {
		emit(member+word, t.logprobs(r, i))
	}
	var calls []string
	for i, call := range t.Calls {
		function := `"function":{"name":` + quote(call.Tool) + `,"arguments":`
		opening := `"id":` + callID(r, i) + `,"type":"function",` + function
		calls = append(calls, "{"+opening+quote(call.Arguments)+"}}")
		emit(fmt.Sprintf(`"tool_calls":[{"index":%d,%s""}}]`, i, opening), "[]")
		for _, word := range words(call.Arguments) {
			emit(fmt.Sprintf(`"tool_calls":[{"index":%d,"function":{"arguments":%s}}]`, i, word), "[]")
		}
	}
	refused := "stop"
	if t.Text == "" {
		refused = "content_filter"
	}
	finish := quote(t.stopReason("stop", "tool_calls", "length", refused))
	usage := `,"usage":` + t.openAIUsage("prompt", "completion")
	out.ending = []string{chunk(choice("delta", "", "[]", finish))}
	if strings.Contains(r.Body, `"include_usage":true`) {
		out.ending = append(out.ending, chunk(`"choices":[]`+usage))
	}
	out.ending = append(out.ending, "data: [DONE]\n\n")
	message += `,"tool_calls":` + list(calls)
	out.whole = head + `",` + choice("message", message, t.logprobs(r, 0), finish) + usage + "}"
	return out
}

func (t *Turn) renderResponses(r *Request) (out rendering) {
	var items []string
	response := func(status, members string) string {
		const form = `{"id":"resp_1","object":"response","created_at":1,"error":null,` +
			`"model":%s,"status":%q,"output":%s%s}`
		return fmt.Sprintf(form, quote(r.Model), status, list(items), members)
	}
	event := func(name, members string, args ...any) string {
		return namedEvent("response."+name, `,"sequence_number":%d%s`, len(out.content), fmt.Sprintf(members, args...))
	}
	emit := func(name, members string, args ...any) {
		out.content = append(out.content, event(name, members, args...))
	}
	item := func(kind, opening, whole, delta, text string, extra func(word int) string) {
		id := fmt.Sprintf(`"item_%d_%d"`, r.Turns+1, len(items))
		head := `{"id":` + id + `,"type":"` + kind + `",`
		emit("output_item.added", `,"output_index":%d,"item":%s%s}`, len(items), head, opening)
		for i, word := range words(text) {
			emit(delta+".delta", `,"item_id":%s,"output_index":%d,"delta":%s%s`, id, len(items), word, extra(i))
		}
		emit("output_item.done", `,"output_index":%d,"item":%s%s}`, len(items), head, whole)
		items = append(items, head+whole+"}")
	}
	always := func(members string) func(int) string { return func(int) string { return members } }

	emit("created", `,"response":%s`, response("in_progress", ""))
	encrypted := `"encrypted_content":` + quote(Signature(r.Turns+1))
	if t.Redacted {
		item("reasoning", `"summary":[]`, encrypted+`,"summary":[]`, "", "", nil)
	} else if t.Thinking != "" {
		summary := `,"summary":[{"type":"summary_text","text":` + quote(t.Thinking) + "}]"
		item("reasoning", `"encrypted_content":"partial","summary":[]`, encrypted+summary,
			"reasoning_summary_text", t.Thinking, always(`,"summary_index":0`))
	}
	const opening = `"role":"assistant","status":"in_progress","content":[]`
	const whole = `"role":"assistant","status":"completed","phase":"final_answer","content":`
	if t.Text != "" && t.Refused {
		content := `[{"type":"refusal","refusal":` + quote(t.Text) + "}]"
		item("message", opening, whole+content, "refusal", t.Text, always(`,"content_index":0`))
	} else if t.Text != "" {
		text := `"text":` + quote(t.Text) + `,"logprobs":` + t.logprobs(r, 0)
		logprobs := func(word int) string { return `,"content_index":0,"logprobs":` + t.logprobs(r, word) }
		content := `[{"type":"output_text","annotations":[],` + text + "}]"
		item("message", opening, whole+content, "output_text", t.Text, logprobs)
	}
	for i, call := range t.Calls {
		head := `"call_id":` + callID(r, i) + `,"name":` + quote(call.Tool) + `,"arguments":`
		done := head + quote(call.Arguments)
		item("function_call", head+`""`, done, "function_call_arguments", call.Arguments, always(""))
	}
	status, members := "completed", `,"usage":`+t.openAIUsage("input", "output")
	if t.Capped || t.Refused && t.Text == "" {
		status = "incomplete"
		reason := t.stopReason("", "", "max_output_tokens", "content_filter")
		members += `,"incomplete_details":{"reason":"` + reason + `"}`
	}
	out.whole = response(status, members)
	out.ending = []string{event(status, `,"response":%s`, out.whole)}
	return out
}
