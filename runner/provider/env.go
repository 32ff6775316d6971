package provider

import (
	"bytes"
	"cmp"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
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
	info, _ := os.Stat(path)
	if info == nil || info.IsDir() {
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
		value := strings.TrimSpace(v[name])
		if value != "" {
			return name, value
		}
	}
	return "", ""
}

func (v variables) get(name string) string {
	_, value := v.first(name)
	return value
}

// get prefers the process's value to the file's.
func (e Env) get(name string) string { return cmp.Or(e.process.get(name), e.file.get(name)) }

func (e Env) endpoint(v *vendor) (*endpoint, error) {
	address, keyNames := e.get(v.addressName()), v.keyNames()
	addressInFile := address != "" && e.process.get(v.addressName()) == ""
	if addressInFile {
		e.process = nil
	}
	keyName, key := e.process.first(keyNames...)
	if key == "" {
		keyName, key = e.file.first(keyNames...)
	}
	switch {
	case key == "" && v.needsKey() && addressInFile:
		return nil, record.InputErrorf(".env sets %s but not %s, and an address from .env is used only "+
			"with a key from the same file; put both in .env, or both in the environment", v.addressName(), keyNames[0])
	case key == "" && v.needsKey():
		return nil, record.InputErrorf("%s/ models need a key: set %s in the environment or in a .env file "+
			"(for a server that takes no key, use vllm/NAME and VLLM_BASE_URL)", v.prefix, keyNames[0])
	case key == "" && addressInFile:
		keyName = keyNames[0] + " in .env"
	case key == "":
		keyName = keyNames[0]
	}
	base, official, err := parseAddress(v, cmp.Or(address, v.address))
	if err != nil {
		return nil, err
	}
	header, err := e.header(v, keyName, key)
	if err != nil {
		return nil, err
	}
	secrets := newSecrets(key, base)
	return &endpoint{secrets: secrets, vendor: v, base: base, official: official, header: header, keyName: keyName}, nil
}

// parseAddress never quotes the address in an error, as it may hold a password.
func parseAddress(v *vendor, address string) (base *url.URL, official bool, err error) {
	base, err = url.Parse(address)
	// A password that holds one of these characters is read as a port and a path.
	misread := err != nil || base.User == nil && base.Port() != "" || base.Fragment != ""
	if misread && strings.Contains(address, "@") {
		const escapes = "write / as %2F, ? as %3F, # as %23 and % as %25"
		return nil, false, record.InputErrorf("%s is not an address; in a password, %s", v.addressName(), escapes)
	}
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, false, record.InputErrorf("%s must be an address such as %s", v.addressName(), v.exampleAddress())
	}
	origin := "https://" + base.Host
	official = strings.HasPrefix(v.address+"/", origin+"/")
	base.Path = strings.TrimRight(base.Path, "/")
	// Some vendors' own libraries take the variable without the path.
	if base.Path == "" && (official || v.example != "") {
		usual, _ := url.Parse(v.exampleAddress()) // it is built in
		base.Path = usual.Path
	}
	base.Path = strings.TrimSuffix(base.Path, v.path) + v.path
	return base, official, nil
}

func (e Env) header(v *vendor, keyName, key string) (http.Header, error) {
	header := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"examen"}}
	if v.authorize != nil {
		v.authorize(header, keyName, key)
	} else if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
	for name, variable := range v.headers {
		value := e.get(variable)
		if err := checkHeaderValue(variable, value); err != nil {
			return nil, err
		}
		if value != "" {
			header.Set(name, value)
		}
	}
	return header, checkHeaderValue(keyName, key)
}

func checkHeaderValue(variable, value string) error {
	if strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' }) {
		return record.InputErrorf("%s holds a line break or another character that no key has; copy it again", variable)
	}
	return nil
}

// idleTimeout is the user's own limit on silence, or 0.
func (e Env) idleTimeout() (time.Duration, error) {
	text := e.get(idleTimeoutName)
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

// Keys yields each variable that holds a key, and the key.
func (e Env) Keys(yield func(name, key string) bool) {
	for _, source := range []variables{e.process, e.file} {
		for name := range source {
			key := source.get(name)
			if namesKey(name) && MayBeKey(key) && !yield(name, key) {
				return
			}
		}
	}
}

func namesKey(variable string) bool {
	endings := []string{"_API_KEY", "_TOKEN", "_SECRET", "_SECRET_KEY", "_ACCESS_KEY"}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(variable, ending) })
}

// MayBeKey is false for a placeholder, such as the plain word that a local server takes.
func MayBeKey(text string) bool {
	const shortestKey, longestWord = 8, 15
	isWord := len(text) <= longestWord && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz") == ""
	return len(text) >= shortestKey && !isWord
}

// KeyIn names a variable whose key the text holds, or is empty.
func (e Env) KeyIn(text []byte) string {
	for name, key := range e.Keys {
		if bytes.Contains(text, []byte(key)) {
			return name
		}
	}
	return ""
}
