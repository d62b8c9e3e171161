package tunnel_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/agent/tunnel/edgetest"
	"arenabridge/internal/platform/fault"
)

func TestMain(m *testing.M) {
	edgetest.RunIfChild()
	os.Exit(m.Run())
}

// A watched tunnel keeps its statuses for a test to take in order.
type watched struct {
	*tunnel.Tunnel
	t        testing.TB
	statuses chan tunnel.Status
}

// start opens a tunnel, by default to an origin that answers "hello".
func start(t testing.TB, config tunnel.Config) watched {
	t.Helper()
	if config.Edge.API == "" {
		t.Fatal("the zero Edge is the real Cloudflare")
	}
	if config.Origin == "" {
		config.Origin = serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "hello") })
	}
	w := watched{t: t, statuses: make(chan tunnel.Status, 1000)}
	config.OnStatus = func(s tunnel.Status) { w.statuses <- s }
	var err error
	if w.Tunnel, err = tunnel.Start(config); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w
}

func (w watched) next() tunnel.Status {
	w.t.Helper()
	select {
	case s := <-w.statuses:
		return s
	case <-time.After(2 * time.Minute):
		w.t.Fatal("no status came")
		return tunnel.Status{}
	}
}

// until skips to the given state. On the way the tunnel must not fail, nor be
// online when it was meant to fail.
func (w watched) until(state tunnel.State) tunnel.Status {
	w.t.Helper()
	for {
		s := w.next()
		if s.State == state {
			return s
		}
		if s.State == tunnel.Failed || s.State == tunnel.Online {
			w.t.Fatalf("got %+v, want %s", s, state)
		}
	}
}

func serve(t testing.TB, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// post returns the answer's status and body.
func post(t testing.TB, url, body string) (int, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		t.Error(err)
		return 0, ""
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		t.Error(err)
	}
	return response.StatusCode, string(answer)
}

func wantHello(t testing.TB, url string) {
	t.Helper()
	if status, body := post(t, url, ""); status != http.StatusOK || body != "hello" {
		t.Fatalf("%s answered %d %q, want the origin's hello", url, status, body)
	}
}

func wantFault(t testing.TB, err *fault.Error, key, words string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %s", key)
	}
	if err.Key != key || !strings.Contains(err.Error(), words) || err.Hint == "" || strings.Contains(err.Error(), "{") {
		t.Fatalf("got %s: %v\nwant %s, saying %q", err.Key, err, key, words)
	}
}
