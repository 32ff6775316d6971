package provider

import "examen/data/record"

// openAIUsage has the names of both Chat Completions and Responses.
type openAIUsage struct {
	Prompt            int64        `json:"prompt_tokens"`
	Input             int64        `json:"input_tokens"`
	Completion        int64        `json:"completion_tokens"`
	Output            int64        `json:"output_tokens"`
	Total             int64        `json:"total_tokens"`
	CacheHits         int64        `json:"prompt_cache_hit_tokens"` // DeepSeek
	PromptDetails     tokenDetails `json:"prompt_tokens_details"`
	InputDetails      tokenDetails `json:"input_tokens_details"`
	CompletionDetails tokenDetails `json:"completion_tokens_details"`
	OutputDetails     tokenDetails `json:"output_tokens_details"`
}

type tokenDetails struct {
	Cached     int64 `json:"cached_tokens"`
	CacheWrite int64 `json:"cache_write_tokens"`
	Reasoning  int64 `json:"reasoning_tokens"`
}

func (u *openAIUsage) disjoint() record.Usage {
	prompt, output := max(u.Prompt, u.Input, 0), max(u.Completion, u.Output, 0)
	usage := record.Usage{
		CacheRead:  max(u.PromptDetails.Cached, u.InputDetails.Cached, u.CacheHits, 0),
		CacheWrite: max(u.PromptDetails.CacheWrite, u.InputDetails.CacheWrite, 0),
		Reasoning:  max(u.CompletionDetails.Reasoning, u.OutputDetails.Reasoning, 0),
		Output:     output,
	}
	usage.Input = max(prompt-usage.CacheRead-usage.CacheWrite, 0)
	// Gemini and xAI count thinking in the total, but not in the output.
	unlisted := u.Total - prompt - output
	if unlisted > 0 && prompt > 0 {
		usage.Output += unlisted
		usage.Reasoning = max(usage.Reasoning, unlisted)
	}
	return usage
}
