package provider

import (
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// endpoint is one vendor's address, with the key that may go there.
type endpoint struct {
	secrets
	vendor   *vendor
	base     *url.URL
	header   http.Header // shared by requests: see withHeader
	keyName  string
	official bool        // the address is the vendor's own
	answered atomic.Bool // a request has been accepted here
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
			sameOrigin := next.URL.Scheme == first.URL.Scheme && next.URL.Host == first.URL.Host
			if len(via) > 5 || next.Method != first.Method || !sameOrigin {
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

// withHeader leaves the shared header as it is.
func withHeader(shared, added http.Header) http.Header {
	if len(added) == 0 {
		return shared
	}
	header := shared.Clone()
	maps.Copy(header, added)
	return header
}
