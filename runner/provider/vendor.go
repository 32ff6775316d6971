package provider

import (
	"strings"

	"examen/data/record"
	"examen/data/yamlfile"
)

// vendor is a model name's prefix.
type vendor struct {
	prefix    string
	address   string   // the default
	keyNames  []string // best first
	hosted    bool
	suggested []string
}

const bearerTokenName = "ANTHROPIC_AUTH_TOKEN"

var (
	anthropic = &vendor{"anthropic", "https://api.anthropic.com", []string{"ANTHROPIC_API_KEY", bearerTokenName}, true,
		[]string{"claude-haiku-5-5", "claude-sonnet-4-6", "claude-sonnet-5-6"}}
	openAI = &vendor{"openai", "https://api.openai.com/v1", []string{"OPENAI_API_KEY"}, true,
		[]string{"gpt-6-luna", "gpt-6.1-terra", "gpt-6.2-sol"}}
	openRouter = &vendor{"openrouter", "https://openrouter.ai/api/v1", []string{"OPENROUTER_API_KEY"}, true,
		[]string{"openai/gpt-6-luna"}}
	deepSeek = &vendor{"deepseek", "https://api.deepseek.com", []string{"DEEPSEEK_API_KEY"}, true,
		[]string{"deepseek-flash"}}
	google = &vendor{"google", "https://generativelanguage.googleapis.com/v1beta/openai", []string{"GOOGLE_API_KEY", "GEMINI_API_KEY"}, true,
		[]string{"gemini-3.8-flash"}}
	vLLM   = &vendor{prefix: "vllm", address: "http://localhost:8000/v1", keyNames: []string{"VLLM_API_KEY"}}
	ollama = &vendor{prefix: "ollama", address: "http://localhost:11434/v1", keyNames: []string{"OLLAMA_API_KEY"}}

	vendors = []*vendor{anthropic, openAI, openRouter, deepSeek, google, vLLM, ollama}
)

func (v *vendor) addressName() string { return strings.ToUpper(v.prefix) + "_BASE_URL" }

func splitName(model string) (*vendor, string, error) {
	prefix, name, _ := strings.Cut(model, "/")
	prefixes := make([]string, 0, 8)
	for _, v := range vendors {
		if v.prefix == prefix && strings.TrimSpace(name) != "" {
			return v, name, nil
		}
		prefixes = append(prefixes, v.prefix)
	}
	prefixes = append(prefixes, "sim")
	all := strings.Join(prefixes, ", ")
	if strings.TrimSpace(name) == "" {
		example := "openai/gpt-6-luna"
		for start, v := range map[string]*vendor{"claude": anthropic, "gpt": openAI, "gemini": google, "deepseek-": deepSeek} {
			if strings.HasPrefix(prefix, start) {
				example = v.prefix + "/" + prefix
			}
		}
		return nil, "", record.InputErrorf("model %q: write provider/name, such as %s (the providers are %s)", model, example, all)
	}
	return nil, "", record.InputErrorf("model %q: unknown provider %q; did you mean %q? (the providers are %s)",
		model, prefix, yamlfile.Nearest(prefix, prefixes), all)
}

// CheckName reports a model name that no provider could answer to. It needs no
// key, and leaves names under sim/ to the simulator.
func CheckName(model string) error {
	if record.Simulated(model) {
		return nil
	}
	_, _, err := splitName(model)
	return err
}

// Hosted reports whether a model's prefix is a paid vendor's. An overridden
// address changes nothing, since a proxy passes the bill on.
func Hosted(model string) bool {
	v, _, err := splitName(model)
	return err == nil && v.hosted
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
