package client_test

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
)

// A link is a server that treats each request in turn as its script says, and
// answers those after it.
type link struct {
	*httptest.Server

	mu   sync.Mutex
	keys []string
}

func newLink(t *testing.T, script ...http.HandlerFunc) *link {
	t.Helper()
	l := &link{}
	l.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		l.mu.Lock()
		turn := len(l.keys)
		l.keys = append(l.keys, r.Header.Get("Idempotency-Key"))
		l.mu.Unlock()
		if turn < len(script) {
			script[turn](w, r)
		} else {
			succeed(w, "answered "+r.UserAgent())
		}
	}))
	t.Cleanup(l.Close)
	return l
}

// distinctKeys returns how many calls the bridge would take the requests for.
func (l *link) distinctKeys() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(slices.Compact(slices.DeleteFunc(slices.Sorted(slices.Values(l.keys)), func(key string) bool { return key == "" })))
}

func status(code int) http.HandlerFunc { return gateway(code, "<html>No.") }

func gateway(code int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, code) }
}

func cut(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func halfAnswer(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, `{"result": {"cont`)
}

func busy(why string) http.HandlerFunc {
	return gateway(http.StatusOK, `{"result":{"isError":true,"content":[{"text":"`+why+`"}],"_meta":{"arenabridge":{"code":"busy"}}}}`)
}

func stall(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func TestABadLinkIsRetriedUnderOneKey(t *testing.T) {
	for name, script := range map[string][]http.HandlerFunc{
		"refusals":                         {status(http.StatusTooManyRequests), status(http.StatusBadGateway), status(530)},
		"cuts":                             {cut, halfAnswer},
		"a stall":                          {stall},
		"a copy that finds the grant busy": {cut, busy("32 calls in flight")},
		"a block after a request that may have arrived": {cut, status(http.StatusForbidden)},
	} {
		t.Run(name, func(t *testing.T) {
			agent, bridge := newShell(t), newLink(t, script...)
			agent.pairedWith(bridge.URL).expect(0, "answered arenabridge-client", "ls")
			if got := bridge.distinctKeys(); got != 1 {
				t.Errorf("one call had %d keys", got)
			}
			agent.expect(0, "answered", "ls")
			if got := bridge.distinctKeys(); got != 2 {
				t.Errorf("two calls had %d keys", got)
			}
		})
	}
}

func TestASlowAnswerIsNotAbandonedForACopy(t *testing.T) {
	agent, copied := newShell(t), make(chan struct{})
	slow := func(w http.ResponseWriter, _ *http.Request) { <-copied; succeed(w, "the first") }
	bridge := newLink(t, slow, func(w http.ResponseWriter, r *http.Request) { close(copied); stall(w, r) })
	agent.pairedWith(bridge.URL).expect(0, "the first", "ls")
}

func TestARerunJoinsACallUntilItsResultComes(t *testing.T) {
	agent := newShell(t)
	var answer atomic.Value
	bridge := newLink(t, slices.Repeat([]http.HandlerFunc{func(w http.ResponseWriter, r *http.Request) {
		answer.Load().(http.HandlerFunc)(w, r)
	}}, 100)...)
	agent.pairedWith(bridge.URL).impatient()
	for _, try := range []struct {
		answer http.HandlerFunc
		status int
		want   string
	}{
		{status(http.StatusBadGateway), 1, "repeat this exact command"},
		{status(http.StatusNotFound), 1, "says Online"},
		{status(http.StatusForbidden), 1, "seems to block"},
		{gateway(http.StatusNotFound, `{"error":{"code":404,"message":"No such endpoint."}}`), 1, "No such endpoint."},
		{gateway(http.StatusOK, `{"login":"required"}`), 1, "not MCP"},
		{busy("32 calls in flight"), 1, "calls in flight"},
		{func(w http.ResponseWriter, _ *http.Request) { succeed(w, "done") }, 0, "resumed"},
	} {
		answer.Store(try.answer)
		agent.expect(try.status, try.want, "run", "make deploy")
		if got := bridge.distinctKeys(); got != 1 {
			t.Fatalf("the try that says %q brought the keys to %d", try.want, got)
		}
	}
	agent.expect(0, "done", "run", "make deploy")
	if got := bridge.distinctKeys(); got != 2 {
		t.Errorf("a repeat after the result brought the keys to %d", got)
	}
}

// The bridge would give this result again for the same key.
func TestAToolThatIsBusyHasGivenItsResult(t *testing.T) {
	agent, bridge := newShell(t), newLink(t, cut, busy("8 terminals are open"))
	agent.pairedWith(bridge.URL).expect(1, "terminals", "run", "sh", "--terminal")
	agent.expect(0, "answered", "run", "sh", "--terminal")
	if got := bridge.distinctKeys(); got != 2 {
		t.Errorf("two calls had %d keys", got)
	}
}

func TestAFinalRefusalIsExplainedAndNotRetried(t *testing.T) {
	elsewhere := func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token followed a redirect")
		}
		status(http.StatusNotFound)(w, r)
	}
	for want, script := range map[string][]http.HandlerFunc{
		"My sandbox seems to block 127.0.0.1": {status(http.StatusForbidden)},
		"says Online":                         {http.RedirectHandler("/login", http.StatusFound).ServeHTTP, elsewhere},
		"Revoked. Pair again.": {func(w http.ResponseWriter, _ *http.Request) {
			httpguard.WriteError(w, fault.Newf(fault.Unauthorized, "Revoked.").Hintf("Pair again."))
		}},
	} {
		t.Run(want, func(t *testing.T) {
			newShell(t).pairedWith(newLink(t, script...).URL).expect(1, want, "ls")
		})
	}
}

// otherLoopback serves on an address that client.py does not know to be local.
func otherLoopback(t *testing.T) string {
	t.Helper()
	socket, err := net.Listen("tcp", "127.0.0.2:0")
	if err != nil {
		t.Skip("this system has one loopback address:", err)
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { succeed(w, "direct") }))
	_ = server.Listener.Close()
	server.Listener = socket
	server.Start()
	t.Cleanup(server.Close)
	return server.URL
}

func TestProxyVariables(t *testing.T) {
	viaProxy := func(s *shell, proxy string) *shell {
		s.env = append(s.env, "http_proxy="+proxy, "https_proxy="+proxy)
		return s
	}
	t.Run("a working proxy is used", func(t *testing.T) {
		viaProxy(newShell(t), newLink(t).URL).pairedWith(otherLoopback(t)).expect(0, "answered", "ls")
	})
	t.Run("a broken one is not needed", func(t *testing.T) {
		viaProxy(newShell(t), newLink(t, cut, cut, cut).URL).pairedWith(otherLoopback(t)).expect(0, "direct", "ls")
	})
	t.Run("nor is a malformed one", func(t *testing.T) {
		viaProxy(newShell(t), "http:/nonsense").pairedWith(otherLoopback(t)).expect(0, "direct", "ls")
	})
	t.Run("its refusal is passed on, not evaded", func(t *testing.T) {
		agent := viaProxy(newShell(t), newLink(t, status(http.StatusForbidden)).URL)
		agent.pairedWith(strings.Replace(otherLoopback(t), "http", "https", 1)).expect(1, "The proxy refused to reach 127.0.0.2", "ls")
	})
	t.Run("it never sees a local bridge's token", func(t *testing.T) {
		viaProxy(newShell(t), newLink(t, status(http.StatusForbidden)).URL).pairedWith(newLink(t).URL).expect(0, "answered", "ls")
	})
}
