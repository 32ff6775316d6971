package provider

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// traits are what is believed of a model: first a guess from its name, then
// whatever its refusals teach.
type traits struct {
	known   bool // the name is of a family whose thinking is documented
	off     offSwitch
	refused feature

	budgeted    bool // thinking is asked for in tokens, not by effort
	strict      bool // it takes no temperature or logprobs while it thinks
	summarises  bool // its visible thinking is a summary
	marksCache  bool // it caches a prefix only where the request marks one
	responses   bool // it shows its thinking only through the Responses API
	legacyCap   bool // the cap goes in max_tokens
	needsRoom   bool // it was seen to think with thinking off
	lessThought int  // how often the thinking allowance has been halved to fit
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
type feature uint16

const (
	temperature feature = 1 << iota
	logprobs
	streamOptions
	cacheMarkers
	thinkingSwitch
	thinkingForm // the form that the name suggested, budgeted or adaptive
	thinkingSummary
	effort
	capField // the field that the prefix suggested
	chatAPI
	responsesAPI
)

func (t traits) refuses(f feature) bool { return t.refused&f != 0 }

var (
	claudeName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`claude-(?:(haiku|sonnet|opus|fable|mythos)-)?(\d)(?:[-.](\d)\b)?`)
	})
	gptName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:ft:)?(gpt-|o)(\d)(?:\.(\d))?`) })
)

// family reads a name as a product line and a version in tenths: 46 for 4.6.
func family(pattern *regexp.Regexp, name string) (line string, version int) {
	match := pattern.FindStringSubmatch(name)
	if match == nil {
		return "", 0
	}
	version, _ = strconv.Atoi((match[2] + match[3] + "0")[:2])
	return match[1], version
}

func guessTraits(v *vendor, name string) traits {
	name = strings.ToLower(name)
	switch v {
	case anthropic:
		t := claudeTraits(name)
		t.refused |= logprobs
		return t
	case openAI:
		return gptTraits(name)
	case openRouter:
		return routedTraits(name)
	case deepSeek:
		if strings.Contains(name, "reasoner") {
			return traits{known: true, off: impossible, strict: true, legacyCap: true}
		}
		return traits{known: true, off: disable, strict: true, legacyCap: true}
	case google:
		return geminiTraits(name)
	}
	return traits{off: disable, legacyCap: true}
}

func claudeTraits(name string) traits {
	line, version := family(claudeName(), name)
	t := traits{known: version > 0, budgeted: version < 46, strict: true, summarises: version >= 40, marksCache: true}
	if version >= 47 {
		t.refused = temperature
	}
	switch {
	case line == "fable" || line == "mythos":
		t.off = impossible
	case version < 50:
	case version == 50 || line == "haiku":
		t.off = disable
	case version == 55 && line == "sonnet":
		t.off = betweenTools
	default:
		t.off = impossible
	}
	return t
}

func gptTraits(name string) traits {
	line, version := family(gptName(), name)
	switch {
	case version == 0:
		return traits{}
	case line == "gpt-" && version < 50 || mentions(name, "-chat"):
		return traits{known: true, refused: thinkingSwitch}
	}
	t := traits{known: true, off: impossible, strict: true, summarises: true, responses: true, marksCache: version >= 56}
	switch {
	case mentions(name, "-pro", "-codex"):
		t.refused = chatAPI
	case line == "o" || version == 50 || mentions(name, "astra"):
	case version <= 60 || mentions(name, "luna", "terra"):
		t.off = disable
	}
	return t
}

func geminiTraits(name string) traits {
	t := traits{off: disable, summarises: true, legacyCap: true, refused: logprobs}
	if mentions(name, "gemini-3", "-pro") {
		t.known, t.off = true, impossible
	}
	return t
}

// routedTraits borrows the upstream's, because OpenRouter drops without a word
// a setting that the upstream would refuse.
func routedTraits(name string) traits {
	upstream, name, _ := strings.Cut(name, "/")
	var t traits
	switch upstream {
	case anthropic.prefix:
		t = guessTraits(anthropic, name)
	case openAI.prefix:
		t = gptTraits(name)
		t.marksCache = false
		t.refused &^= chatAPI
	case google.prefix:
		t = geminiTraits(name)
	}
	if t.off == betweenTools {
		t.off = impossible
	} else if !t.known {
		t.off = disable
	}
	t.responses, t.legacyCap = false, true
	return t
}

func mentions(text string, phrases ...string) bool {
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}
