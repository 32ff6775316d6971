package provider

import "github.com/go-json-experiment/json/jsontext"

// placeholderSignature is what Gemini takes for a tool call that it did not sign.
const placeholderSignature = "skip_thought_signature_validator"

var geminiName = lazyPattern(`(gemini)-(\d)(?:\.(\d))?\b`)

func geminiTraits(name string) traits {
	_, version := readFamily(geminiName(), name)
	t := traits{off: disable, summarises: true, refused: logprobs, budgeted: version > 0 && version < 30}
	if version >= 30 || mentions(name, "-pro") {
		t.known, t.off = true, impossible
	}
	t.ignoresTemperature = version >= 35 || mentions(name, "gemini-flash-latest", "gemini-flash-lite-latest")
	return t
}

type geminiRequest struct {
	*chatRequest
	Extra struct {
		Google struct {
			Thinking struct {
				Budget          int    `json:"thinking_budget,omitzero"`
				Level           string `json:"thinking_level,omitzero"`
				IncludeThoughts bool   `json:"include_thoughts"`
			} `json:"thinking_config"`
		} `json:"google"`
	} `json:"extra_body,omitzero"`
}

func geminiBody(body *chatRequest, s *settings) any {
	for _, m := range body.Messages {
		if len(m.ToolCalls) > 0 && m.ToolCalls[0].Extra == nil { // only a turn's first call is signed
			m.ToolCalls[0].Extra = jsontext.Value(`{"google":{"thought_signature":"` + placeholderSignature + `"}}`)
		}
	}
	if !s.summary {
		return body
	}
	body.ReasoningEffort = "" // Gemini takes an effort or a config, not both
	request := &geminiRequest{chatRequest: body}
	config := &request.Extra.Google.Thinking
	config.IncludeThoughts = true
	if s.byBudget {
		config.Budget = s.allowance
	} else {
		config.Level = s.effort
	}
	return request
}
