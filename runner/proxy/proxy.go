// Package proxy stands on loopback between a user's own agent and its providers. It passes on
// every request and reply as it comes, with the agent's own key, and tells an Observer what they held.
package proxy

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"examen/runner/provider"
)

// Server serves each session behind an address of its own, which cannot be guessed.
type Server struct {
	routes    []provider.Route
	keys      []string
	address   string
	server    *http.Server
	transport *http.Transport
	sessions  sync.Map // by secret
}

// Listen takes any free port for 0.
func Listen(env provider.Env, port int) (*Server, error) {
	routes, err := env.Routes()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	s := &Server{routes: routes, address: "http://" + listener.Addr().String(), transport: provider.Transport()}
	s.transport.DisableCompression = true // the agent asks for its own
	for _, key := range env.Keys {
		s.keys = append(s.keys, key)
	}
	for _, route := range routes {
		if password, _ := route.Upstream.User.Password(); provider.MayBeKey(password) {
			s.keys = append(s.keys, password)
		}
	}
	s.server = &http.Server{Handler: s, ErrorLog: silence}
	go s.server.Serve(listener) //nolint:errcheck // it ends with Close
	return s, nil
}

// silence keeps net/http from writing over the dashboard, or into the agent's output.
var silence = log.New(io.Discard, "", 0)

// Close drops any request that is still under way.
func (s *Server) Close() {
	_ = s.server.Close() // nothing is left to lose
	s.transport.CloseIdleConnections()
}

// ServeHTTP takes paths of the form /SECRET/ROUTE/REST.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	secret, rest, _ := strings.Cut(strings.TrimPrefix(r.URL.EscapedPath(), "/"), "/")
	number, rest, _ := strings.Cut(rest, "/")
	route, err := strconv.Atoi(number)
	session, known := s.sessions.Load(secret)
	if !known || err != nil || route < 0 || route >= len(s.routes) {
		http.NotFound(w, r)
		return
	}
	session.(*Session).serve(w, r, &s.routes[route], "/"+rest)
}

// Session is one agent's way through the server.
type Session struct {
	// Environment sends an agent here, as NAME=value.
	Environment []string

	server   *Server
	secret   string
	observer Observer
	ctx      context.Context
	cancel   context.CancelFunc
	serving  sync.RWMutex // read-locked by each request

	mu   sync.Mutex
	keys []string
}

// Open begins a session.
func (s *Server) Open(observer Observer) *Session {
	session := &Session{server: s, secret: rand.Text(), observer: observer}
	session.keys = append(slices.Clip(s.keys), session.secret)
	session.ctx, session.cancel = context.WithCancel(context.Background())
	for i, route := range s.routes {
		// Libraries look at the end of an address to see what they must add to it.
		address := fmt.Sprintf("%s/%s/%d%s", s.address, session.secret, i, route.Upstream.EscapedPath())
		session.Environment = append(session.Environment, route.Variable+"="+address)
	}
	session.Environment = append(session.Environment, pastOtherProxies()...)
	s.sessions.Store(session.secret, session)
	return session
}

// pastOtherProxies keeps an agent from sending its key, in the clear, to the user's web proxy.
func pastOtherProxies() []string {
	if os.Getenv("HTTP_PROXY")+os.Getenv("http_proxy")+os.Getenv("ALL_PROXY")+os.Getenv("all_proxy") == "" {
		return nil
	}
	hosts := strings.Join(strings.Fields(os.Getenv("NO_PROXY")+" "+os.Getenv("no_proxy")+" 127.0.0.1"), ",")
	return []string{"NO_PROXY=" + hosts, "no_proxy=" + hosts}
}

// Close takes no more requests, and waits for those under way until ctx ends. The observer hears nothing after it.
func (s *Session) Close(ctx context.Context) {
	s.server.sessions.Delete(s.secret)
	defer context.AfterFunc(ctx, s.cancel)()
	s.serving.Lock()
	defer s.serving.Unlock()
	s.cancel()
}

// noteKeys learns those in a request's headers, which need not have come from the environment.
func (s *Session) noteKeys(header http.Header) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range []string{"Authorization", "X-Api-Key", "Api-Key"} {
		value := header.Get(name)
		key := value[strings.LastIndexByte(value, ' ')+1:]
		if provider.MayBeKey(key) && !slices.Contains(s.keys, key) {
			s.keys = append(s.keys, key)
		}
	}
}

// Blank takes every known key out of a text. An agent may well print its own.
func (s *Session) Blank(text string) string {
	s.mu.Lock()
	keys := s.keys
	s.mu.Unlock()
	for _, key := range keys {
		text = strings.ReplaceAll(text, key, "[key]")
	}
	return text
}
