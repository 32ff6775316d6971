package provider

import (
	"cmp"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"examen/data/record"
)

type responsesEvent struct {
	Type         string         `json:"type"`
	Index        int            `json:"output_index"`
	SummaryIndex int            `json:"summary_index"`
	Delta        jsontext.Value `json:"delta"`
	Logprobs     []tokenLogprob `json:"logprobs"`
	Item         jsontext.Value `json:"item"`
	Response     responsesReply `json:"response"`
}

type responsesReply struct {
	ID         jsontext.Value   `json:"id"`
	Model      string           `json:"model"`
	Status     string           `json:"status"`
	Output     []jsontext.Value `json:"output"`
	Usage      openAIUsage      `json:"usage"`
	Error      jsontext.Value   `json:"error"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
}

type outputItem struct {
	Type      string         `json:"type"`
	CallID    string         `json:"call_id"`
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
	Input     jsontext.Value `json:"input"`  // of a custom tool, which takes free text
	Action    jsontext.Value `json:"action"` // these three are of the provider's own tools
	Operation jsontext.Value `json:"operation"`
	Code      jsontext.Value `json:"code"`
	Summary   []outputPart   `json:"summary"`
	Content   []outputPart   `json:"content"`
}

type outputPart struct {
	Text     jsontext.Value `json:"text"`
	Refusal  jsontext.Value `json:"refusal"`
	Logprobs []tokenLogprob `json:"logprobs"`
}

type responsesDecoder struct {
	*turn
	open     map[int]*block // thinking and calls, by output index
	streamed map[int]bool   // the items whose text has been taken
	summary  int            // which part of a summary is arriving
}

func newResponsesDecoder(t *turn) decoder {
	return &responsesDecoder{turn: t, open: map[int]*block{}, streamed: map[int]bool{}}
}

func (d *responsesDecoder) event(data []byte) (bool, error) {
	var event responsesEvent
	if err := decode(data, &event); err != nil {
		return false, err
	}
	switch event.Type {
	case "response.created":
		d.identify(event.Response.ID, event.Response.Model)
	case "response.output_item.added":
		var item outputItem
		if err := decode(event.Item, &item); err != nil {
			return false, err
		}
		d.blockFor(event.Index, &item)
	case "response.output_item.done":
		return false, d.finishItem(event.Index, event.Item)
	case "response.refusal.delta":
		d.stop = record.Refused
		fallthrough
	case "response.output_text.delta":
		d.streamed[event.Index] = true
		d.addReply(event.Delta)
		d.addTokens(event.Logprobs)
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		d.streamed[event.Index] = true
		b := d.blockFor(event.Index, &outputItem{Type: "reasoning"})
		d.addThought(b, event.Delta, event.SummaryIndex, event.Type == "response.reasoning_text.delta")
	case "response.function_call_arguments.delta", "response.custom_tool_call_input.delta":
		if b, ok := d.open[event.Index]; ok {
			d.streamed[event.Index] = true
			d.add(b, event.Delta)
		}
	case "response.completed", "response.incomplete", "response.failed":
		event.Response.Status = event.Type[len("response."):]
		return true, d.conclude(&event.Response)
	case "error":
		return false, parseFailure(0, nil, data)
	}
	return false, d.checkSize()
}

func (*responsesDecoder) complete(bool) bool { return false }

func (d *responsesDecoder) whole(body []byte) error {
	var reply responsesReply
	if err := decode(body, &reply); err != nil {
		return err
	}
	return d.conclude(&reply)
}

// blockFor is nil for a message, whose blocks depend on its inline thinking.
func (d *responsesDecoder) blockFor(index int, item *outputItem) *block {
	switch {
	case d.open[index] != nil:
	case item.Type == "reasoning":
		d.open[index] = d.beginThinking()
	case item.Type == "function_call", item.Type == "custom_tool_call",
		d.anyTool && strings.HasSuffix(item.Type, "_call"):
		d.open[index] = d.beginCall(item.CallID, cmp.Or(item.Name, strings.TrimSuffix(item.Type, "_call")))
		d.write(d.open[index], "")
	}
	return d.open[index]
}

func (d *responsesDecoder) addThought(b *block, text jsontext.Value, part int, verbatim bool) {
	if part != d.summary && len(b.text) > 0 {
		d.write(b, "\n\n")
	}
	d.summary, b.Visibility = part, record.Summarised
	if verbatim {
		b.Visibility = record.Verbatim
	}
	d.add(b, text)
}

// finishItem keeps an item for the next turn. Only this copy is sure to have
// the whole of its encrypted reasoning.
func (d *responsesDecoder) finishItem(index int, raw jsontext.Value) error {
	var item outputItem
	if err := decode(raw, &item); err != nil {
		return err
	}
	b := d.blockFor(index, &item)
	if !d.streamed[index] {
		d.streamed[index] = true
		d.takeText(b, &item)
	}
	d.flushReply()
	if item.Type == "message" && d.replying() && !d.inline.splitter.Marked() {
		b = d.last()
		d.begin(record.Reply) // so that another message is another step
	}
	if b != nil {
		b.kept.Item = raw
	}
	return d.checkSize()
}

func (d *responsesDecoder) takeText(b *block, item *outputItem) {
	switch item.Type {
	case "reasoning":
		parts := item.Summary
		if len(item.Content) > 0 {
			parts = item.Content
		}
		for i, part := range parts {
			d.addThought(b, part.Text, i, len(item.Content) > 0)
		}
	case "message":
		for _, part := range item.Content {
			if filled(part.Refusal) {
				d.stop, part.Text = record.Refused, part.Refusal
			}
			d.addReply(part.Text)
			d.addTokens(part.Logprobs)
		}
	default:
		for _, given := range []jsontext.Value{item.Arguments, item.Input, item.Action, item.Operation, item.Code} {
			if b != nil {
				d.add(b, given)
			}
		}
	}
}

func (d *responsesDecoder) conclude(reply *responsesReply) error {
	d.identify(reply.ID, reply.Model)
	d.usage = reply.Usage.disjoint()
	if len(d.streamed) == 0 {
		for i, item := range reply.Output {
			if err := d.finishItem(i, item); err != nil {
				return err
			}
		}
	}
	reason := reply.Incomplete.Reason
	switch {
	case filled(reply.Error):
		return parseFailure(0, nil, reply.Error)
	case reply.Status == "completed":
	case reason == "max_output_tokens":
		d.stop = max(d.stop, record.TokenCap)
	case reason == "content_filter":
		d.interrupt(record.Refused, reason)
	case reply.Status == "queued":
		return &failure{message: "the reply is being made in the background, where examen cannot read it"}
	case reply.Status == "":
		return io.ErrUnexpectedEOF
	default:
		return &failure{message: "the server gave up on the reply: " + cmp.Or(reason, reply.Status)}
	}
	return nil
}
