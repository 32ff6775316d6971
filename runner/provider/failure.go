package provider

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"examen/data/record"
)

// failure is an error as a server reported it, in a response, a stream or a
// batch result. It may hold a key, so it leaves the package only as a Fault.
type failure struct {
	status  int
	header  http.Header
	labels  string // the error's types and codes, in lower case
	param   string
	message string
	page    bool // the body was HTML, as from a proxy
	wait    time.Duration

	contextTokens, promptTokens int // llama.cpp gives them apart from the message
}

func (f *failure) Error() string { return "the server reported an error" }

// parseFailure reads every vendor's error body. A status of 0 means that the
// error came inside a successful response.
func parseFailure(status int, header http.Header, body []byte) *failure {
	f := &failure{status: status, header: header, wait: waitInHeader(header, time.Now())}
	body = bytes.TrimSpace(body)
	if bytes.HasPrefix(body, []byte("<")) {
		_, title, _ := strings.Cut(string(body), "<title>")
		title, _, _ = strings.Cut(title, "</")
		f.page, f.message = true, "an HTML page "+title
		return f
	}
	detail := innermostError(body)
	f.param = detail.text("param")
	f.message = cmp.Or(detail.text("message"), detail.text("error"), detail.text("detail"), string(body))
	upstream := objectOf(detail["metadata"]).text("raw")
	if upstream != "" {
		f.message += ": " + upstream
	}
	f.contextTokens, f.promptTokens = detail.number("n_ctx"), detail.number("n_prompt_tokens")

	labels := []string{detail.text("type"), detail.text("code"), detail.text("status")}
	labels = append(labels, objectOf(detail["details"]).text("error_code"))
	for _, more := range objectsOf(detail["details"]) { // Google's
		labels = append(labels, more.text("reason"))
		for _, violation := range objectsOf(more["violations"]) {
			labels = append(labels, violation.text("quotaId"))
		}
		delay, _ := time.ParseDuration(more.text("retryDelay"))
		f.wait = cmp.Or(f.wait, max(delay, 0))
	}
	f.labels = strings.ToLower(strings.Join(labels, " "))
	if status == 0 {
		f.status = impliedStatus(detail.number("code"), f.labels)
	}
	if f.status == http.StatusTooManyRequests {
		f.wait = max(f.wait, waitInMessage(f.message))
	}
	return f
}

// innermostError takes off the list and the "error" members that vendors wrap an error in.
func innermostError(body []byte) looseObject {
	detail := objectOf(body)
	list := objectsOf(body)
	if len(list) > 0 {
		detail = list[0]
	}
	for range 2 {
		if detail["error"].Kind() == '{' {
			detail = objectOf(detail["error"])
		}
	}
	return detail
}

func impliedStatus(code int, labels string) int {
	switch {
	case code >= 400 && code < 600:
		return code
	case mentions(labels, "rate_limit"):
		return http.StatusTooManyRequests
	case mentions(labels, "authentication"):
		return http.StatusUnauthorized
	case mentions(labels, "permission"):
		return http.StatusForbidden
	case mentions(labels, "not_found"):
		return http.StatusNotFound
	case mentions(labels, "invalid_", "context_length", "too_large"):
		return http.StatusBadRequest
	}
	return 0
}

func (f *failure) says(phrases ...string) bool {
	return mentions(strings.ToLower(f.message), phrases...)
}

func (f *failure) labelled(phrases ...string) bool { return mentions(f.labels, phrases...) }

func (f *failure) hasStatus(statuses ...int) bool { return slices.Contains(statuses, f.status) }

// ending is Finished for a fault. Other failures are how the model's turn ended,
// and asking again until they do not happen would bias the results.
func (f *failure) ending() record.Ending {
	switch {
	case f.labelled("invalid_prompt", "bio_policy", "cyber_policy", "policy_violation"),
		f.labelled("content_filter", "data_inspection_failed"), f.says("blocked by content filtering"),
		f.status == http.StatusForbidden && f.says("was flagged"):
		return record.Refused
	case f.labelled("tool_use_failed"),
		f.says("error parsing tool call", "failed to parse tool call", "malformed_function_call"):
		return record.MalformedCall
	}
	return record.Finished
}

// gatewayTimeout means that a proxy stopped waiting, while the model may have gone on.
func (f *failure) gatewayTimeout() bool {
	const cloudflareTimeout = 524
	return f.hasStatus(http.StatusGatewayTimeout, cloudflareTimeout)
}

func (f *failure) tooLong() bool {
	return f.contextFull() || f.status == http.StatusRequestEntityTooLarge || f.labelled("too_large") ||
		f.says(contextWords...) || f.says("too long", "request too large", "too many tokens")
}

var overflowPattern = lazyPattern(`(?i)context[ _-](?:length|size|window|limit|overflow|shift|is full)|` +
	`(?:max(?:imum)?|model's) (?:\w+ )?(?:context|(?:prompt|input|model|sequence) (?:length|tokens))|max_model_len|` +
	`(?:prompt|input|messages?|conversation)(?: \w+){0,2} too (?:long|large)|reduce the length|range of input length|` +
	`(?:prompt|input|total)[ _](?:token count|tokens?|length).{0,60}(?:exceed|longer than|greater than)|` +
	`exceed\w* (?:\w+ ){0,3}(?:token limit|(?:max|input|prompt) length)|token limit exceeded|` +
	`too many (?:\w+ )?tokens|inputs.{0,30}(?:must be <=|must have less than)`)

// contextFull reports a prompt that is more than the model can ever take. A rate limit
// on tokens may be worded alike, and passes.
func (f *failure) contextFull() bool {
	rateLimit := f.status == http.StatusTooManyRequests || f.labelled("rate_limit") ||
		shortPeriod().MatchString(f.message) || longPeriod().MatchString(f.message)
	if rateLimit || f.status == http.StatusPaymentRequired {
		return false
	}
	return f.status == http.StatusRequestEntityTooLarge || overflowPattern().MatchString(f.message) ||
		f.labelled("context_length", "context_window", "exceed_context", "request_too_large")
}

func (f *failure) unknownModel() bool {
	named := f.says("not a valid model", "invalid model", "unknown model", "model not exist", "model not found")
	missing := f.status == http.StatusNotFound && f.says("model")
	return f.labelled("model_not_found") || missing || named && f.status/100 == 4
}

func (f *failure) badKey() bool {
	return f.status == http.StatusUnauthorized || f.labelled("api_key_invalid", "invalid_api_key") ||
		f.says("api key not valid", "valid api key", "incorrect api key")
}

var noToolsPattern = lazyPattern(`(?i)(?:not|n't|that) support (?:tools|tool use|tool call|function call)|` +
	`(?:tools|tool use|tool calling|function calling)\W* (?:is |are )?(?:not supported|not enabled|unsupported)|` +
	`enable-auto-tool-choice|--jinja`)

func (f *failure) noTools() bool { return noToolsPattern().MatchString(f.message) }

func (f *failure) spent() bool {
	if f.labelled("insufficient_quota", "credit_balance", "spend_limit", "usage_limit", "billing") {
		return true
	}
	// Gemini words a limit per minute as OpenAI words a spent quota.
	if f.wait > 0 || f.labelled("resource_exhausted") {
		return false
	}
	named := f.says("credit balance", "usage limits", "spend limit", "spending limit",
		"exceeded your current quota", "insufficient balance")
	return f.status == http.StatusPaymentRequired || named && f.status/100 == 4
}

var (
	longPeriod = lazyPattern(`(?i)(?:per|/|\ba)[ _-]?(?:day|week|month)|daily|weekly|monthly|` +
		`\b[rt]pd\b|for today|tomorrow|每日|每天|今日`)
	shortPeriod = lazyPattern(`(?i)(?:per|/)[ _-]?(?:min|sec)|\b[rt]pm\b`)
)

// longLimit reports a rate limit that a run should not sit and wait out. A message
// that lists the limits for both a minute and a day goes by its wait alone.
func (f *failure) longLimit() bool {
	onlyLong := longPeriod().MatchString(f.message) && !shortPeriod().MatchString(f.message)
	isLong := onlyLong || f.wait >= time.Hour || longPeriod().MatchString(f.labels)
	return f.status == http.StatusTooManyRequests && isLong
}
