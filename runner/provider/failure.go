package provider

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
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
}

func (f *failure) Error() string { return "the server reported an error" }

// parseFailure reads every vendor's error body. A status of 0 means that the
// error came inside a successful response.
func parseFailure(status int, header http.Header, body []byte) *failure {
	f := &failure{status: status, header: header, wait: waitHint(header, time.Now())}
	body = bytes.TrimSpace(body)
	if bytes.HasPrefix(body, []byte("<")) {
		_, title, _ := strings.Cut(string(body), "<title>")
		title, _, _ = strings.Cut(title, "<")
		f.page, f.message = true, "an HTML page "+title
		return f
	}
	detail := gjson.ParseBytes(body)
	for _, wrapper := range []string{"0", "error", "error"} {
		if inner := detail.Get(wrapper); inner.IsObject() {
			detail = inner
		}
	}
	for _, path := range []string{"type", "code", "status", "details.error_code", "details.#.reason", "details.#.violations.#.quotaId"} {
		f.labels += " " + strings.ToLower(detail.Get(path).String())
	}
	f.param = detail.Get("param").String()
	f.message = cmp.Or(detail.Get("message").String(), detail.Get("error").String(), detail.Get("detail").String(), string(body))
	if upstream := detail.Get("metadata.raw").String(); upstream != "" {
		f.message += ": " + upstream
	}
	if delay, err := time.ParseDuration(detail.Get(`details.#(retryDelay!="").retryDelay`).String()); err == nil {
		f.wait = cmp.Or(f.wait, max(delay, 0))
	}
	if status == 0 {
		f.status = impliedStatus(int(detail.Get("code").Int()), f.labels)
	}
	return f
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

func waitHint(header http.Header, now time.Time) time.Duration {
	const longest = 24 * time.Hour
	number := func(name string, unit time.Duration) time.Duration {
		value, err := strconv.ParseFloat(header.Get(name), 64)
		if err == nil && value > 0 {
			return time.Duration(min(value*float64(unit), float64(longest)))
		}
		return 0
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil && header.Get("Retry-After-Ms") == "" {
		// The server's clock counts, in case ours is wrong.
		if theirs, err := http.ParseTime(header.Get("Date")); err == nil {
			now = theirs
		}
		return min(max(date.Sub(now), 0), longest)
	}
	return cmp.Or(number("Retry-After-Ms", time.Millisecond), number("Retry-After", time.Second))
}

func (f *failure) says(phrases ...string) bool {
	return mentions(strings.ToLower(f.message), phrases...)
}

// refusal reports a safety filter's verdict on the prompt, which is the model's
// answer rather than a fault.
func (f *failure) refusal() bool {
	return mentions(f.labels, "invalid_prompt", "bio_policy", "policy_violation", "content_filter") ||
		f.status == http.StatusForbidden && f.says("was flagged")
}

func (f *failure) unknownModel() bool {
	return mentions(f.labels, "model_not_found") || f.status/100 == 4 &&
		(f.says("not a valid model", "invalid model", "unknown model", "model not exist", "model not found") ||
			f.status == http.StatusNotFound && f.says("model"))
}

func (f *failure) spent() bool {
	if mentions(f.labels, "insufficient_quota", "credit_balance", "spend_limit", "usage_limit", "billing", "perday") {
		return true
	}
	// Gemini words a limit per minute as OpenAI words a spent quota.
	if f.wait > 0 || mentions(f.labels, "resource_exhausted") {
		return false
	}
	return f.status == http.StatusPaymentRequired ||
		f.status/100 == 4 && f.says("credit balance", "usage limits", "spend limit", "exceeded your current quota", "insufficient balance")
}

// judge says what should be done about a failure.
func (e *endpoint) judge(f *failure) *Fault {
	said := e.quote(f.message)
	if f.status != 0 {
		said = strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", f.status, said), ": ")
	}
	fatal := func(cause, cure string) *Fault {
		return &Fault{Kind: Fatal, Cause: cause + " (" + said + ")", Cure: cure}
	}
	retry := f.header.Get("X-Should-Retry")
	fault := &Fault{Kind: Rejected, Cause: said, Wait: f.wait}
	switch status := f.status; {
	case f.spent():
		return fatal("the account's credit or quota is spent", "add credit or raise the limit, then resume")
	case retry == "false" && (status == http.StatusTooManyRequests || status >= 500), f.says("request too large"):
	case status == http.StatusTooManyRequests || status == http.StatusPaymentRequired:
		fault.Kind = RateLimited
	case retry == "true", f.page && e.answered.Load(): // a page from a proxy is no verdict by the API
		fault.Kind = Passing
	case status/100 == 3:
		return fatal("the server redirects to "+e.quote(f.header.Get("Location"))+", where the key was not sent",
			"if you trust that address, put it in "+e.vendor.addressName())
	case status == http.StatusUnauthorized || mentions(f.labels, "api_key_invalid", "invalid_api_key") || f.says("api key not valid", "valid api key"):
		return fatal("the key was refused", "set "+e.keyName+" to a valid key")
	case f.unknownModel():
		return fatal("the model is unknown or retired", "check its name against the provider's list of models")
	case status == http.StatusForbidden:
		return fatal("access was denied", "check that "+e.keyName+" may use this model")
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return fatal("no such model or API at "+e.place(),
			fmt.Sprintf("check the model's name, and that %s has the form %s", e.vendor.addressName(), e.vendor.address))
	case status/100 != 4 || status == http.StatusRequestTimeout || status == http.StatusConflict || status == http.StatusTooEarly:
		fault.Kind = Passing
	}
	return fault
}
