// Package tunnel gives one loopback listener a public address, through
// Cloudflare.
//
// A [Tunnel] is a loop. It gets a lease (a quick tunnel's from Cloudflare's
// API, a named tunnel's from its token) and starts a connector: a hidden child
// of our own binary, in which cloudflared's packages hold one connection to
// Cloudflare's edge. When that connection ends, so does the child, and the loop
// starts another. A dropped link and a crash thus take the same way back, and
// cloudflared's global state and goroutines never pile up in our process.
//
// A program that starts tunnels must be able to act as that child:
//
//	if len(os.Args) > 1 && os.Args[1] == tunnel.ChildArg {
//		return tunnel.RunChild(os.Stdin, os.Stdout)
//	}
//
// The origin sees each request come from 127.0.0.1, with the public URL's host
// as its Host header.
//
// Importing this package makes cloudflared add pprof and expvar to
// [net/http.DefaultServeMux]. Never serve that mux.
package tunnel

import (
	"context"
	"net/netip"
	"strings"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proxy"
)

// A Config describes a tunnel.
type Config struct {
	// Origin is http://127.0.0.1:PORT, the only place that traffic may go.
	Origin string
	// Token is a named tunnel's token, or empty for a quick tunnel.
	Token string
	// PublicURL is a named tunnel's address.
	PublicURL string
	// Edge is Cloudflare, unless a test says otherwise.
	Edge Edge
	// Proxy finds the way to the edge and its API.
	Proxy proxy.Finder
	// LogFile, if set, is where the end of the tunnel's log is kept.
	LogFile string
	// OnStatus hears of each change: in order, never concurrently, and never
	// after Close returns. Close waits for a call in progress, so OnStatus must
	// neither call Close nor need a lock that Close's caller holds.
	OnStatus func(Status)
}

// A State is how a tunnel is doing.
type State string

// The states. Failed is final.
const (
	Starting     State = "starting"
	Online       State = "online"
	Reconnecting State = "reconnecting"
	Failed       State = "failed"
)

// A Step is how far a starting tunnel has come.
type Step string

// The steps, in order. A named tunnel only connects.
const (
	Requesting Step = "requesting" // asking for a name
	Connecting Step = "connecting" // to the edge
	Settling   Step = "settling"   // registered; waiting until the name is safe to look up
)

// A Status is what the operator is told about a tunnel.
type Status struct {
	State State `json:"state"`
	// Step is set while starting, and is the one that failed if the start did.
	Step Step `json:"step,omitzero"`
	// URL is the public address, once it is known. Nobody may look it up before
	// the state is Online. If the edge forgets a quick tunnel, the state goes
	// back to Starting with a new URL.
	URL string `json:"url,omitempty"`
	// ReadyAt is when settling will end.
	ReadyAt time.Time `json:"ready_at,omitzero"`
	// Err is why the tunnel failed, or is trying again.
	Err *fault.Error `json:"error,omitzero"`
}

// A Tunnel keeps an origin reachable until it fails or is closed.
type Tunnel struct {
	stop context.CancelFunc
	done chan struct{}
}

// Start opens a tunnel in the background. It refuses only a bad config: all
// else is told to OnStatus.
func Start(config Config) (*Tunnel, error) {
	if !isLoopbackOrigin(config.Origin) {
		return nil, fault.Newf(fault.Internal, "A tunnel cannot lead to %q.", config.Origin).
			Hintf("Its origin must be http://127.0.0.1:PORT.")
	}
	s := &supervisor{origin: config.Origin, edge: config.Edge.orCloudflare(""), proxy: config.Proxy, onStatus: config.OnStatus, log: logFile{path: config.LogFile}}
	if config.Token != "" {
		var err error
		if s.lease, err = namedLease(config.Token, config.PublicURL, s.edge.Scheme); err != nil {
			return nil, err
		}
		s.edge = config.Edge.orCloudflare(s.lease.credentials.Endpoint)
	}

	ctx, stop := context.WithCancel(context.Background())
	t := &Tunnel{stop: stop, done: make(chan struct{})}
	go func() {
		defer close(t.done)
		s.run(ctx)
	}()
	return t, nil
}

// Close ends the tunnel. When it returns the child is gone, killed after a
// second if it hangs. Close may be called more than once.
func (t *Tunnel) Close() {
	t.stop()
	<-t.done
}

func isLoopbackOrigin(origin string) bool {
	host, isHTTP := strings.CutPrefix(origin, "http://")
	addr, err := netip.ParseAddrPort(host)
	return isHTTP && err == nil && addr.Addr().IsLoopback() && addr.Port() != 0
}
