package provider

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"examen/data/record"
)

func (d *chatDecoder) addContent(content jsontext.Value) {
	if content.Kind() != '[' {
		d.addReply(content)
		return
	}
	for _, part := range objectsOf(content) {
		for _, thought := range objectsOf(part["thinking"]) {
			d.add(d.thinkingIn(inContent), thought["text"])
		}
		d.addReply(part["text"])
	}
}

// thinkingIn is the block for more thinking, which is a new one after any other text.
func (d *chatDecoder) thinkingIn(field thinkingField) *block {
	if d.thinking == nil || d.thinking != d.last() {
		d.thinking = d.beginThinking()
		d.thinking.kept.Field = field
	}
	return d.thinking
}

func (d *chatDecoder) addThinking(delta *chatDelta) (found bool) {
	// Some servers give the same text in both fields.
	field, text := inReasoningContent, delta.ReasoningContent
	if !filled(text) {
		field, text = inReasoning, delta.Reasoning
	}
	if !filled(text) && len(delta.ReasoningDetails) == 0 {
		return false
	}
	if d.thinking == nil || filled(text) {
		d.add(d.thinkingIn(field), text)
	}
	for _, detail := range delta.ReasoningDetails {
		if !filled(text) {
			d.add(d.thinking, detail["text"])
			d.add(d.thinking, detail["summary"])
		}
		if filled(detail["summary"]) {
			d.thinking.Visibility = record.Summarised
		}
		d.thinking.kept.Details = appendDetail(d.thinking.kept.Details, detail)
	}
	return true
}

// appendDetail joins the streamed pieces of one detail, since its signature
// covers the whole text.
func appendDetail(details []reasoningDetail, piece reasoningDetail) []reasoningDetail {
	if len(details) == 0 || piece["data"] != nil || piece == nil {
		return append(details, piece)
	}
	last := details[len(details)-1]
	same := last != nil && bytes.Equal(last["type"], piece["type"]) && bytes.Equal(last["index"], piece["index"])
	if !same || filled(last["signature"]) {
		return append(details, piece)
	}
	for name, value := range piece {
		sofar := last[name]
		if (name == "text" || name == "summary") && sofar.Kind() == '"' && value.Kind() == '"' {
			last[name] = append(sofar[:len(sofar)-1], value[1:]...)
		} else if filled(value) || sofar == nil {
			last[name] = value
		}
	}
	return details
}

// addCall finds a piece's call by its index. Gemini may give none, or 0 for all,
// so a piece that names a tool may also begin a new call.
func (d *chatDecoder) addCall(piece *chatCall) {
	if piece.Custom != nil {
		piece.Function.Name, piece.Function.Arguments = piece.Custom.Name, piece.Custom.Input
	}
	call := d.lastCall
	if piece.Index != nil {
		call = d.calls[*piece.Index]
	}
	if call != nil && call.Tool != "" && piece.Function.Name != "" {
		d.namedTwice = call
	}
	switch {
	case call == nil:
		call = d.beginCall(piece.ID, piece.Function.Name)
	case call == d.namedTwice && isAnotherCall(call, piece):
		call = d.beginCall(piece.ID, cmp.Or(piece.Function.Name, call.Tool))
	}
	if piece.Index != nil {
		if d.calls == nil {
			d.calls = map[int]*block{}
		}
		d.calls[*piece.Index] = call
	}
	d.lastCall = call
	call.CallID, call.Tool = cmp.Or(call.CallID, piece.ID), cmp.Or(call.Tool, piece.Function.Name)
	if filled(piece.Extra) {
		call.kept.Extra = piece.Extra
	}
	d.add(call, piece.Function.Arguments)
}

// isAnotherCall goes by the arguments where nothing else tells two calls apart,
// since some servers repeat the name in every piece of one call.
func isAnotherCall(call *block, piece *chatCall) bool {
	newID := piece.ID != "" && piece.ID != call.CallID
	unplaced := piece.ID == "" && piece.Index == nil
	if name := piece.Function.Name; name != "" && (name != call.Tool || newID || unplaced) {
		return true
	}
	arguments := textOf(piece.Function.Arguments)
	resent := piece.ID != "" && arguments == string(call.text)
	return jsontext.Value(arguments).Kind() == '{' && !resent && jsontext.Value(call.text).IsValid()
}

// chatLogprobs is a list of tokens, or at Together the number for the event's one token.
type chatLogprobs struct {
	Content []tokenLogprob `json:"content"`
	single  *float64
}

func (l *chatLogprobs) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	type plain chatLogprobs
	switch d.PeekKind() {
	case '{':
		return json.UnmarshalDecode(d, (*plain)(l))
	case '0':
		return json.UnmarshalDecode(d, &l.single)
	}
	return d.SkipValue()
}

func (choice *chatChoice) tokens(delta *chatDelta) []tokenLogprob {
	if choice.Logprobs.single == nil || !filled(delta.Content) {
		return choice.Logprobs.Content
	}
	token := tokenLogprob{Token: textOf(delta.Content), Logprob: choice.Logprobs.single}
	var top map[string]*float64
	_ = decode(choice.TopLogprobs, &top) // failing that, the token stands alone
	for _, text := range slices.Sorted(maps.Keys(top)) {
		token.Top = append(token.Top, tokenLogprob{Token: text, Logprob: top[text]})
	}
	return []tokenLogprob{token}
}
