package provider

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

const (
	defaultMaxTokens = 4096
	smallestCap      = 16   // Responses takes no smaller cap
	minAllowance     = 1024 // Anthropic takes no smaller budget
	mostLogprobs     = 20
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
	v, name := splitName(model)
	return ThinkingAllowance(level) > 0 || v.guessTraits(name).off == impossible
}

// OutputCap is the most output tokens that one call of Stream can be billed. It
// is a bound, not an estimate: a model may turn out to need room to think. Grok
// alone has no bound, as xAI caps no thinking; it is counted at the high level's.
func OutputCap(model string, r *Request) int {
	v, name := splitName(model)
	t := v.guessTraits(name)
	allowance := ThinkingAllowance(t.nearestEffort(r.Thinking))
	switch {
	case t.uncappedThinking:
		allowance = ThinkingAllowance("high")
	case allowance == 0 && !t.neverThinksUnasked():
		allowance = ThinkingAllowance("low")
	}
	return max(cmp.Or(r.MaxTokens, defaultMaxTokens)+allowance, smallestCap)
}

// options are what a request asks for, apart from its conversation.
type options struct {
	hasTemperature bool
	temperature    float64
	maxTokens      int
	thinking       string
	logprobs       bool
	tools          bool
	continues      bool
	params         string
}

func optionsOf(r *Request) options {
	o := options{
		maxTokens: cmp.Or(r.MaxTokens, defaultMaxTokens), thinking: r.Thinking,
		logprobs: r.Logprobs, tools: len(r.Tools) > 0, params: string(r.Params),
		continues: r.Continues || len(r.Tools) > 0,
	}
	if r.Temperature != nil {
		o.hasTemperature, o.temperature = true, *r.Temperature
	}
	return o
}

func (o options) thinks() bool { return ThinkingAllowance(o.thinking) > 0 }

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

// settings are a request's options, fitted to a model's traits.
type settings struct {
	asked    options
	vendor   *vendor
	model    string // without the prefix
	official bool   // the address is the vendor's own
	protocol *protocol
	batch    bool

	temperature *float64
	capField    string
	cap         int // the allowance included
	topLogprobs int // 0 for none
	params      []member

	thinking  thinkingMode
	allowance int
	effort    string
	budgeted  bool
	summary   bool

	streamOptions  bool
	cache          bool
	oneOff         bool // so the system prompt gets no cache marker
	cacheKey       string
	alternateTurns bool
	earlierTurns   bool // the model has spoken in this conversation
	inherits       bool // some of its thinking is from the parent of a fork

	notes []string
}

func (c *client) fit(t traits, asked options, conv *conversation) *settings {
	s := &settings{
		asked: asked, vendor: c.vendor, model: c.name, official: c.official, protocol: chatProtocol,
		cache: t.marksCache && !t.refuses(cacheMarkers), earlierTurns: conv.hasModelTurn(),
		inherits: conv.inherits(),
	}
	if !t.refuses(cacheKey) {
		s.cacheKey = conv.system.cacheKey
	}
	s.fitThinking(t, c.guess)
	s.fitCap(t)
	if c.vendor.protocol != nil {
		s.protocol = c.vendor.protocol(s, t)
	}
	s.fitSampling(t)
	s.protocol.fit(s, t, conv)
	s.summary = s.summary && !t.refuses(thinkingSummary)
	for _, lesson := range lessonNotes {
		if t.refuses(lesson.feature) && !c.guess.refuses(lesson.feature) {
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
	{cacheKey, "prompt_cache_key was not sent: the server refused it"},
	{thinkingSummary, "a summary of the thinking was not asked for: the server refused it"},
	{effort, "the thinking effort was not sent: the server refused it"},
	{capField, "the token cap went in its other field: the server did not take the usual one"},
	{responsesAPI, "Chat Completions was used: the server has no Responses API"},
	{inheritedThinking, "the thinking from before the fork was not sent back: the server refused it"},
	{thinkingFields | earlierThinking, "the thinking of earlier turns was not sent back: the server refused it"},
}

func (s *settings) fitThinking(t, guess traits) {
	// The room goes by the guess alone, since OutputCap must bound it.
	level, off := guess.nearestEffort(s.asked.thinking), !s.asked.thinks()
	if off && (t.off == impossible || t.needsRoom) {
		level = "low"
		s.note("thinking could not be turned off, so it got room of its own beside the answer's")
	}
	s.allowance = ThinkingAllowance(level)
	switch {
	case t.refuses(thinkingSwitch):
		if !off || t.off != unasked {
			s.note("thinking %s was not sent: the model does not take it", cmp.Or(s.asked.thinking, "off"))
		}
	case off && t.off != impossible:
		s.thinking = [...]thinkingMode{unasked: unsaid, disable: disabled, betweenTools: onlyForTools}[t.off]
	default:
		s.thinking, s.budgeted = enabled, t.budgeted != t.refuses(thinkingForm)
		if !t.refuses(effort) {
			s.effort = t.nearestEffort(level)
		}
	}
	if !off && s.effort != "" && s.effort != s.asked.thinking {
		s.note("thinking %s was sent as %s, the nearest effort that the model takes", s.asked.thinking, s.effort)
	}
}

// fitCap takes what a limit costs from the thinking first, and then from the answer.
func (s *settings) fitCap(t traits) {
	wanted := s.asked.maxTokens + s.allowance
	s.cap = min(wanted, cmp.Or(t.maxOutput, wanted), cmp.Or(t.contextRoom, wanted))
	if s.cap < wanted {
		s.allowance = min(s.allowance, max(s.cap-s.asked.maxTokens, minAllowance))
		s.note("the token cap was lowered from %d to fit the server's limit", wanted)
	}
}

func (s *settings) fitSampling(t traits) {
	allowed := func(f feature) (ok bool, why string) {
		switch {
		case t.refuses(f):
			return false, "the model does not take it"
		case t.strict && s.thinking.on():
			return false, "the model does not take it while thinking"
		}
		return true, ""
	}
	ok, why := allowed(temperature)
	switch {
	case !s.asked.hasTemperature:
	case !ok:
		s.note("temperature %v was not sent: %s", s.asked.temperature, why)
	case t.ignoresTemperature:
		s.note("temperature %v has no effect: the model ignores it", s.asked.temperature)
		fallthrough
	default:
		s.temperature = &s.asked.temperature
	}
	ok, why = allowed(logprobs)
	switch {
	case !s.asked.logprobs:
	case !ok:
		s.note("logprobs was not sent: %s", why)
	default:
		s.topLogprobs = cmp.Or(t.maxLogprobs, mostLogprobs)
	}
}

func (s *settings) marksSystem() bool { return s.cache && !s.oneOff }

// effortOrNone is the effort to send where "none" is the way to stop thinking.
func (s *settings) effortOrNone() string {
	if s.thinking == disabled {
		return "none"
	}
	return s.effort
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
	if s.topLogprobs > 0 {
		parts = append(parts, "top_logprobs "+strconv.Itoa(s.topLogprobs))
	}
	for _, param := range s.params {
		parts = append(parts, param.name+" "+string(param.value))
	}
	return strings.Join(parts, ", ")
}
