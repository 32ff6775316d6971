package provider

import (
	"net/http"
	"strings"

	"examen/data/record"
)

// remedy is the change to make when a server refuses something in a request.
type remedy struct {
	about  feature             // applies only if this was sent
	words  []string            // and the refusal has one of these,
	when   func(*refusal) bool // or else passes this test
	or404  bool                // the refusal may come as "no such API", and not only as "invalid"
	change func(*refusal)      // nil leaves out what it is about
	note   string              // for the report, while that is left out
}

const (
	refusedIt   = ": the server refused it"
	notSentBack = "the thinking of earlier turns was not sent back" + refusedIt
)

// remedies are tried in order. Each takes something out of the request, so retries end.
var remedies = []remedy{
	{about: thinkingFields, when: aboutThinkingFields, or404: true, note: notSentBack},
	{about: inheritedThinking, when: aboutEarlierThinking, or404: true,
		note: "the thinking from before the fork was not sent back" + refusedIt},
	{about: earlierThinking, when: aboutEarlierThinking, or404: true, note: notSentBack},
	{about: chatAPI, words: []string{"v1/responses", "responses api"}, or404: true},
	{about: responsesAPI, when: aboutMissingAPI, or404: true,
		note: "Chat Completions was used: the server has no Responses API"},
	{words: contextWords, change: lowerToContext},
	{about: temperature, words: []string{"temperature"}, change: dropTemperature},
	{about: logprobs, words: []string{"logprobs"}, change: lowerLogprobs},
	{about: streamOptions, words: []string{"stream_options", "include_usage"},
		note: "stream_options was not sent" + refusedIt},
	{about: cacheMarkers, when: aboutCacheMarkers, note: "prompt-cache markers were not sent: the server refused them"},
	{about: cacheKey, words: []string{"prompt_cache"}, note: "prompt_cache_key was not sent" + refusedIt},
	{about: capField, words: []string{"max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens"},
		change: changeCap, note: "the token cap went in its other field: the server did not take the usual one"},
	{about: anyTurnOrder, words: []string{"must alternate", "unexpected role", "successive user"}},
	{about: anyCallID, words: []string{"tool call id"}},
	{about: thinkingSummary, words: []string{"summar", "display", "include_thoughts", "extra_body"},
		note: "a summary of the thinking was not asked for" + refusedIt},
	{about: thinkingSwitch, when: aboutThinking, change: changeThinking},
}

// refusal is a failure, with the request that drew it. A remedy changes its traits.
type refusal struct {
	*failure
	traits
	text        string // the parameter and the message, in lower case
	sent        *settings
	guess       traits
	promptBytes int
}

// revise gives the traits of a model that refuses what a failure complains of. They
// are those of the request itself if it names nothing that was sent.
func (c *client) revise(s *settings, f *failure, promptBytes int) traits {
	r := &refusal{f, s.traits, strings.ToLower(f.param + " " + f.message), s, c.guess, promptBytes}
	if lowerToMinute(r) || f.ending() != record.Finished {
		return r.traits
	}
	invalid := f.hasStatus(http.StatusBadRequest, http.StatusUnprocessableEntity)
	for _, remedy := range remedies {
		statusFits := invalid || remedy.or404 && f.noSuchPath()
		if !statusFits || !s.uses(remedy.about) {
			continue
		}
		if r.names(remedy.words...) || remedy.when != nil && remedy.when(r) {
			if remedy.change == nil {
				r.refused |= remedy.about
			} else {
				remedy.change(r)
			}
			break
		}
	}
	return r.traits
}

// uses reports whether a request has a feature that may be refused.
func (s *settings) uses(f feature) bool {
	switch f {
	case thinkingFields, earlierThinking, anyCallID:
		return s.earlierTurns
	case inheritedThinking:
		return s.inherits
	case chatAPI:
		return s.protocol == Chat && s.vendor.protocol != nil
	case responsesAPI:
		return s.protocol == Responses
	case temperature:
		return s.temperature != nil
	case logprobs:
		return s.topLogprobs > 0
	case streamOptions:
		return s.protocol == Chat && !s.refuses(f)
	case cacheMarkers:
		return s.cache
	case cacheKey:
		return !s.refuses(f)
	case thinkingSummary:
		return s.summary
	case thinkingSwitch:
		return s.thinking != unsaid
	}
	return true
}

func (r *refusal) names(phrases ...string) bool { return mentions(r.text, phrases...) }

func (f *failure) noSuchPath() bool {
	return f.hasStatus(http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented)
}

func aboutMissingAPI(r *refusal) bool { return r.noSuchPath() && !r.unknownModel() }

func aboutUnknownField(r *refusal) bool {
	return r.names("unrecognized", "unknown", "unexpected", "extra", "not permitted", "is unsupported",
		"unsupported parameter", "unsupported_parameter", "not support parameter", "not enabled")
}

func aboutEarlierThinking(r *refusal) bool {
	inConversation := r.names("block", " item", "assistant", "messages.", "messages[")
	return inConversation && r.names("thinking", "reasoning") ||
		r.names("signature", "encrypted", "reasoning_content", "reasoning_details", "item with id")
}

func aboutThinkingFields(r *refusal) bool { return aboutEarlierThinking(r) && aboutUnknownField(r) }

func aboutCacheMarkers(r *refusal) bool {
	return r.names("cache_control", "prompt_cache") && !r.names("prompt_cache_key")
}

func aboutThinking(r *refusal) bool {
	namesValue := r.sent.effort != "" && r.names("'"+r.sent.effort+"'")
	const gemini = "invalid argument" // all that it says of a thinking setting
	return namesValue ||
		r.names("thinking", "reasoning", "think value", "effort", "output_config", "chat_template", gemini)
}

// dropTemperature keeps one that is out of range, which is the study's mistake.
// Without it, the condition would run at the default under the wrong name.
func dropTemperature(r *refusal) {
	if !aboutLimit(r) {
		r.refused |= temperature
	}
}

var effortWord = lazyPattern(`\b(?:low|medium|high)\b`)

func changeThinking(r *refusal) {
	s := r.sent
	var offered feature // the other levels that it names
	for _, level := range effortWord().FindAllString(r.text, -1) {
		offered |= effortLevels[level] &^ effortLevels[s.effort] &^ r.refused
	}
	noSwitch := aboutUnknownField(r) || r.names("does not support thinking", "chat_template")
	onlyEffort := s.vendor.effortApart && r.names("effort", "output_config") && !r.names("adaptive")
	switch {
	case s.effort != "" && offered != 0:
		r.refused |= (lowEffort | mediumEffort | highEffort) &^ offered
	case s.thinking == disabled && s.protocol == Messages && r.names(string(onlyForTools)):
		r.off = betweenTools
	case !s.thinking.on() && !noSwitch:
		r.off = impossible
	case s.effort != "" && onlyEffort:
		r.refused |= effort
	case s.thinking.on() && s.vendor.twoThinkingForms && !r.refuses(thinkingForm):
		r.refused |= thinkingForm
	default:
		// A model that refuses both "off" and "low" has no switch, and may not think at all.
		r.refused |= thinkingSwitch
		r.off = r.guess.off
	}
}

// thoughtUnasked reports a reply that thinking used up, though it was to be off.
// The cure is only a larger cap: one such reply is no reason to ask for thinking.
func thoughtUnasked(s *settings, reply *Response) bool {
	surelyOff := s.neverThinksUnasked() || s.known && s.thinking != unsaid
	return !surelyOff && s.allowance == 0 && reply.Ending == record.TokenCap && !has(reply.Steps, record.Reply)
}
