package provider

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

const (
	defaultMaxTokens = 4096
	minAllowance     = 1024 // Anthropic takes no smaller budget
	minResponsesCap  = 16
	topLogprobs      = 20
)

// ThinkingAllowance is how many tokens a level of thinking adds to a request's cap.
func ThinkingAllowance(level string) int {
	switch level {
	case "low":
		return 4096
	case "medium":
		return 8192
	case "high":
		return 24576
	}
	return 0
}

// Thinks reports whether a model is expected to think at this level. Some do
// even when it is off.
func Thinks(model, level string) bool {
	v, name, err := splitName(model)
	return ThinkingAllowance(level) > 0 || err == nil && guessTraits(v, name).off == impossible
}

// OutputCap is the most output tokens that a request can be billed. It is a
// bound, not an estimate: an unfamiliar model may turn out to need room to think.
func OutputCap(model string, r *Request) int {
	allowance := ThinkingAllowance(r.Thinking)
	if v, name, err := splitName(model); err == nil && allowance == 0 {
		if t := guessTraits(v, name); !t.known || t.off == impossible {
			allowance = ThinkingAllowance("low")
		}
	}
	return max(cmp.Or(r.MaxTokens, defaultMaxTokens)+allowance, minResponsesCap)
}

// thinkingMode is what a request says about thinking. The values are Anthropic's.
type thinkingMode string

const (
	unsaid       thinkingMode = ""
	disabled     thinkingMode = "disabled"
	onlyForTools thinkingMode = "between_tools"
	enabled      thinkingMode = "enabled"
	adaptive     thinkingMode = "adaptive"
)

func (m thinkingMode) on() bool { return m == enabled || m == adaptive }

// settings are a request's wishes, fitted to a model's traits.
type settings struct {
	protocol    *protocol
	temperature *float64
	capField    string
	cap         int // the allowance included
	allowance   int
	thinking    thinkingMode
	effort      string

	summary, logprobs, streamOptions, cache bool
	batch                                   bool

	notes []string
}

func (c *client) fit(t traits, r *Request) *settings {
	s := &settings{cache: t.marksCache && !t.refuses(cacheMarkers)}
	c.fitThinking(s, t, r.Thinking)
	s.cap = cmp.Or(r.MaxTokens, defaultMaxTokens) + s.allowance
	s.protocol = c.protocolFor(t, r, s.thinking.on())
	switch s.protocol {
	case messagesProtocol:
		s.capField, s.summary = "max_tokens", s.thinking == adaptive
	case responsesProtocol:
		s.capField, s.cap, s.summary = "max_output_tokens", max(s.cap, minResponsesCap), s.thinking.on()
	default:
		s.capField, s.summary = "max_completion_tokens", s.thinking.on() && c.vendor == google
		if t.legacyCap != t.refuses(capField) {
			s.capField = "max_tokens"
		}
		s.streamOptions = !t.refuses(streamOptions)
	}
	s.summary = s.summary && !t.refuses(thinkingSummary)

	allowed := func(f feature, name string) bool {
		switch {
		case t.refuses(f):
			s.note("%s was not sent: the model does not take it", name)
		case t.strict && s.thinking.on():
			s.note("%s was not sent: the model does not take it while thinking", name)
		default:
			return true
		}
		return false
	}
	if r.Temperature != nil && allowed(temperature, fmt.Sprint("temperature ", *r.Temperature)) {
		s.temperature = r.Temperature
	}
	s.logprobs = r.Logprobs && allowed(logprobs, "logprobs")
	for _, lesson := range lessonNotes {
		if t.refuses(lesson.feature) {
			s.notes = append(s.notes, lesson.note)
		}
	}
	return s
}

var lessonNotes = []struct {
	feature feature
	note    string
}{
	{streamOptions, "stream_options was not sent: the server refused it"},
	{cacheMarkers, "prompt-cache markers were not sent: the server refused them"},
	{thinkingSummary, "a summary of the thinking was not asked for: the server refused it"},
	{effort, "the thinking effort was not sent: the server refused it"},
	{capField, "the token cap went in its other field: the server did not take the usual one"},
	{responsesAPI, "Chat Completions was used: the server has no Responses API"},
}

func (c *client) fitThinking(s *settings, t traits, level string) {
	off := ThinkingAllowance(level) == 0
	if off && (t.off == impossible || t.needsRoom) {
		level = "low"
		s.note("thinking could not be turned off, so it got room of its own beside the answer's")
	}
	s.allowance = ThinkingAllowance(level)
	if s.allowance > 0 && t.lessThought > 0 {
		s.allowance = max(s.allowance>>t.lessThought, minAllowance)
		s.note("the thinking allowance was cut to %d tokens to fit the model's limit", s.allowance)
	}
	switch {
	case t.refuses(thinkingSwitch):
		if !off || t.off != unasked {
			s.note("thinking %s was not sent: the model does not take it", cmp.Or(level, "off"))
		}
		return
	case off && t.off != impossible:
		s.thinking = [...]thinkingMode{unasked: unsaid, disable: disabled, betweenTools: onlyForTools}[t.off]
		return
	}
	s.thinking = enabled
	if c.vendor == anthropic {
		if t.budgeted != t.refuses(thinkingForm) {
			return
		}
		s.thinking = adaptive
	}
	if !t.refuses(effort) {
		s.effort = level
	}
}

// protocolFor prefers Chat Completions, which is all that many servers behind
// OPENAI_BASE_URL speak.
func (c *client) protocolFor(t traits, r *Request, thinks bool) *protocol {
	if c.vendor == anthropic {
		return messagesProtocol
	}
	if c.vendor != openAI || t.refuses(responsesAPI) {
		return chatProtocol
	}
	needed := thinks && (ThinkingAllowance(r.Thinking) > 0 || len(r.Tools) > 0)
	if t.refuses(chatAPI) || needed && (t.responses || c.official) {
		return responsesProtocol
	}
	return chatProtocol
}

func (s *settings) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

func (s *settings) String() string {
	parts := make([]string, 0, 6)
	if s.temperature != nil {
		parts = append(parts, "temperature "+strconv.FormatFloat(*s.temperature, 'g', -1, 64))
	}
	parts = append(parts, s.capField+" "+strconv.Itoa(s.cap))
	if s.thinking != unsaid {
		parts = append(parts, "thinking "+string(s.thinking))
	}
	if s.effort != "" {
		parts = append(parts, "effort "+s.effort)
	}
	if s.logprobs {
		parts = append(parts, "top_logprobs "+strconv.Itoa(topLogprobs))
	}
	return strings.Join(parts, ", ")
}
