package provider

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"examen/data/record"
)

// vendor is what a model name's prefix stands for. With only a prefix and an
// address, it is a Chat Completions server that takes PREFIX_API_KEY.
type vendor struct {
	prefix     string
	address    string // the default; without one, the user must give it
	example    string // the form of the address, where there is no default
	path       string // added to an address that does not end with it
	selfHosted bool   // it needs no key, and sends no bill
	family     string // how the names of its own models begin
	suggested  []string

	otherKeys   []string          // variables to try after PREFIX_API_KEY
	headers     map[string]string // optional headers, and the variable that holds each
	cacheHeader string            // takes the cache key, where the body does not
	authorize   func(header http.Header, keyName, key string)

	traits traits                   // of a model of which nothing more is known
	guess  func(name string) traits // replaces traits, where a name says more

	effortApart      bool // the effort is a field apart from the switch for thinking
	twoThinkingForms bool // a model takes a budget of tokens or an effort, and may refuse one
	summaryOnRequest bool // Chat Completions shows thinking only when asked to

	protocol   func(*settings) Protocol                 // nil is Chat
	chatBody   func(body *chatRequest, s *settings) any // adds its own fields
	cost       func(chatEvent []byte) *float64          // reads dollars from an event that has usage
	newBatcher func(*client) Batcher
}

// customVendor is any other prefix. Its server is unknown, so it is sent nothing
// about thinking unless the study asks for some, and is asked through Responses
// only if it says to.
func customVendor(prefix string) *vendor { return &vendor{prefix: prefix, protocol: openAIProtocol} }

func (v *vendor) custom() bool { return v.address == "" && v.example == "" }

func (v *vendor) needsKey() bool { return !v.selfHosted && !v.custom() }

func (v *vendor) exampleAddress() string { return cmp.Or(v.address, v.example, "https://HOST/v1") }

func (v *vendor) variable(suffix string) string {
	return strings.ToUpper(strings.ReplaceAll(v.prefix, "-", "_")) + suffix
}

func (v *vendor) addressName() string { return v.variable("_BASE_URL") }

func (v *vendor) keyNames() []string { return append([]string{v.variable("_API_KEY")}, v.otherKeys...) }

func (v *vendor) guessTraits(name string) traits {
	if v.guess == nil {
		return v.traits
	}
	return v.guess(strings.ToLower(name))
}

// splitName takes any prefix. Env.resolve says whether it can be used.
func splitName(model string) (v *vendor, name string) {
	prefix, name, _ := strings.Cut(model, "/")
	for _, v := range vendors {
		if v.prefix == prefix {
			return v, name
		}
	}
	return customVendor(prefix), name
}

func prefixes() (all []string) {
	for _, v := range vendors {
		all = append(all, v.prefix)
	}
	return append(all, "sim")
}

func (e Env) resolve(model string) (*vendor, string, error) {
	v, name := splitName(model)
	if strings.TrimSpace(name) == "" || v.prefix == "" {
		example := "openai/gpt-6-luna"
		maker := makerOf(v.prefix)
		if maker != "" {
			example = maker + "/" + v.prefix
		}
		const problem = "model %q: write provider/name, such as %s (the providers are %s)"
		return nil, "", record.InputErrorf(problem, model, example, strings.Join(prefixes(), ", "))
	}
	// "OpenAI" would otherwise borrow the variables of "openai", without its protocol.
	taken := slices.Contains(prefixes(), strings.ToLower(v.prefix))
	available := !taken && strings.Trim(v.prefix, nameCharacters) == ""
	if !v.custom() || available && e.get(v.addressName()) != "" {
		return v, name, nil
	}
	var advice string
	meant := likelyPrefix(v.prefix)
	if meant != "" {
		advice = `; did you mean "` + meant + `"?`
	}
	advice += " (the providers are " + strings.Join(prefixes(), ", ")
	if available {
		advice += "; for a Chat Completions server of your own, set " + v.addressName()
	}
	return nil, "", record.InputErrorf("model %q: unknown provider %q%s)", model, v.prefix, advice)
}

// makerOf is the prefix of the vendor whose models have such names, or "".
func makerOf(name string) string {
	for _, v := range vendors {
		if v.family != "" && strings.HasPrefix(name, v.family) {
			return v.prefix
		}
	}
	return ""
}

// likelyPrefix is the built-in prefix that a word may be a mistake for, or "".
func likelyPrefix(word string) string {
	word = strings.ToLower(word[:min(len(word), 100)])
	distance := func(prefix string) int { return levenshtein.ComputeDistance(word, prefix) }
	nearest := slices.MinFunc(prefixes(), func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= max(1, len(nearest)/3) {
		return nearest
	}
	for _, prefix := range prefixes() {
		if strings.HasPrefix(word, prefix) || len(word) > 2 && strings.HasPrefix(prefix, word) {
			return prefix
		}
	}
	return makerOf(word)
}

// CheckName reports a model name that no provider could answer to. It needs no key.
func CheckName(model string, env Env) error {
	_, _, err := env.resolve(model)
	return err
}

// Hosted reports whether a model may send a bill, as any may that is not known to
// be free. An overridden address changes nothing, since a proxy passes the bill on.
func Hosted(model string) bool {
	v, _ := splitName(model)
	return !v.selfHosted && !record.Simulated(model)
}

var closedModel = lazyPattern(`(?i)claude|gemini|grok|gpt-\d`)

// Local reports whether a prefix of the user's own names a model that runs on this
// machine. A key, or a model that only its maker serves, is the sign of a proxy.
func (e Env) Local(model string) bool {
	v, name := splitName(model)
	address, err := url.Parse(e.get(v.addressName()))
	if err != nil || !v.custom() {
		return false
	}
	loopback := address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
	keyless := e.get(v.keyNames()[0]) == "" && address.User == nil
	return loopback && keyless && !closedModel().MatchString(name)
}

// Suggestions lists models whose keys are present, cheapest first for each vendor.
func Suggestions(env Env) []string {
	var models []string
	for _, v := range vendors {
		if _, err := env.endpoint(v); err == nil {
			for _, name := range v.suggested {
				models = append(models, v.prefix+"/"+name)
			}
		}
	}
	return models
}
