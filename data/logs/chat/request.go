package chat

import (
	"cmp"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"examen/data/internal/loosejson"
	"examen/data/record"
)

// Request is the body of a request to Chat Completions, Responses or Messages.
type Request struct {
	Model     string
	Steps     []record.Step
	Follows   string // the id of a reply or a conversation that the provider has kept, and that Steps go on from
	HasTools  bool
	MaxTokens int // 0 if it sets none
}

// input is a list of items, or only the user's text.
type input struct{ Messages }

func (in *input) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '"' {
		return in.Messages.UnmarshalJSONFrom(dec)
	}
	message := Message{Role: "user"}
	if err := json.UnmarshalDecode(dec, &message.Content); err != nil {
		return err
	}
	return in.Add(message)
}

// DecodeRequest leaves raw as it is.
func DecodeRequest(raw []byte) (*Request, error) {
	var body struct {
		Model                loosejson.Text
		System, Instructions Content
		Messages             Messages
		Input                input
		Tools, Functions     jsontext.Value
		PreviousResponseID   loosejson.Text
		Conversation         jsontext.Value
		N                    float64

		MaxTokens, MaxCompletionTokens, MaxOutputTokens float64
	}
	if err := json.Unmarshal(raw, &body, loosejson.Options); err != nil {
		return nil, loosejson.Explain(err)
	}
	steps := slices.Concat(body.Messages.Steps, body.Input.Steps)
	switch {
	case len(steps) == 0:
		return nil, errors.New("it has no messages")
	case body.N > 1:
		return nil, errors.New("it asks for several replies at once")
	}
	if system := cmp.Or(body.System.Text(), body.Instructions.Text()); system != "" {
		steps = slices.Insert(steps, 0, record.Step{Kind: record.System, Text: system})
	}
	conversation := gjson.ParseBytes(body.Conversation)
	return &Request{
		Model: string(body.Model), Steps: steps,
		Follows:   cmp.Or(string(body.PreviousResponseID), conversation.Str, conversation.Get("id").Str),
		HasTools:  len(body.Tools) > len("null") || len(body.Functions) > len("null") || body.Input.hasTools,
		MaxTokens: int(max(body.MaxTokens, body.MaxCompletionTokens, body.MaxOutputTokens)),
	}, nil
}
