package proxy

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"

	"examen/runner/provider"
)

// maxRequestMB bounds a request that is read. A larger one is still passed on.
const maxRequestMB = 64

// Observer hears of a session's requests, from many goroutines.
type Observer interface {
	// Begin is called before a request to a model goes on, and may change it. An error refuses it.
	Begin(*Exchange) (Listener, error)
	// Unrecorded tells of a request that may cost money, and is not for a reply that could be read.
	Unrecorded(cause string)
}

// Listener hears one reply.
type Listener interface {
	Hear(provider.Delta)
	// End is called once, before the agent has the reply's last bytes. With a fault, the response has what had come.
	End(*provider.Response, *provider.Fault)
}

func (s *Session) serve(w http.ResponseWriter, r *http.Request, route *provider.Route, path string) {
	s.serving.RLock()
	defer s.serving.RUnlock()
	if s.ctx.Err() != nil {
		http.NotFound(w, r)
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	r = r.WithContext(ctx)
	s.noteKeys(r.Header)

	forward := s.forwarder(route, path)
	protocol, asksModel := provider.PathProtocol(path)
	countsTokens := strings.HasSuffix(path, "_tokens")
	switch {
	case asksModel && r.Header.Get("Upgrade") != "": // at this status, an agent falls back to HTTP at once
		refuse(w, http.StatusUpgradeRequired, "WebSockets are not recorded; use HTTP")
		return
	case r.Method != http.MethodPost || countsTokens:
	case !asksModel:
		s.observer.Unrecorded(fmt.Sprintf("sent to %.60s", s.Blank(path)))
	default:
		x := &Exchange{Route: route, Began: time.Now(), protocol: protocol, session: s}
		listener, err := x.begin(r)
		if err != nil {
			refuse(w, http.StatusBadRequest, err.Error()) // which no library sends again
			return
		}
		reply := &tap{exchange: x, listener: listener}
		defer reply.close()
		forward.ModifyResponse, forward.ErrorHandler = reply.attach, reply.unreachable
	}
	forward.ServeHTTP(w, r)
}

func (x *Exchange) begin(r *http.Request) (Listener, error) {
	read := bytes.NewBuffer(make([]byte, 0, min(max(0, r.ContentLength), maxRequestMB<<20)+bytes.MinRead))
	if _, err := read.ReadFrom(io.LimitReader(r.Body, maxRequestMB<<20)); err != nil {
		return nil, err
	}
	x.body, x.encoding = read.Bytes(), r.Header.Get("Content-Encoding")
	listener, err := x.session.observer.Begin(x)
	if x.tooLarge() {
		r.Body = io.NopCloser(io.MultiReader(read, r.Body))
		return listener, err
	}
	if x.encoding == "" {
		r.Header.Del("Content-Encoding")
	}
	body := x.body
	r.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	r.Body, _ = r.GetBody()
	r.ContentLength, r.TransferEncoding = int64(len(body)), nil
	acceptOnlyReadable(r.Header)
	return listener, err
}

func (s *Session) forwarder(route *provider.Route, path string) *httputil.ReverseProxy {
	rewrite := func(r *httputil.ProxyRequest) {
		upstream, to := route.Upstream, r.Out.URL
		to.Scheme, to.Host, r.Out.Host = upstream.Scheme, upstream.Host, ""
		to.RawPath, to.RawQuery = path, strings.Trim(upstream.RawQuery+"&"+r.In.URL.RawQuery, "&")
		to.Path, _ = url.PathUnescape(path) // it came escaped
		// The agent would have sent these itself, from the address that it had.
		if user := upstream.User; user != nil {
			password, _ := user.Password()
			r.Out.SetBasicAuth(user.Username(), password)
		}
	}
	return &httputil.ReverseProxy{
		Rewrite: rewrite, Transport: s.server.transport, FlushInterval: -1, BufferPool: buffers, ErrorLog: silence,
	}
}

// refuse answers in a shape that both vendors' libraries read.
func refuse(w http.ResponseWriter, status int, why string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	message, _ := json.Marshal("examen: " + why) // strings always marshal
	fmt.Fprintf(w, `{"type":"error","error":{"type":"proxy_error","message":%s}}`, message)
}

// bufferPool's buffers are small, since each is decoded before it is passed on.
type bufferPool struct{ sync.Pool }

var buffers = &bufferPool{sync.Pool{New: func() any { return new([8 << 10]byte) }}}

func (p *bufferPool) Get() []byte  { return p.Pool.Get().(*[8 << 10]byte)[:] }
func (p *bufferPool) Put(b []byte) { p.Pool.Put((*[8 << 10]byte)(b)) }
