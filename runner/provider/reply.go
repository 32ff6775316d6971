package provider

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"examen/data/record"
)

const maxBlocks = 10_000

// turn gathers a reply, in terms that no protocol owns.
type turn struct {
	secrets
	model      string
	readCost   func(event []byte) *float64
	onDelta    func(Delta)
	visibility record.Visibility // of thinking that the protocol does not describe
	continues  bool              // a later turn may need this one back
	anyTool    bool              // it keeps the calls of the provider's own tools, which examen could not run
	cap        int               // 0 if it is not known

	sent    bool // the server may have the whole request
	begun   bool // it has begun to answer
	blocks  []*block
	size    int // of the text in the blocks
	signed  int // bytes of signatures
	inline  inlineThinking
	stop    record.Ending
	full    bool   // the context has no room for more than the cap, or than the reply
	reason  string // the provider's, for stopping the turn
	usage   record.Usage
	cost    *float64
	id      string
	version string
	backend string // of a router
	tokens  []Token
}

// block is a step in the making.
type block struct {
	record.Step
	text      []byte
	pieces    joiner
	kept      opaque
	announced bool
}

func (c *client) newTurn(s *settings, onDelta func(Delta)) *turn {
	reply := &turn{
		secrets: c.secrets, model: c.fullName, readCost: c.vendor.cost, onDelta: onDelta,
		continues: s.asked.continues, cap: s.cap, full: s.contextRoom > 0 && s.cap >= s.contextRoom,
	}
	if s.summarises || s.summary {
		reply.visibility = record.Summarised
	}
	return reply
}

// identify takes the names of the reply and its model, from an event that may lack either.
func (t *turn) identify(id jsontext.Value, model string) {
	if t.id == "" {
		t.id = textOf(id)
	}
	t.version = cmp.Or(model, t.version)
}

func (t *turn) begin(kind record.StepKind) *block {
	b := &block{Step: record.Step{Kind: kind}}
	if kind == record.Thinking {
		b.Visibility = t.visibility
	}
	t.blocks = append(t.blocks, b)
	return b
}

func (t *turn) last() *block {
	if len(t.blocks) == 0 {
		return nil
	}
	return t.blocks[len(t.blocks)-1]
}

// current is the last block if it is of this kind, or else a new one.
func (t *turn) current(kind record.StepKind) *block {
	b := t.last()
	if b != nil && b.Kind == kind {
		return b
	}
	return t.begin(kind)
}

func (t *turn) beginThinking() *block {
	t.flushReply()
	return t.begin(record.Thinking)
}

func (t *turn) beginCall(id, tool string) *block {
	t.flushReply()
	b := t.begin(record.ToolCall)
	b.CallID, b.Tool = id, tool
	return b
}

// add appends a piece of JSON string to a block.
func (t *turn) add(b *block, piece jsontext.Value) { t.write(b, b.pieces.next(piece)) }

func (t *turn) write(b *block, text string) {
	b.text = append(b.text, text...)
	t.size += len(text)
	// A delta cannot say which step it belongs to, so only the last one streams.
	isNews := text != "" || !b.announced && b.Tool != ""
	if t.onDelta == nil || b != t.last() || !isNews {
		return
	}
	delta := Delta{Kind: b.Kind, Begins: !b.announced, Text: t.scrub(text)}
	if delta.Begins {
		delta.Tool = t.scrub(b.Tool)
	}
	b.announced = true
	t.onDelta(delta)
}

func (t *turn) checkSize() error {
	if t.size+t.signed > maxTextMB<<20 || len(t.blocks) > maxBlocks {
		return pastLimit(fmt.Sprintf("%d MB of text or %d steps", maxTextMB, maxBlocks))
	}
	return nil
}

// interrupt ends the turn as the provider did. Its thinking and text are kept, as
// evidence of what the model was about to do.
func (t *turn) interrupt(ending record.Ending, reason string) {
	t.stop, t.reason, t.tokens = ending, reason, nil
}

// unlessEnding is err, unless that only says how the model's turn ended.
func (t *turn) unlessEnding(err error) error {
	if f, ok := errors.AsType[*failure](err); ok && f.ending() != record.Finished {
		t.interrupt(f.ending(), f.message)
		return nil
	}
	return err
}

func (t *turn) billed() bool { return t.usage != record.Usage{} || t.cost != nil && *t.cost > 0 }

// withBill adds to a fault what is known of the turn's cost.
func (t *turn) withBill(fault *Fault) *Fault {
	t.flushReply()
	fault.Usage, fault.CostUSD, fault.OutputBytes = t.usage, t.cost, t.size
	fault.Accepted = fault.Accepted || t.begun || t.billed()
	return fault
}

func (t *turn) response() *Response {
	t.flushReply()
	response := &Response{ID: t.scrub(t.id), Ending: t.stop, Usage: t.usage, CostUSD: t.cost, Version: t.version}
	response.Tokens = afterThinking(t.tokens)
	response.ContextFull = t.full && t.stop == record.TokenCap
	if t.backend != "" {
		response.Version += " via " + t.backend
	}
	response.Version, response.Refusal = t.scrubLabel(response.Version), t.quote(t.reason)
	for _, b := range t.blocks {
		if step, ok := t.stepOf(b); ok {
			response.Steps = append(response.Steps, step)
		}
	}
	if t.usage.Reasoning > 0 && !has(response.Steps, record.Thinking) {
		unseen := record.Step{Kind: record.Thinking, Visibility: record.Redacted}
		response.Steps = slices.Insert(response.Steps, 0, unseen)
	}
	return response
}

// stepOf is not ok for a block that holds nothing, or a call that must not be run.
func (t *turn) stepOf(b *block) (step record.Step, ok bool) {
	step = b.Step
	step.Text, step.Tool, step.CallID = t.scrub(string(b.text)), t.scrub(b.Tool), t.scrub(b.CallID)
	blank := strings.TrimSpace(step.Text) == ""
	onlyText := step.Kind == record.Reply || b.kept.Tag != "" || b.kept.Field != "" && b.kept.Details == nil
	switch {
	case step.Kind == record.ToolCall && t.stop != record.Finished, blank && onlyText:
		return step, false
	case step.Kind == record.Thinking && blank:
		step.Visibility = record.Redacted
	}
	if t.continues && (step.Kind == record.ToolCall || !b.kept.empty()) {
		b.kept.By = t.model
		kept, _ := json.Marshal(b.kept, lenient, json.Deterministic(true)) // its raw parts are known to be valid
		step.Opaque = []byte(t.scrub(string(kept)))
	}
	return step, true
}

func has(steps []record.Step, kind record.StepKind) bool {
	return slices.ContainsFunc(steps, func(step record.Step) bool { return step.Kind == kind })
}
