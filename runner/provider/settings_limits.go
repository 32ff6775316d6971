package provider

import (
	"cmp"
	"strconv"
	"strings"
)

// These patterns read the numbers in a refusal, which is in lower case.
var (
	upperBound = lazyPattern(`(?:<=|>|≤|at most|up to|or equal to|between \d+ and|\d+ to|\[\d+,|\d\.\.|` +
		`exceeds?|max(?:imum)?(?: [a-z]+){0,4}|limit(?: is| of)?)[ :'"(` + "`" + `]*(\d+)`)

	contextSize = lazyPattern(`(?:context (?:length|size|window|limit)(?: is| of)?(?: only)?|` +
		`max_model_len|max_total_tokens|must be <=|\+ \d+ >)[ =(]*(\d+)`)
	requestSize = lazyPattern(`requested (?:about |a total of )?(\d+) tokens`)
	promptSize  = lazyPattern(`(\d+)(?: input tokens| .inputs. tokens| in the messages| \+ \d+ >)`)

	minuteLimit = lazyPattern(`request too large.*\(o?tpm\): limit (\d+)`)
	minuteAsked = lazyPattern(`, requested ~?(\d+)`)
)

var contextWords = []string{
	"context length", "context size", "context window", "context limit",
	"max_model_len", "max_total_tokens", "max_new_tokens",
}

func aboutLimit(r *refusal) bool {
	return r.names("too large", "maximum", "at most", "exceed", "less than", "range", "between", "<=")
}

// lower sets a limit on the cap, unless that would leave too little to answer in.
func lower(limit *int, tokens int) {
	if tokens >= smallestCap {
		*limit = tokens
	}
}

// lowerToMinute applies when one request passes all the tokens that a minute allows,
// and its cap may be to blame. No wait would cure that.
func lowerToMinute(r *refusal) (applies bool) {
	limit, asked, sent := firstNumber(minuteLimit(), r.text), firstNumber(minuteAsked(), r.text), r.sent.cap
	if limit == 0 || asked < sent || asked <= limit {
		return false
	}
	room := roundDown(sent - (asked - limit))
	if r.contextRoom > 0 { // the server may not count the cap at all, so find that out in few steps
		room = min(room, sent*3/4)
	}
	lower(&r.contextRoom, room)
	return true
}

func lowerToContext(r *refusal) {
	lower(&r.contextRoom, roomInContext(r.failure, r.sent.cap, r.promptBytes))
}

func lowerLogprobs(r *refusal) {
	const usualLimit = 5
	switch limit := statedLimit(r.text, r.sent.topLogprobs); {
	case limit > 1:
		r.maxLogprobs = limit
	case r.sent.topLogprobs > usualLimit && r.names("top_logprobs"):
		r.maxLogprobs = usualLimit
	default:
		r.refused |= logprobs
	}
}

func changeCap(r *refusal) {
	switch limit := statedLimit(r.text, r.sent.cap); {
	case limit >= smallestCap:
		r.maxOutput = limit
	case aboutLimit(r):
		lower(&r.maxOutput, r.sent.cap/2)
	case r.sent.protocol == Chat && r.names(r.sent.capField):
		r.refused |= capField
	}
}

// statedLimit is the largest bound in a refusal that is below what was sent, or 0.
func statedLimit(text string, sent int) (limit int) {
	for _, match := range upperBound().FindAllStringSubmatch(text, -1) {
		bound, _ := strconv.Atoi(match[1]) // one that overflows is above what was sent
		if bound < sent {
			limit = max(limit, bound)
		}
	}
	return limit
}

// roomInContext is the cap to try after a server has said that the prompt and
// sentCap do not fit together. It is below sentCap, and 0 or less if no cap would do.
func roomInContext(f *failure, sentCap, promptBytes int) int {
	text := strings.ToLower(f.message)
	context := cmp.Or(f.contextTokens, firstNumber(contextSize(), text))
	prompt := cmp.Or(f.promptTokens, firstNumber(promptSize(), text))
	total := firstNumber(requestSize(), text)
	if total > sentCap && prompt < context {
		prompt = total - sentCap
	}
	// vLLM stops counting one token past what would fit, and says "at least".
	counted := prompt > 0 && !mentions(text, "at least")
	const fewBytesPerToken, templateTokens = 3, 32
	guess := context - promptBytes/fewBytesPerToken - templateTokens
	switch {
	case context == 0 && mentions(text, "input exceeds", "too long"):
		return 0
	case context == 0:
		return sentCap / 2
	case counted && context-prompt < sentCap:
		return roundDown(context - prompt)
	case guess < sentCap:
		return roundDown(max(guess, min(sentCap, context)/2))
	}
	return sentCap / 2
}

// roundDown gives up a little room, so that a slightly longer prompt fits too.
func roundDown(tokens int) int {
	const step = 64
	if tokens < 4*step {
		return tokens
	}
	return tokens / step * step
}
