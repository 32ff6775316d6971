package provider

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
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
	traits
	asked    options
	vendor   *vendor
	model    string // without the prefix
	official bool   // the address is the vendor's own
	protocol Protocol
	batch    bool

	temperature *float64
	capField    string
	cap         int // the allowance included
	topLogprobs int // 0 for none
	params      []member

	thinking  thinkingMode
	allowance int
	effort    string
	byBudget  bool // the allowance is sent in place of an effort
	summary   bool

	cache        bool
	oneOff       bool // so the system prompt gets no cache marker
	cacheKey     string
	earlierTurns bool // the model has spoken in this conversation
	inherits     bool // some of its thinking is from the parent of a fork

	notes []string
}

func (c *client) fit(t traits, asked options, conv *conversation) *settings {
	s := &settings{
		traits: t, asked: asked, vendor: c.vendor, model: c.name, official: c.official,
		protocol: Chat, capField: "max_tokens", cache: t.marksCache && !t.refuses(cacheMarkers),
		earlierTurns: conv.hasModelTurn(), inherits: conv.inherits(),
	}
	if !t.refuses(cacheKey) {
		s.cacheKey = conv.system.cacheKey
	}
	s.fitThinking(c.guess)
	s.fitCap()
	if c.vendor.protocol != nil {
		s.protocol = c.vendor.protocol(s)
	}
	s.fitSampling()
	protocols[s.protocol].fit(s, conv)
	s.summary = s.summary && !t.refuses(thinkingSummary)
	for _, remedy := range remedies {
		if remedy.note != "" && t.refuses(remedy.about) && !c.guess.refuses(remedy.about) {
			s.note("%s", remedy.note)
		}
	}
	return s
}

func (s *settings) fitThinking(guess traits) {
	// The room goes by the guess alone, since OutputCap must bound it.
	level, off := guess.nearestEffort(s.asked.thinking), !s.asked.thinks()
	if off && (s.off == impossible || s.needsRoom) {
		level = "low"
		s.note("thinking could not be turned off, so it got room of its own beside the answer's")
	}
	s.allowance = ThinkingAllowance(level)
	switch {
	case s.refuses(thinkingSwitch):
		if !off || s.off != unasked {
			s.note("thinking %s was not sent: the model does not take it", cmp.Or(s.asked.thinking, "off"))
		}
	case off && s.off != impossible:
		s.thinking = [...]thinkingMode{unasked: unsaid, disable: disabled, betweenTools: onlyForTools}[s.off]
	default:
		s.thinking, s.byBudget = enabled, s.budgeted != s.refuses(thinkingForm)
		if s.refuses(effort) {
			s.note("the thinking effort was not sent: the server refused it")
		} else {
			s.effort = s.nearestEffort(level)
		}
	}
	if !off && s.effort != "" && s.effort != s.asked.thinking {
		s.note("thinking %s was sent as %s, the nearest effort that the model takes", s.asked.thinking, s.effort)
	}
}

// fitCap takes what a limit costs from the thinking first, and then from the answer.
func (s *settings) fitCap() {
	wanted := s.asked.maxTokens + s.allowance
	s.cap = min(wanted, cmp.Or(s.maxOutput, wanted), cmp.Or(s.contextRoom, wanted))
	if s.cap < wanted {
		s.allowance = min(s.allowance, max(s.cap-s.asked.maxTokens, minAllowance))
		s.note("the token cap was lowered from %d to fit the server's limit", wanted)
	}
}

func (s *settings) fitSampling() {
	switch why := s.whyNot(temperature); {
	case !s.asked.hasTemperature:
	case why != "":
		s.note("temperature %v was not sent: %s", s.asked.temperature, why)
	case s.ignoresTemperature:
		s.note("temperature %v has no effect: the model ignores it", s.asked.temperature)
		fallthrough
	default:
		s.temperature = &s.asked.temperature
	}
	switch why := s.whyNot(logprobs); {
	case !s.asked.logprobs:
	case why != "":
		s.note("logprobs was not sent: %s", why)
	default:
		s.topLogprobs = cmp.Or(s.maxLogprobs, mostLogprobs)
	}
}

// whyNot is the reason to leave out a setting for sampling, or "".
func (s *settings) whyNot(f feature) string {
	switch {
	case s.refuses(f):
		return "the model does not take it"
	case s.strict && s.thinking.on():
		return "the model does not take it while thinking"
	}
	return ""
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
	if note := fmt.Sprintf(format, args...); !slices.Contains(s.notes, note) {
		s.notes = append(s.notes, note)
	}
}

func (s *settings) String() string {
	text := make([]byte, 0, 128)
	add := func(name, value string) {
		if len(text) > 0 {
			text = append(text, ", "...)
		}
		text = append(text, name+" "+value...)
	}
	if s.temperature != nil {
		add("temperature", strconv.FormatFloat(*s.temperature, 'g', -1, 64))
	}
	add(s.capField, strconv.Itoa(s.cap))
	if s.thinking != unsaid {
		add("thinking", string(s.thinking))
	}
	if s.effort != "" {
		add("effort", s.effort)
	}
	if s.topLogprobs > 0 {
		add("top_logprobs", strconv.Itoa(s.topLogprobs))
	}
	for _, param := range s.params {
		add(param.name, string(param.value))
	}
	return string(text)
}
