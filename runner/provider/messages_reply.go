package provider

import (
	"cmp"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"examen/data/record"
)

type messagesEvent struct {
	Type    string         `json:"type"`
	Index   int            `json:"index"`
	Message *messagesReply `json:"message"`
	Block   messagesPiece  `json:"content_block"`
	Delta   messagesPiece  `json:"delta"`
	Usage   messagesUsage  `json:"usage"`
}

type messagesReply struct {
	messagesStop
	ID      jsontext.Value  `json:"id"`
	Type    string          `json:"type"`
	Model   string          `json:"model"`
	Content []messagesPiece `json:"content"`
	Usage   messagesUsage   `json:"usage"`
}

type messagesStop struct {
	StopReason  string `json:"stop_reason"`
	StopDetails struct {
		Category string `json:"category"`
	} `json:"stop_details"`
}

// messagesPiece is a content block, or a delta to one or to the message.
type messagesPiece struct {
	messagesStop
	Type        string         `json:"type"`
	Text        jsontext.Value `json:"text"`
	Thinking    jsontext.Value `json:"thinking"`
	Signature   string         `json:"signature"`
	Data        string         `json:"data"`
	ID          string         `json:"id"`
	Name        string         `json:"name"`
	Input       jsontext.Value `json:"input"`
	PartialJSON jsontext.Value `json:"partial_json"`
	ToolUseID   string         `json:"tool_use_id"`
	Content     jsontext.Value `json:"content"`
}

type messagesUsage struct {
	Input      int64 `json:"input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	Output     int64 `json:"output_tokens"`
	Details    struct {
		Thinking int64 `json:"thinking_tokens"`
	} `json:"output_tokens_details"`
}

type messagesDecoder struct {
	*turn
	open   map[int]*block
	latest messagesEvent // reused, to spare an allocation for each event
}

func newMessagesDecoder(t *turn) decoder { return &messagesDecoder{turn: t, open: map[int]*block{}} }

func (d *messagesDecoder) event(data []byte) (bool, error) {
	d.latest = messagesEvent{}
	event := &d.latest
	if err := decode(data, event); err != nil {
		return false, err
	}
	switch event.Type {
	case "message_start":
		if event.Message != nil {
			d.identify(event.Message.ID, event.Message.Model)
			d.count(event.Message.Usage)
		}
	case "content_block_start":
		d.start(event.Index, &event.Block)
	case "content_block_delta":
		d.extend(event.Index, &event.Delta)
	case "content_block_stop":
		d.end(event.Index)
	case "message_delta":
		d.count(event.Usage)
		d.conclude(event.Delta.messagesStop)
	case "message_stop":
		return true, nil
	case "error":
		return false, parseFailure(0, nil, data)
	}
	return false, d.checkSize()
}

func (*messagesDecoder) complete(bool) bool { return false }

func (d *messagesDecoder) whole(body []byte) error {
	var reply messagesReply
	if err := decode(body, &reply); err != nil {
		return err
	}
	if reply.Type == "error" {
		return parseFailure(0, nil, body)
	}
	if reply.StopReason == "" {
		return io.ErrUnexpectedEOF
	}
	for i := range reply.Content {
		d.start(i, &reply.Content[i])
		d.end(i)
	}
	d.identify(reply.ID, reply.Model)
	d.count(reply.Usage)
	d.conclude(reply.messagesStop)
	return d.checkSize()
}

func (d *messagesDecoder) start(index int, piece *messagesPiece) {
	switch kind := piece.Type; {
	case kind == "thinking", kind == "redacted_thinking":
		d.open[index] = d.beginThinking()
		d.open[index].kept.Redacted = piece.Data
	case d.anyTool && strings.HasSuffix(kind, "_tool_result"):
		d.flushReply()
		result := d.begin(record.ToolResult)
		result.CallID = piece.ToolUseID
		d.write(result, string(piece.Content))
	case kind == "tool_use", d.anyTool && strings.HasSuffix(kind, "_tool_use"):
		d.open[index] = d.beginCall(piece.ID, piece.Name)
		if filled(piece.Input) {
			piece.PartialJSON = piece.Input
		}
	}
	d.extend(index, piece)
}

func (d *messagesDecoder) extend(index int, piece *messagesPiece) {
	b := d.open[index]
	switch {
	case b == nil:
		d.addReply(piece.Text)
	case b.Kind == record.ToolCall:
		d.add(b, piece.PartialJSON)
	default:
		d.add(b, piece.Thinking)
		if piece.Signature != "" {
			d.signed += len(b.kept.Signature) + len(piece.Signature)
			b.kept.Signature += piece.Signature
		}
	}
}

func (d *messagesDecoder) end(index int) {
	b := d.open[index]
	if b != nil && b.Kind == record.ToolCall && len(b.text) == 0 {
		d.write(b, "{}")
	}
	delete(d.open, index)
}

// count takes running totals, of which an event may give only some.
func (d *messagesDecoder) count(u messagesUsage) {
	latest := func(total *int64, given int64) { *total = cmp.Or(max(given, 0), *total) }
	latest(&d.usage.Input, u.Input)
	latest(&d.usage.CacheRead, u.CacheRead)
	latest(&d.usage.CacheWrite, u.CacheWrite)
	latest(&d.usage.Output, u.Output)
	latest(&d.usage.Reasoning, u.Details.Thinking)
}

func (d *messagesDecoder) conclude(stop messagesStop) {
	switch stop.StopReason {
	case "max_tokens":
		d.stop = record.TokenCap
	case "model_context_window_exceeded":
		d.stop, d.full = record.TokenCap, true
	case "refusal":
		d.interrupt(record.Refused, stop.StopDetails.Category)
	}
}
