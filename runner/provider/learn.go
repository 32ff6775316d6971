package provider

import (
	"net/http"
	"strings"

	"examen/data/record"
)

// learn finds the setting that a failure complains of, and returns the traits
// of a model that refuses it. Traits come back unchanged when it names none
// that was sent. Each lesson takes something out of the request, so they end.
func (c *client) learn(t traits, s *settings, f *failure, promptBytes int) traits {
	text := strings.ToLower(f.param + " " + f.message)
	invalid := f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity
	absent := f.status == http.StatusNotFound || f.status == http.StatusMethodNotAllowed || f.status == http.StatusNotImplemented
	excess := excessOverMinute(text, s.cap)
	switch {
	case excess > 0:
		room := roundDown(s.cap - excess)
		if t.contextRoom > 0 { // the server may not count the cap at all, so find that out in few steps
			room = min(room, s.cap*3/4)
		}
		t.contextRoom = lowered(t.contextRoom, room)
	case !invalid && !absent, f.ending() != record.Finished:
	case s.earlierTurns && aboutEarlierThinking(text) && unknownParameter(text):
		t.refused |= thinkingFields
	case s.inherits && aboutEarlierThinking(text):
		t.refused |= inheritedThinking
	case s.earlierTurns && aboutEarlierThinking(text):
		t.refused |= earlierThinking
	case s.protocol == chatProtocol && c.vendor.protocol != nil && mentions(text, "v1/responses", "responses api"):
		t.refused |= chatAPI
	case s.protocol == responsesProtocol && absent && !f.unknownModel():
		t.refused |= responsesAPI
	case absent:
	case aboutContext(text):
		t.contextRoom = lowered(t.contextRoom, roomInContext(f, s.cap, promptBytes))
	case s.temperature != nil && mentions(text, "temperature"):
		// A temperature out of range is the study's mistake. Without it, the
		// condition would run at the default under the wrong name.
		if !aboutLimit(text) {
			t.refused |= temperature
		}
	case s.topLogprobs > 0 && mentions(text, "logprobs"):
		return learnLogprobs(t, s, text)
	case s.streamOptions && mentions(text, "stream_options", "include_usage"):
		t.refused |= streamOptions
	case s.cache && mentions(text, "cache_control", "prompt_cache") && !mentions(text, "prompt_cache_key"):
		t.refused |= cacheMarkers
	case !t.refuses(cacheKey) && mentions(text, "prompt_cache"):
		t.refused |= cacheKey
	case mentions(text, "max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens"):
		return learnCap(t, s, text)
	case mentions(text, "must alternate", "unexpected role", "successive user"):
		t.refused |= anyTurnOrder
	case s.earlierTurns && mentions(text, "tool call id"):
		t.refused |= anyCallID
	case s.summary && mentions(text, "summar", "display", "include_thoughts", "extra_body"):
		t.refused |= thinkingSummary
	case s.thinking == unsaid:
	case mentions(text, "thinking", "reasoning", "think value", "effort", "output_config", "chat_template"),
		s.effort != "" && mentions(text, "'"+s.effort+"'"), // a refusal may name only the value
		mentions(text, "invalid argument"):                 // all that Gemini says of a thinking setting
		return c.learnThinking(t, s, text)
	}
	return t
}

func unknownParameter(text string) bool {
	return mentions(text, "unrecognized", "unknown", "unexpected", "extra", "not permitted", "is unsupported",
		"unsupported parameter", "unsupported_parameter", "not support parameter", "not enabled")
}

func aboutEarlierThinking(text string) bool {
	return mentions(text, "signature", "encrypted", "reasoning_content", "reasoning_details", "item with id") ||
		mentions(text, "thinking", "reasoning") && mentions(text, "block", " item", "assistant", "messages.", "messages[")
}

func learnLogprobs(t traits, s *settings, text string) traits {
	const usualLimit = 5
	limit := statedLimit(text, s.topLogprobs)
	switch {
	case limit > 1:
		t.maxLogprobs = limit
	case s.topLogprobs > usualLimit && mentions(text, "top_logprobs"):
		t.maxLogprobs = usualLimit
	default:
		t.refused |= logprobs
	}
	return t
}

func learnCap(t traits, s *settings, text string) traits {
	limit := statedLimit(text, s.cap)
	switch {
	case limit >= smallestCap:
		t.maxOutput = limit
	case aboutLimit(text):
		t.maxOutput = lowered(t.maxOutput, s.cap/2)
	case s.protocol == chatProtocol && mentions(text, s.capField):
		t.refused |= capField
	}
	return t
}

// lowered is the new limit, unless that leaves too little to answer in.
func lowered(old, limit int) int {
	if limit < smallestCap {
		return old
	}
	return limit
}

func (c *client) learnThinking(t traits, s *settings, text string) traits {
	switchRefused := unknownParameter(text) || mentions(text, "does not support thinking", "chat_template")
	offered := offeredEfforts(text) &^ effortLevels[s.effort] &^ t.refused
	switch {
	case s.effort != "" && offered != 0:
		t.refused |= (lowEffort | mediumEffort | highEffort) &^ offered
	case s.thinking == disabled && s.protocol == messagesProtocol && mentions(text, string(onlyForTools)):
		t.off = betweenTools
	case !s.thinking.on() && !switchRefused:
		t.off = impossible
	case s.effort != "" && c.vendor.effortApart && mentions(text, "effort", "output_config") && !mentions(text, "adaptive"):
		t.refused |= effort
	case s.thinking.on() && c.vendor.twoThinkingForms && !t.refuses(thinkingForm):
		t.refused |= thinkingForm
	default:
		// A model that refuses both "off" and "low" has no switch, and may not think at all.
		t.refused |= thinkingSwitch
		t.off = c.guess.off
	}
	return t
}

var effortWord = lazyPattern(`\b(?:low|medium|high)\b`)

// offeredEfforts are the levels that a refusal names.
func offeredEfforts(text string) (levels feature) {
	for _, level := range effortWord().FindAllString(text, -1) {
		levels |= effortLevels[level]
	}
	return levels
}

// thoughtUnasked reports a reply that thinking used up, though it was to be off.
// The cure is only a larger cap: one such reply is no reason to ask for thinking.
func thoughtUnasked(t traits, s *settings, reply *Response) bool {
	surelyOff := t.neverThinksUnasked() || t.known && s.thinking != unsaid
	return !surelyOff && s.allowance == 0 && reply.Ending == record.TokenCap && !has(reply.Steps, record.Reply)
}
