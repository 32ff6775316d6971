package provider

import (
	"cmp"
	"regexp"
	"strconv"
	"sync"
)

// traits are what is believed of a model: first a guess from its name, then
// what its refusals show.
type traits struct {
	known   bool // the name is of a family whose thinking is documented
	off     offSwitch
	refused feature

	budgeted           bool // thinking is asked for in tokens, not by effort
	strict             bool // it takes no temperature or logprobs while it thinks
	ignoresTemperature bool
	summarises         bool // its visible thinking is a summary
	marksCache         bool // it caches a prefix only where the request marks one
	responses          bool // it shows its thinking only through the Responses API
	completionCap      bool // the cap goes in max_completion_tokens, not in max_tokens
	uncappedThinking   bool // the cap does not apply to its thinking
	needsRoom          bool // it was seen to think with thinking off

	// A limit of 0 is none that is known.
	maxLogprobs int
	maxOutput   int
	contextRoom int // the largest cap that fits beside this prompt, in the context and in a minute's tokens
}

// offSwitch is how a model is kept from thinking.
type offSwitch uint8

const (
	unasked offSwitch = iota // it thinks only when asked to
	disable
	betweenTools
	impossible
)

// feature is a set of the things in a request that a model may refuse.
type feature uint32

const (
	temperature feature = 1 << iota
	logprobs
	streamOptions
	cacheMarkers
	cacheKey
	thinkingSwitch
	thinkingForm // the form that the name suggested, a budget or an effort
	thinkingSummary
	effort
	lowEffort
	mediumEffort
	highEffort
	capField // the field that the name suggested
	chatAPI
	responsesAPI
	anyTurnOrder      // a user's message that does not follow one of the model's
	anyCallID         // a tool call's id that is not nine letters or digits
	thinkingFields    // the fields in which earlier thinking goes back
	earlierThinking   // the thinking in this one conversation
	inheritedThinking // the part of it that a fork's branch has from its parent
)

func (t traits) refuses(f feature) bool { return t.refused&f != 0 }

var effortLevels = map[string]feature{"low": lowEffort, "medium": mediumEffort, "high": highEffort}

// nearestEffort is the level itself if the model takes it, or else the nearest that it does.
func (t traits) nearestEffort(level string) string {
	for _, near := range []string{level, "medium", "low", "high"} {
		if !t.refuses(effortLevels[near]) {
			return near
		}
	}
	return level
}

// neverThinksUnasked reports whether the model is sure to need no room for thinking at "off".
func (t traits) neverThinksUnasked() bool { return t.known && t.off == unasked }

// readFamily reads a name as a product line and a version in tenths: 46 for 4.6.
func readFamily(pattern *regexp.Regexp, name string) (line string, version int) {
	match := pattern.FindStringSubmatch(name)
	if match == nil {
		return "", 0
	}
	version, _ = strconv.Atoi((match[2] + match[3] + "0")[:2])
	return match[1], version
}

// traitCache keeps what a model's refusals have shown. Each set of options has
// its own entry: a temperature may be refused only while thinking, or only
// beside top_p, and what one condition is sent must not depend on another.
type traitCache struct {
	guess traits

	mu     sync.RWMutex
	traits map[options]traits
	rooms  map[traitKey]int
}

// traitKey is a set of options, and a class of prompts that leave about as much
// room in the context.
type traitKey struct {
	options
	sizeClass int
}

const sizeClassBytes = 512

func traitKeyOf(r *Request) traitKey {
	return traitKey{optionsOf(r), r.Bytes() / sizeClassBytes}
}

func (c *traitCache) recall(key traitKey) traits {
	c.mu.RLock()
	defer c.mu.RUnlock()
	t, ok := c.traits[key.options]
	if !ok {
		t = c.guess
	}
	t.contextRoom = c.rooms[key]
	return t
}

// remember keeps revised traits, unless another request has revised them first.
func (c *traitCache) remember(key traitKey, before, after traits) {
	if before == after {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.traits == nil {
		c.traits, c.rooms = map[options]traits{}, map[traitKey]int{}
	}
	if after.contextRoom > 0 {
		c.rooms[key] = min(after.contextRoom, cmp.Or(c.rooms[key], after.contextRoom))
	}
	before.contextRoom, after.contextRoom = 0, 0
	after.refused &^= earlierThinking | inheritedThinking
	if current, ok := c.traits[key.options]; !ok || current == before {
		c.traits[key.options] = after
	}
}
