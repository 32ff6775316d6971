package provider

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// endpoint is one vendor's address, with the key that may go there.
type endpoint struct {
	vendor       *vendor
	base         *url.URL
	header       http.Header // shared by requests: clone it to change it
	key, keyName string
	official     bool        // the address is the vendor's own
	answered     atomic.Bool // a request has been accepted here
}

var httpClient = sync.OnceValue(func() *http.Client {
	dialer := &net.Dialer{Timeout: 20 * time.Second, KeepAlive: 15 * time.Second}
	return &http.Client{
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         dialer.DialContext,
			ForceAttemptHTTP2:   true,
			HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
			TLSHandshakeTimeout: 20 * time.Second,
			MaxIdleConnsPerHost: 1 << 14,
			IdleConnTimeout:     90 * time.Second,
			WriteBufferSize:     32 << 10, // so that a usual request is one write
		},
		// net/http would carry X-Api-Key to any host, and Authorization to any port.
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			first := via[0]
			if len(via) > 5 || next.Method != first.Method || next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
})

// newRequest addresses a path, with or without a query, under the base.
func (e *endpoint) newRequest(ctx context.Context, method, path string, body io.Reader) *http.Request {
	request, _ := http.NewRequestWithContext(ctx, method, "", body) // only a bad method or URL fails
	address := *e.base
	path, query, _ := strings.Cut(path, "?")
	address.Path += path
	address.RawQuery = strings.Trim(address.RawQuery+"&"+query, "&")
	request.URL, request.Header = &address, e.header
	return request
}

// do returns a successful response. Its error is a *failure or the transport's.
func (e *endpoint) do(request *http.Request) (*http.Response, error) {
	response, err := httpClient().Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 == 2 {
		return response, nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status says enough without it
	return nil, parseFailure(response.StatusCode, response.Header, body)
}

// place is the address without any credentials in it.
func (e *endpoint) place() string { return e.scrub(e.base.Scheme + "://" + e.base.Host + e.base.Path) }

// scrub removes the key from text that a server wrote. A short key is a
// placeholder such as "none" or "1", whose removal would change answers.
func (e *endpoint) scrub(text string) string {
	if len(e.key) < 8 {
		return text
	}
	return strings.ReplaceAll(text, e.key, "[key]")
}

// quote makes a server's message fit for one line of an error.
func (e *endpoint) quote(message string) string {
	words := strings.Fields(e.scrub(message))
	for i, word := range words {
		if len(e.key) > 3 && strings.Trim(word, `"'.,:;()`) == e.key {
			words[i] = "[key]"
		}
	}
	message = strings.Join(words, " ")
	if len(message) > 400 {
		message = message[:400] + "…"
	}
	return strings.ToValidUTF8(message, "")
}

// explain turns any error of an exchange into a fault.
func (e *endpoint) explain(err error) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	if f, ok := errors.AsType[*failure](err); ok {
		return e.judge(f)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	cause := e.quote(err.Error())
	check := "check " + e.vendor.addressName()
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	op, _ := errors.AsType[*net.OpError](err)
	switch {
	case badCertificate || errors.Is(err, http.ErrSchemeMismatch):
		return &Fault{Kind: Fatal, Cause: fmt.Sprintf("no secure connection to %s: %s", e.place(), cause), Cure: check}
	case errors.Is(err, syscall.EMFILE):
		return &Fault{Kind: RateLimited, Cause: "too many open connections for this machine"}
	case op != nil && (op.Op == "dial" || op.Op == "proxyconnect"):
		return &Fault{Kind: Unreachable, Cause: fmt.Sprintf("nothing answers at %s: %s", e.place(), cause), Cure: check + " and the network"}
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return &Fault{Kind: Passing, Cause: "the connection closed before the reply was complete"}
	}
	return &Fault{Kind: Passing, Cause: "the request failed: " + cause}
}
