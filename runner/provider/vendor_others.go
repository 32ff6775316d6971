package provider

// What the vendors that need no file of their own add to Chat Completions.

func deepSeekTraits(name string) traits {
	if mentions(name, "reasoner") {
		return traits{known: true, off: impossible, strict: true}
	}
	return traits{known: true, off: disable, strict: true}
}

func deepSeekBody(body *chatRequest, s *settings) any {
	for i, m := range body.Messages {
		if s.thinking.on() && m.Role == "assistant" && m.ReasoningContent == nil {
			body.Messages[i].ReasoningContent = new("") // required, even of a turn with no thinking
		}
	}
	body.ReasoningEffort = s.effort
	type thinking struct {
		Type thinkingMode `json:"type"`
	}
	return struct {
		*chatRequest
		Thinking thinking `json:"thinking,omitzero"`
	}{body, thinking{s.thinking}}
}

type togetherRequest struct {
	*chatRequest
	Logprobs  int `json:"logprobs,omitzero"` // how many, where others take true and top_logprobs
	Reasoning struct {
		Enabled *bool `json:"enabled"`
	} `json:"reasoning,omitzero"`
}

func togetherBody(body *chatRequest, s *settings) any {
	request := &togetherRequest{chatRequest: body, Logprobs: s.topLogprobs}
	body.TopLogprobs, body.ReasoningEffort = 0, s.effort
	if s.thinking != unsaid {
		request.Reasoning.Enabled = new(s.thinking.on())
	}
	return request
}

func grokTraits(name string) traits {
	return traits{off: disable, completionCap: true, uncappedThinking: !mentions(name, "non-reasoning")}
}

func xAICost(event []byte) *float64 {
	const ticksPerDollar = 1e10
	var chunk struct {
		Usage struct {
			Ticks float64 `json:"cost_in_usd_ticks"`
		} `json:"usage"`
	}
	if decode(event, &chunk) != nil || chunk.Usage.Ticks <= 0 {
		return nil
	}
	return new(chunk.Usage.Ticks / ticksPerDollar)
}

type vLLMRequest struct {
	*chatRequest
	Template struct {
		EnableThinking *bool `json:"enable_thinking"`
	} `json:"chat_template_kwargs,omitzero"`
}

func vLLMBody(body *chatRequest, s *settings) any {
	request := &vLLMRequest{chatRequest: body}
	body.ReasoningEffort = s.effort
	if s.thinking != unsaid {
		request.Template.EnableThinking = new(s.thinking.on())
	}
	return request
}

// withCacheKey has requests that share a system prompt sent to the machine that has cached it.
func withCacheKey(body *chatRequest, s *settings) any {
	return struct {
		*chatRequest
		Key string `json:"prompt_cache_key,omitzero"`
	}{body, s.cacheKey}
}
