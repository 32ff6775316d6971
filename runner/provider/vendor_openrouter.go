package provider

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// routedTraits borrows the maker's, because OpenRouter drops without a word a
// setting that the maker would refuse.
func routedTraits(name string) traits {
	name, _ = cutBackend(name)
	maker, name, _ := strings.Cut(name, "/")
	var t traits
	switch maker {
	case "anthropic":
		t = claudeTraits(name)
	case "openai":
		t = gptTraits(name)
		t.marksCache = false
		t.refused &^= chatAPI
	case "google":
		t = geminiTraits(name)
	case "x-ai":
		t.uncappedThinking = grokTraits(name).uncappedThinking
	}
	if t.off == betweenTools {
		t.off = impossible
	} else if !t.known {
		t.off = disable
	}
	t.responses, t.completionCap = false, false
	return t
}

// cutBackend reads model@backend. "@preset/" is OpenRouter's own, and stays.
func cutBackend(name string) (model, backend string) {
	at := strings.LastIndex(name, "@")
	if at < 0 || strings.HasPrefix(name[at:], "@preset/") {
		return name, ""
	}
	return name[:at], name[at+1:]
}

type openRouterRequest struct {
	*chatRequest
	Reasoning struct {
		Effort  string `json:"effort,omitzero"`
		Enabled *bool  `json:"enabled,omitzero"`
	} `json:"reasoning,omitzero"`
	Routing struct {
		Order          []string `json:"order"`
		AllowFallbacks bool     `json:"allow_fallbacks"`
	} `json:"provider,omitzero"`
}

func openRouterBody(body *chatRequest, s *settings) any {
	routed := &openRouterRequest{chatRequest: body}
	model, backend := cutBackend(body.Model)
	body.Model, body.ReasoningEffort = model, ""
	if backend != "" {
		routed.Routing.Order = []string{backend}
	}
	routed.Reasoning.Effort = s.effort
	if s.thinking == disabled {
		routed.Reasoning.Enabled = new(false)
	}
	if s.marksSystem() {
		body.markSystem(textPart{CacheControl: ephemeral})
	}
	if s.cache && s.asked.tools && len(body.Messages) > 0 {
		body.Messages[len(body.Messages)-1].mark(textPart{CacheControl: ephemeral})
	}
	if strings.HasPrefix(model, "google/gemini") {
		signRoutedCalls(body.Messages)
	}
	return routed
}

// signRoutedCalls gives Gemini's placeholder to each turn of calls that has no signature.
func signRoutedCalls(messages []chatMessage) {
	for i, m := range messages {
		if len(m.ToolCalls) > 0 && len(m.ReasoningDetails) == 0 {
			messages[i].ReasoningDetails = []reasoningDetail{{
				"type":   jsontext.Value(`"reasoning.encrypted"`),
				"format": jsontext.Value(`"google-gemini-v1"`),
				"index":  jsontext.Value("0"),
				"id":     quoteJSON(m.ToolCalls[0].ID),
				"data":   quoteJSON(placeholderSignature),
			}}
		}
	}
}

func openRouterCost(event []byte) *float64 {
	var chunk struct {
		Usage struct {
			Cost    *float64 `json:"cost"`
			OwnKey  bool     `json:"is_byok"`
			Details struct {
				Upstream float64 `json:"upstream_inference_cost"`
			} `json:"cost_details"`
		} `json:"usage"`
	}
	usage := &chunk.Usage
	if decode(event, &chunk) != nil || usage.Cost == nil || *usage.Cost < 0 {
		return nil
	}
	// With the user's own key for a backend, the cost is only OpenRouter's fee.
	if usage.OwnKey {
		*usage.Cost += max(usage.Details.Upstream, 0)
	}
	return usage.Cost
}
