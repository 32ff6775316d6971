package provider

var gptName = lazyPattern(`^(?:ft:)?(gpt-|o)(\d)(?:\.(\d))?`)

func gptTraits(name string) traits {
	line, version := readFamily(gptName(), name)
	switch {
	case version == 0:
		// This may be another vendor's server. OpenAI refuses max_tokens where it
		// does not apply, but others ignore max_completion_tokens and run uncapped.
		return traits{}
	case line == "gpt-" && version < 50 || mentions(name, "-chat"):
		return traits{known: true, completionCap: true, refused: thinkingSwitch}
	}
	t := traits{known: true, completionCap: true, off: impossible, strict: true, summarises: true, responses: true}
	t.marksCache = version >= 56
	switch {
	case mentions(name, "-pro", "-codex"):
		t.refused = chatAPI
	case line == "o" || version == 50 || mentions(name, "astra"):
	case version <= 60 || mentions(name, "luna", "terra"):
		t.off = disable
	}
	return t
}

// openAIProtocol prefers Chat Completions, which is all that many servers behind
// OPENAI_BASE_URL speak.
func openAIProtocol(s *settings) Protocol {
	showsThinking := s.thinking.on() && (s.asked.thinks() || s.asked.tools)
	needsResponses := s.refuses(chatAPI) || showsThinking && (s.responses || s.official)
	if needsResponses && !s.refuses(responsesAPI) {
		return Responses
	}
	return Chat
}

// openAICaching has the fields that Chat Completions and Responses share.
type openAICaching struct {
	Key     string    `json:"prompt_cache_key,omitzero"`
	Options cacheMode `json:"prompt_cache_options,omitzero"`
}

func newOpenAICaching(s *settings) openAICaching {
	caching := openAICaching{Key: s.cacheKey}
	// OpenAI's own breakpoint is at the last message. That suits a growing
	// conversation, but a lone question would pay to write it.
	if s.cache && !s.asked.tools {
		caching.Options = explicit
	}
	return caching
}

func openAIChatBody(body *chatRequest, s *settings) any {
	if s.marksSystem() {
		body.markSystem(textPart{Breakpoint: explicit})
	}
	return struct {
		*chatRequest
		openAICaching
	}{body, newOpenAICaching(s)}
}
