// Package providertest is a model provider on loopback, for tests and
// benchmarks. It speaks Anthropic Messages, Chat Completions, Responses and both
// batch APIs, and a script decides every reply. It shares no code with the
// clients, so that a mistake in one shows against the other.
package providertest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"examen/data/record"
)

// Key is the key that Env gives for every provider. The server does not check it.
const Key = "sk-providertest-0123456789abcdef"

// Script decides a reply. It is called concurrently, once for each request.
type Script func(*Request) Turn

// Server is an http.Handler for every protocol, under /v1.
type Server struct {
	URL string // set by Start

	script   Script
	mux      *http.ServeMux
	requests atomic.Int64
	cached   sync.Map // the system prompts seen, by model
	batches  batches
}

// New makes a handler that is not yet listening.
func New(script Script) *Server {
	s := &Server{script: script, mux: http.NewServeMux()}
	for _, protocol := range []Protocol{Messages, Chat, Responses} {
		serve := func(w http.ResponseWriter, r *http.Request) { s.live(w, r, protocol) }
		s.mux.HandleFunc("POST "+string(protocol), serve)
	}
	s.routeBatches()
	return s
}

// Start serves on loopback until the test ends.
func Start(t testing.TB, script Script) *Server {
	s := New(script)
	listening := httptest.NewServer(s)
	t.Cleanup(func() {
		listening.CloseClientConnections()
		listening.Close()
	})
	s.URL = listening.URL
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// Requests counts the calls to the script, from batches too.
func (s *Server) Requests() int { return int(s.requests.Load()) }

// Env is the variables that point every provider prefix at the server.
func (s *Server) Env() map[string]string { return EnvFor(s.URL) }

// EnvFor is Env for a handler that is served at the given address.
func EnvFor(url string) map[string]string {
	env := map[string]string{}
	const prefixes = "ANTHROPIC OPENAI AZURE OPENROUTER DEEPSEEK GOOGLE GROQ TOGETHER XAI MISTRAL FIREWORKS VLLM OLLAMA"
	for prefix := range strings.FieldsSeq(prefixes) {
		env[prefix+"_API_KEY"], env[prefix+"_BASE_URL"] = Key, url+"/v1"
	}
	env["ANTHROPIC_BASE_URL"] = url
	return env
}

// Environ is Env in the form that exec.Cmd takes.
func (s *Server) Environ() (entries []string) {
	for name, value := range s.Env() {
		entries = append(entries, name+"="+value)
	}
	return entries
}

// Setenv puts Env into this process until the test ends.
func (s *Server) Setenv(t testing.TB) {
	for name, value := range s.Env() {
		t.Setenv(name, value)
	}
}

func (s *Server) live(w http.ResponseWriter, r *http.Request, protocol Protocol) {
	body := make([]byte, max(r.ContentLength, 0))
	if _, err := io.ReadFull(r.Body, body); err != nil {
		return
	}
	request := parseRequest(protocol, body)
	request.Header = r.Header
	turn := s.ask(request)
	turn.serve(r.Context(), w, request)
}

// ask runs the script, and fills in the usage if it left that out.
func (s *Server) ask(r *Request) *Turn {
	s.requests.Add(1)
	turn := s.script(r)
	if turn.Usage != (record.Usage{}) || turn.Status != 0 {
		return &turn
	}
	tokens := func(text string) int64 { return int64(len(text)+3) / 4 }
	for _, step := range r.Steps {
		turn.Usage.Input += tokens(step.Text)
	}
	system := tokens(r.System)
	if system >= 1024 {
		turn.Usage.Input -= system
		_, seen := s.cached.LoadOrStore([2]string{r.Model, r.System}, true)
		if seen {
			turn.Usage.CacheRead = system
		} else {
			turn.Usage.CacheWrite = system
		}
	}
	turn.Usage.Reasoning = tokens(turn.Thinking)
	turn.Usage.Output = turn.Usage.Reasoning + tokens(turn.Text)
	for _, call := range turn.Calls {
		turn.Usage.Output += tokens(call.Arguments)
	}
	return &turn
}
