package provider

import (
	"cmp"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/joho/godotenv"

	"examen/data/record"
	"examen/data/textfile"
)

const idleTimeoutName = "EXAMEN_IDLE_TIMEOUT"

// Env holds keys and addresses. It keeps their two sources apart, because a
// .env file that came with someone else's study must not redirect the user's key.
type Env struct{ process, file variables }

type variables map[string]string

// String keeps keys out of anything that prints an Env.
func (Env) String() string { return "provider.Env" }

// NewEnv is an Env whose process environment is the given one, with no file.
func NewEnv(process map[string]string) Env { return Env{process: process} }

// LoadEnv reads the process environment and, if there is one, dir's .env file.
func LoadEnv(dir string) (Env, error) {
	env := Env{process: variables{}}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		env.process[name] = value
	}
	path := filepath.Join(dir, ".env")
	// A folder of that name is someone's Python environment.
	if info, _ := os.Stat(path); info == nil || info.IsDir() {
		return env, nil
	}
	text, err := textfile.Read(path, 1)
	if err != nil {
		return env, err
	}
	file, err := godotenv.Unmarshal(text)
	if err != nil {
		// The parser's own message quotes the file, keys and all.
		return env, record.InputErrorf("%s:%d: not a line of the form NAME=value", path, firstBadLine(text))
	}
	env.file = file
	return env, nil
}

func firstBadLine(text string) (number int) {
	for line := range strings.Lines(text) {
		number++
		if _, err := godotenv.Unmarshal(line); err != nil {
			break
		}
	}
	return number
}

// first finds the first of the names that is set.
func (v variables) first(names ...string) (name, value string) {
	for _, name := range names {
		if value := strings.TrimSpace(v[name]); value != "" {
			return name, value
		}
	}
	return "", ""
}

func (v variables) get(name string) string {
	_, value := v.first(name)
	return value
}

func (e Env) endpoint(v *vendor) (*endpoint, error) {
	source, address := e.process, e.process.get(v.addressName())
	addressInFile := address == "" && e.file.get(v.addressName()) != ""
	_, processKey := e.process.first(v.keyNames...)
	if addressInFile {
		address = e.file.get(v.addressName())
	}
	if addressInFile || processKey == "" {
		source = e.file
	}
	keyName, key := source.first(v.keyNames...)
	switch {
	case key == "" && v.hosted && addressInFile:
		return nil, record.InputErrorf(".env sets %s but not %s, and an address from .env is used only with a key from the same file; put both in .env, or both in the environment",
			v.addressName(), v.keyNames[0])
	case key == "" && v.hosted:
		return nil, record.InputErrorf("%s/ models need a key: set %s in the environment or in a .env file (for a server that takes no key, use vllm/NAME and VLLM_BASE_URL)",
			v.prefix, v.keyNames[0])
	case strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }):
		return nil, record.InputErrorf("%s holds a line break or another character that no key has; copy it again", keyName)
	}
	base, err := url.Parse(strings.TrimRight(cmp.Or(address, v.address), "/"))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, record.InputErrorf("%s must be an address such as %s", v.addressName(), v.address)
	}
	if v == anthropic {
		base.Path = strings.TrimSuffix(base.Path, "/v1") + "/v1"
	}
	return &endpoint{
		vendor: v, base: base, key: key, keyName: cmp.Or(keyName, v.keyNames[0]),
		official: strings.HasPrefix(v.address+"/", "https://"+base.Host+"/"),
		header:   headerFor(v, source, keyName, key),
	}, nil
}

func headerFor(v *vendor, source variables, keyName, key string) http.Header {
	header := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"examen"}}
	set := func(name, value string) {
		if value != "" {
			header.Set(name, value)
		}
	}
	if v == anthropic && keyName != bearerTokenName {
		set("X-Api-Key", key)
	} else if key != "" {
		set("Authorization", "Bearer "+key)
	}
	switch v {
	case anthropic:
		set("Anthropic-Version", "2023-06-01") // later versions take no temperature on any model
	case openAI:
		set("OpenAI-Organization", source.get("OPENAI_ORG_ID"))
		set("OpenAI-Project", source.get("OPENAI_PROJECT_ID"))
	}
	return header
}

// idleTimeout is the user's own limit on silence, or 0.
func (e Env) idleTimeout() (time.Duration, error) {
	text := cmp.Or(e.process.get(idleTimeoutName), e.file.get(idleTimeoutName))
	if text == "" {
		return 0, nil
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return 0, record.InputErrorf("%s must be a length of time, such as 90s or 20m", idleTimeoutName)
	}
	return limit, nil
}
