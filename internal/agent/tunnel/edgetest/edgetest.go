// Package edgetest stands in for Cloudflare, on loopback, so that tests can run
// the real cloudflared client with no network.
//
// It plays three parts: the API that hands out quick tunnels, the edge that
// connectors register with, and each tunnel's public address. That address is
// plain http://127.0.0.1:PORT, so any client can use it with no DNS or
// certificate.
//
// The test binary is also the tunnel's child, so its TestMain begins with
// [RunIfChild].
package edgetest

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/cloudflare/cloudflared/connection"
	"github.com/google/uuid"

	"arenabridge/internal/agent/tunnel"
)

// RunIfChild runs a tunnel's child and exits, if this process was started as one.
func RunIfChild() {
	if len(os.Args) < 2 || os.Args[1] != tunnel.ChildArg {
		return
	}
	if err := tunnel.RunChild(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	syscall.Exit(0) // os.Exit would pause for a second under the race detector
}

// An Edge is a stand-in for Cloudflare. Its methods are safe for concurrent use.
type Edge struct {
	t      testing.TB
	config tunnel.Edge

	mu          sync.Mutex
	sites       []*site // in the order of issue
	links       map[*link]bool
	rateLimited bool
	down        bool
	silent      bool
	refusals    int
	trouble     trouble
}

// A site is one tunnel and its public address.
type site struct {
	token     connection.TunnelToken
	public    *httptest.Server
	named     bool
	forgotten bool
	link      *link // the registered connector, if any
}

// Start runs an edge until the test ends.
func Start(t testing.TB) *Edge {
	t.Helper()
	e := &Edge{t: t, links: map[*link]bool{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /tunnel", e.serveQuickTunnel)
	api := httptest.NewServer(mux)
	listener, rootCA := listen(t)
	e.config = tunnel.Edge{
		API: api.URL, Addrs: []string{listener.Addr().String()}, RootCA: rootCA, Scheme: "http",
		Settle: 50 * time.Millisecond, Timeout: 30 * time.Second, Patience: 300 * time.Millisecond,
	}

	var serving sync.WaitGroup
	serving.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			serving.Go(func() { e.serveLink(conn) })
		}
	})
	t.Cleanup(func() {
		api.Close()
		_ = listener.Close()
		e.SetDown(true)
		serving.Wait()
		for _, s := range e.sites {
			s.public.Close()
		}
	})
	return e
}

// Config returns what a tunnel needs to use this edge.
func (e *Edge) Config() tunnel.Edge { return e.config }

// NamedTunnel creates a named tunnel, and returns its token and public URL.
func (e *Edge) NamedTunnel() (token, publicURL string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	s := e.addSite(true)
	token, err := s.token.Encode()
	if err != nil {
		e.t.Error(err)
	}
	return token, s.public.URL
}

// Issued returns how many tunnels there have been.
func (e *Edge) Issued() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return len(e.sites)
}

// SetRateLimited makes the API answer 429, with a body that is not JSON.
func (e *Edge) SetRateLimited(limited bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.rateLimited = limited
}

// RefuseNext turns away the next n registrations as unauthorized, as an edge
// does that has not yet heard of a new tunnel.
func (e *Edge) RefuseNext(n int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.refusals = n
}

// Restart drops every connector, and keeps their tunnels.
func (e *Edge) Restart() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.dropLinks()
}

// SetDown drops every connector and hangs up on new ones, or stops doing so.
func (e *Edge) SetDown(down bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.down = down; down {
		e.dropLinks()
	}
}

// SetSilent makes new connectors wait for an answer that never comes, or stops doing so.
func (e *Edge) SetSilent(silent bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.silent = silent
}

// Forget drops every connector and deletes every tunnel, named ones too.
func (e *Edge) Forget() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, s := range e.sites {
		s.forgotten = true
	}
	e.dropLinks()
}

func (e *Edge) dropLinks() {
	for l := range e.links {
		e.drop(l)
	}
}

func (e *Edge) addSite(named bool) *site {
	s := &site{named: named, token: connection.TunnelToken{
		AccountTag: rand.Text(), TunnelSecret: []byte(rand.Text()), TunnelID: uuid.New(),
	}}
	s.public = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { e.servePublic(s, w, r) }))
	e.sites = append(e.sites, s)
	return s
}

func (e *Edge) serveQuickTunnel(w http.ResponseWriter, _ *http.Request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.rateLimited {
		http.Error(w, "error code: 1015", http.StatusTooManyRequests)
		return
	}
	s := e.addSite(false)
	_ = json.NewEncoder(w).Encode(map[string]any{"success": true, "result": map[string]any{
		"id": s.token.TunnelID, "hostname": s.public.Listener.Addr().String(),
		"account_tag": s.token.AccountTag, "secret": s.token.TunnelSecret,
	}})
}
