package provider

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"examen/runner/provider/testdata/providertest"
)

func TestAThousandStreamsShareTheirConnections(t *testing.T) {
	const streams = 1000
	var arrivals, connections atomic.Int32
	together := []chan struct{}{make(chan struct{}), make(chan struct{})}
	server := httptest.NewUnstartedServer(providertest.New(func(r *mockRequest) mockTurn {
		n := arrivals.Add(1)
		round := together[(n-1)/streams]
		if n%streams == 0 {
			close(round)
		}
		select {
		case <-round:
		case <-t.Context().Done():
		}
		return mockTurn{Text: r.User}
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	client := open(t, viaChat, providertest.EnvFor(server.URL))
	for range together {
		group, ctx := errgroup.WithContext(t.Context())
		for i := range streams {
			group.Go(func() error {
				r := question()
				r.Steps[1].Text = fmt.Sprint("question ", i)
				response, err := client.Stream(ctx, r, nil)
				if err == nil {
					equal(t, "reply", response.Steps[0].Text, r.Steps[1].Text)
				}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			t.Fatal(err)
		}
	}
	if n := connections.Load(); n > streams*11/10 {
		t.Errorf("two rounds of %d streams made %d connections", streams, n)
	}
}

// BenchmarkStream sets each client beside a bare net/http loop that posts the
// same bytes, already encoded, and discards the reply. Both figures include the
// server, which replays one reply and parses nothing. Run it with -cpu 1, so
// that time is CPU time.
func BenchmarkStream(b *testing.B) {
	for _, model := range []string{viaMessages, viaChat, viaResponses} {
		var (
			once        sync.Once
			path        string
			sent, reply []byte
		)
		env := serve(b, func(w http.ResponseWriter, r *http.Request) {
			once.Do(func() {
				path = strings.TrimPrefix(r.URL.Path, "/v1")
				sent, _ = io.ReadAll(r.Body)
				r.Body = io.NopCloser(bytes.NewReader(sent))
				first := httptest.NewRecorder()
				providertest.New(providertest.Say("1")).ServeHTTP(first, r)
				reply = first.Body.Bytes()
			})
			_, _ = io.Copy(io.Discard, r.Body)
			_, _ = w.Write(reply)
		})
		client, r := open(b, model, env), thinking()
		r.Steps[0].Text = strings.Repeat("The LORD is my shepherd; I shall not want.\n", 460)
		stream := func(b *testing.B) {
			if _, err := client.Stream(b.Context(), r, func(Delta) {}); err != nil {
				b.Fatal(err)
			}
		}
		stream(b)
		b.Run(model+"/client", func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				stream(b)
			}
		})
		b.Run(model+"/bare", func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				response, err := http.Post(env["OPENAI_BASE_URL"]+path, "application/json", bytes.NewReader(sent))
				if err != nil {
					b.Fatal(err)
				}
				_, _ = io.Copy(io.Discard, response.Body)
				response.Body.Close()
			}
		})
	}
}
