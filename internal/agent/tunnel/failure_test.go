package tunnel_test

import (
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/agent/tunnel/edgetest"
	"arenabridge/internal/platform/fault"
)

// listen returns the address of a port that accepts connections and then says
// nothing, or hangs up.
func listen(t *testing.T, hangUp bool) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for hangUp {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

// answering makes the API give one answer to everything.
func answering(status int, body string) func(*testing.T, *edgetest.Edge, *tunnel.Config) {
	return func(t *testing.T, _ *edgetest.Edge, c *tunnel.Config) {
		c.Edge.API = serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = fmt.Fprint(w, body)
		})
	}
}

func TestFailureToStartNamesItsCause(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		spoil      func(*testing.T, *edgetest.Edge, *tunnel.Config)
		key, words string
		probeToo   bool // Probe finds the same
	}{
		"API is cut off": {func(t *testing.T, _ *edgetest.Edge, c *tunnel.Config) {
			c.Edge.API = "http://" + listen(t, true)
		}, "tunnel.api_unreachable", "Check your network", true},
		"API is silent": {func(t *testing.T, _ *edgetest.Edge, c *tunnel.Config) {
			c.Edge.API, c.Edge.Timeout = "http://"+listen(t, false), 200*time.Millisecond
		}, "tunnel.api_unreachable", "Timeout", false},
		"429": {func(_ *testing.T, e *edgetest.Edge, _ *tunnel.Config) {
			e.SetRateLimited(true)
		}, "tunnel.rate_limited", "429", false},
		"sign-in page": {answering(200, "<html>Welcome to the hotel</html>"), "tunnel.api_answer", "sign in", false},
		"API explains": {answering(500, `{"errors": [{"message": "out of names"}]}`), "tunnel.api_answer", "out of names", false},
		"API gives no host name": {answering(200, `{"result": {"id": "8a6e0804-2bd0-4672-b79d-d97027f9071a",
			"account_tag": "a", "secret": "AAAA", "hostname": "two words.example"}}`), "tunnel.api_answer", "HTTP 200", false},
		"edge port is cut off": {func(t *testing.T, _ *edgetest.Edge, c *tunnel.Config) {
			c.Edge.Addrs = []string{listen(t, true)}
		}, "tunnel.edge_unreachable", "7844", true},
		"edge port is silent": {func(t *testing.T, e *edgetest.Edge, c *tunnel.Config) {
			c.Token, c.PublicURL = e.NamedTunnel()
			c.Edge.Addrs, c.Edge.Timeout = []string{listen(t, false)}, 200*time.Millisecond
		}, "tunnel.edge_unreachable", "7844", true},
		"TLS is intercepted": {func(t *testing.T, _ *edgetest.Edge, c *tunnel.Config) {
			c.Edge.RootCA = edgetest.Start(t).Config().RootCA
		}, "tunnel.edge_untrusted", "certificate", true},
		"new tunnel is never accepted": {func(_ *testing.T, e *edgetest.Edge, _ *tunnel.Config) {
			e.RefuseNext(1000)
		}, "tunnel.refused", "Failed to get tunnel", false},
		"token was refreshed": {func(t *testing.T, e *edgetest.Edge, c *tunnel.Config) {
			c.Token, c.PublicURL = e.NamedTunnel()
			token, err := base64.StdEncoding.DecodeString(c.Token)
			if err != nil {
				t.Fatal(err)
			}
			c.Token = base64.StdEncoding.EncodeToString(regexp.MustCompile(`"s":"[^"]*"`).ReplaceAll(token, []byte(`"s":"AAAA"`)))
		}, "tunnel.token_rejected", "Invalid tunnel secret", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			edge := edgetest.Start(t)
			config := tunnel.Config{Edge: edge.Config()}
			test.spoil(t, edge, &config)
			wantFault(t, start(t, config).until(tunnel.Failed).Err, test.key, test.words)
			if test.probeToo {
				wantFault(t, fault.From(tunnel.Probe(t.Context(), config.Edge, nil)), test.key, test.words)
			}
			if edge.Issued() > 1 {
				t.Errorf("%d tunnels were issued", edge.Issued())
			}
		})
	}
}

func TestDeletedNamedTunnelFails(t *testing.T) {
	t.Parallel()
	edge := edgetest.Start(t)
	token, url := edge.NamedTunnel()
	w := start(t, tunnel.Config{Edge: edge.Config(), Token: token, PublicURL: url})
	w.until(tunnel.Online)
	edge.Forget()
	wantFault(t, w.until(tunnel.Failed).Err, "tunnel.token_rejected", "deleted")
	if edge.Issued() != 1 {
		t.Error("a quick tunnel took its place")
	}
}

func TestRateLimitedReplacementFails(t *testing.T) {
	t.Parallel()
	edge := edgetest.Start(t)
	w := start(t, tunnel.Config{Edge: edge.Config()})
	w.until(tunnel.Online)
	edge.SetRateLimited(true)
	edge.Forget()
	wantFault(t, w.until(tunnel.Failed).Err, "tunnel.rate_limited", "429")
}

func TestOneGoodAddressIsEnough(t *testing.T) {
	t.Parallel()
	edge := edgetest.Start(t)
	config := edge.Config()
	config.Addrs = []string{listen(t, true), config.Addrs[0]}
	if err := tunnel.Probe(t.Context(), config, nil); err != nil || edge.Issued() > 0 {
		t.Errorf("Probe returned %v, and made %d tunnels", err, edge.Issued())
	}
	w := start(t, tunnel.Config{Edge: config})
	url := w.until(tunnel.Online).URL

	edge.Restart()
	w.next()
	if s := w.next(); s.State != tunnel.Online {
		t.Fatalf("got %+v, want the good address to be tried first", s)
	}
	wantHello(t, url)

	// The bad address's failures must not hide the good one's refusals.
	edge.Forget()
	if w.until(tunnel.Online).URL == url {
		t.Error("the forgotten tunnel was not replaced")
	}
}

func TestOriginThatHangsUpIsABadGateway(t *testing.T) {
	t.Parallel()
	url := start(t, tunnel.Config{Edge: edgetest.Start(t).Config(), Origin: "http://" + listen(t, true)}).until(tunnel.Online).URL
	if status, _ := post(t, url, ""); status != http.StatusBadGateway {
		t.Errorf("got %d", status)
	}
}

func TestCloseInterruptsAStart(t *testing.T) {
	t.Parallel()
	edge := edgetest.Start(t).Config()
	edge.Timeout = time.Hour // so that only Close can end the wait
	silentAPI, silentEdge := edge, edge
	silentAPI.API, silentEdge.Addrs = "http://"+listen(t, false), []string{listen(t, false)}
	for step, edge := range map[tunnel.Step]tunnel.Edge{tunnel.Requesting: silentAPI, tunnel.Connecting: silentEdge} {
		w := start(t, tunnel.Config{Edge: edge})
		for s := w.next(); s.Step != step; {
			s = w.next()
		}
		w.Close()
		if len(w.statuses) > 0 {
			t.Errorf("Close while %s was told as %+v", step, w.next())
		}
	}
}

func TestChildWithoutOrdersSaysWhatItIs(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	if err := tunnel.RunChild(strings.NewReader("hello?"), &out); err == nil || !strings.Contains(err.Error(), "own use") {
		t.Errorf("got %v", err)
	}
}
