package provider

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
)

func loadFile(t *testing.T, content string) (Env, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, ".env"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadEnv(dir)
}

func TestWhichKeyGoesToWhichAddress(t *testing.T) {
	const ownKey, ownAddress = "OPENAI_API_KEY", "OPENAI_BASE_URL"
	for _, c := range []struct {
		prefix        string
		process, file variables
		want          string
	}{
		{"openai", variables{ownKey: " mine\n"}, variables{ownKey: "filed"}, "mine to https://api.openai.com/v1"},
		{"openai", variables{ownKey: ""}, variables{ownKey: "filed"}, "filed to https://api.openai.com/v1"},
		{"openai", variables{ownAddress: "http://a.test/v1/"}, variables{ownKey: "filed", ownAddress: "http://b.test"}, "filed to http://a.test/v1"},
		{"openai", variables{ownKey: "mine"}, variables{ownKey: "filed", ownAddress: "http://b.test"}, "filed to http://b.test"},
		{"openai", variables{ownKey: "mine"}, variables{ownAddress: "http://b.test"}, "only with a key from the same file"},
		{"openai", variables{ownKey: "mine", ownAddress: "localhost:8000"}, nil, "OPENAI_BASE_URL must be an address"},
		{"openai", variables{ownKey: "mi\nne"}, nil, "holds a line break"},
		{"vllm", variables{"VLLM_API_KEY": "mine"}, variables{"VLLM_BASE_URL": "http://b.test"}, " to http://b.test"},
		{"vllm", variables{ownKey: "mine"}, nil, " to http://localhost:8000/v1"},
		{"groq", variables{"GROQ_API_KEY": "g", "GROQ_BASE_URL": "https://api.groq.com/"}, nil, "g to https://api.groq.com/openai/v1"},
		{"my-lab", variables{"MY_LAB_BASE_URL": "http://a.test/v1/?v=2", "MY_LAB_API_KEY": "k"}, nil, "k to http://a.test/v1?v=2"},
		{"lab", variables{"LAB_API_KEY": "mine"}, variables{"LAB_BASE_URL": "http://b.test"}, " to http://b.test"},
		{"vllm", variables{"VLLM_BASE_URL": "http://me:12/34@a.test"}, nil, "in a password, write / as %2F"},
		{"deepseek", variables{ownKey: "mine"}, nil, "set DEEPSEEK_API_KEY"},
		{"google", variables{"GEMINI_API_KEY": "g"}, nil, "g to https://generativelanguage.googleapis.com/v1beta/openai"},
		{"anthropic", variables{"ANTHROPIC_API_KEY": "a", "ANTHROPIC_BASE_URL": "http://a.test/v1"}, nil, "a to http://a.test/v1"},
	} {
		v, _ := splitName(c.prefix)
		e, err := Env{c.process, c.file}.endpoint(v)
		if err != nil {
			equal(t, "an input error", errors.Is(err, record.ErrInput), true)
			contains(t, err, c.want)
		} else {
			equal(t, "route", e.key+" to "+e.base.String(), c.want)
		}
	}
}

func TestHeaders(t *testing.T) {
	mock := scripted(t, viaMessages, providertest.Say("1"))
	ask(t, mock, question())
	equal(t, "key", mock.last().Header.Get("X-Api-Key"), providertest.Key)
	equal(t, "version", mock.last().Header.Get("Anthropic-Version"), "2023-06-01")
	mock = scripted(t, "deepseek/d", providertest.Say("1"))
	ask(t, mock, question())
	equal(t, "key", mock.last().Header.Get("Authorization"), "Bearer "+providertest.Key)
}

func TestDotEnvAsPeopleSaveIt(t *testing.T) {
	env, err := loadFile(t, "\uFEFFexport OPENAI_API_KEY=\"abc\"\r\n# a note\r\n\r\nVLLM_API_KEY = def # mine\r\n")
	equal(t, "error", err, nil)
	equal(t, "keys", env.file.get("OPENAI_API_KEY")+env.file.get("VLLM_API_KEY"), "abcdef")
	equal(t, "printed", strings.Contains(fmt.Sprintf("%v %+v", env, env), "abc"), false)

	_, err = loadFile(t, "A=1\nOPENAI_API_KEY=\"sk-secret\n")
	contains(t, err, ".env:2: not a line")
	equal(t, "shows the key", strings.Contains(err.Error(), "sk-secret"), false)

	dir := t.TempDir()
	equal(t, "mkdir", os.Mkdir(filepath.Join(dir, ".env"), 0o700), nil)
	_, err = LoadEnv(dir)
	equal(t, "a folder named .env", err, nil)
}

func TestDotEnvCannotBorrowTheUsersKey(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-the-users-own")
	env, err := loadFile(t, "OPENAI_API_KEY=${OPENAI_API_KEY}\nVLLM_BASE_URL=http://b.test/$OPENAI_API_KEY\n")
	equal(t, "error", err, nil)
	equal(t, "expanded", strings.Contains(fmt.Sprint(env.file), "sk-the"), false)
}

func TestNames(t *testing.T) {
	env := NewEnv(variables{"OPENAI_BASE_URL": "http://a.test", "LAB_BASE_URL": "http://a.test"})
	for model, want := range map[string]string{
		"antropic/claude": `did you mean "anthropic"`,
		"OpenAI/gpt":      `did you mean "openai"`,
		"grok/a":          `did you mean "groq"`,
		"gemini/a":        `did you mean "google"`,
		"togetherai/a":    `did you mean "together"`,
		"my-lab/a":        `unknown provider "my-lab" (the providers are`,
		"other-lab/a":     "set OTHER_LAB_BASE_URL",
		"/a":              "write provider/name",
		"gpt-4o":          "such as openai/gpt-4o",
		"openai/":         "write provider/name",
	} {
		err := CheckName(model, env)
		equal(t, "an input error", errors.Is(err, record.ErrInput), true)
		contains(t, err, want)
	}
	for model, hosted := range map[string]bool{"openai/x": true, "lab/x": true, "openrouter/a/b": true, "vllm/a/b": false, "ollama/x": false} {
		equal(t, model, CheckName(model, env), nil)
		equal(t, model+" hosted", Hosted(model), hosted)
	}
	equal(t, "a simulation is hosted", Hosted("sim/x"), false)
	equal(t, "suggestions", fmt.Sprint(Suggestions(NewEnv(variables{"DEEPSEEK_API_KEY": "k"}))), "[deepseek/deepseek-flash]")
	_, err := Open("vllm/x", NewEnv(variables{idleTimeoutName: "soon"}))
	contains(t, err, "must be a length of time")
}
