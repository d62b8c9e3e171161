package bridge

import (
	"cmp"
	"errors"
	"os"
	"sync"

	"arenabridge/internal/access"
	"arenabridge/internal/agent/pairing"
	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/secrets"
)

// Via is a kind of tunnel.
type Via string

// The kinds of tunnel.
const (
	ViaQuick    Via = "quick"
	ViaNamed    Via = "named"
	ViaExternal Via = "external" // the operator's own
)

// Where a named tunnel's token is kept. The variable wins.
const (
	TunnelTokenVariable = "ARENABRIDGE_TUNNEL_TOKEN"
	TunnelTokenSecret   = "tunnel-token"
)

var (
	errVia = fault.Define(fault.Invalid, "bridge.via",
		"There is no kind of tunnel named \"{via}\".", "Use quick, named or external.")
	errConnected = fault.Define(fault.Conflict, "bridge.connected",
		"The connection is already {state}.", "For another agent, issue another pairing code. To start again, disconnect first.")
	errQuickAddress = fault.Define(fault.Invalid, "bridge.quick_address",
		"A quick tunnel's address is chosen by Cloudflare.", "Leave the address out, or use a named or external tunnel.")
	errNoTunnelToken = fault.Define(fault.Invalid, "bridge.no_tunnel_token",
		"A named tunnel needs its token.", "Enter it in Settings, or set ARENABRIDGE_TUNNEL_TOKEN before ArenaBridge starts.")
	errAbandoned = fault.Define(fault.Unavailable, "bridge.abandoned",
		"The connection was closed before it came online.", "Connect again when you are ready.")
)

// A Route is how the remote listener is reached from outside.
type Route struct {
	Via       Via
	PublicURL string // of a named or external tunnel
}

// A link is the remote listener and its tunnel, from Connect to Disconnect.
type link struct {
	listener *httpguard.Listener
	tunnel   *tunnel.Tunnel // nil for an external one

	once    sync.Once
	outcome chan error // of the first attempt to come online
}

func (l *link) settle(err error) { l.once.Do(func() { l.outcome <- err }) }

// Connect opens the remote listener and its tunnel. It returns when they are
// online, have failed, or are disconnected; [Bridge.Connection] tells the progress.
func (b *Bridge) Connect(route Route, by ledger.By) error {
	var token string
	var err error
	switch route.Via {
	case ViaQuick:
		if route.PublicURL != "" {
			return errQuickAddress
		}
	case ViaNamed:
		if token, err = b.tunnelToken(); err != nil {
			return err
		}
	case ViaExternal:
	default:
		return errVia.With("via", route.Via)
	}
	l, err := b.openLink(route, token, by)
	if err != nil {
		return err
	}
	return <-l.outcome
}

func (b *Bridge) tunnelToken() (string, error) {
	if token := os.Getenv(TunnelTokenVariable); token != "" {
		return token, nil
	}
	token, err := b.config.Secrets.Get(TunnelTokenSecret)
	if errors.Is(err, secrets.ErrNotFound) {
		return "", errNoTunnelToken
	} else if err != nil {
		return "", fault.From(err).Hintf("%s", errNoTunnelToken.Hint)
	}
	return token, nil
}

func (b *Bridge) openLink(route Route, token string, by ledger.By) (*link, error) {
	b.reach.Lock()
	defer b.reach.Unlock()
	if err := b.admit(); err != nil {
		return nil, err
	}
	if b.link != nil {
		return nil, errConnected.With("state", b.Connection().State)
	}
	listener, err := httpguard.Listen("remote", b.config.RemotePort)
	if err != nil {
		return nil, err
	}
	err = b.config.Ledger.Record(ledger.Event{Type: ledger.Connected, By: by, WorkspaceID: b.Info.ID, Via: string(route.Via)})
	if err != nil {
		listener.Close()
		return nil, err
	}
	l := &link{listener: listener, outcome: make(chan error, 1)}
	b.link = l
	b.update(func(c *Connection) { *c = Connection{State: Starting, Via: route.Via, ListenURL: listener.URL()} })
	pairings := pairing.NewPairing(pairing.Config{Ledger: b.config.Ledger, WorkspaceID: b.Info.ID, Registry: b.Registry, Actions: b.Actions})
	listener.Serve(pairing.Handler(pairings, b.MCP, b.doors(pairings)...))

	if route.Via == ViaExternal {
		b.onStatus(l, tunnel.Status{State: tunnel.Online, URL: cmp.Or(route.PublicURL, listener.URL())})
		return l, nil
	}
	l.tunnel, err = tunnel.Start(tunnel.Config{
		Origin: listener.URL(), Token: token, PublicURL: route.PublicURL, Edge: b.config.Edge,
		OnStatus: func(status tunnel.Status) { b.onStatus(l, status) },
	})
	if err != nil {
		b.fail(route.Via, err)
	}
	return l, err
}

// onStatus must not take the reach lock: closing a tunnel waits for it while holding that.
func (b *Bridge) onStatus(l *link, status tunnel.Status) {
	before := b.Connection()
	if status.State == tunnel.Failed {
		go func() {
			b.reach.Lock()
			defer b.reach.Unlock()
			if b.link == l {
				b.fail(before.Via, status.Err)
			}
		}()
		return
	}
	moved := status.State == tunnel.Online && status.URL != before.PublicURL
	if moved {
		l.listener.AllowOrigin(status.URL)
		b.note(ledger.AddressChanged, ledger.ByBridge, ledger.Details{Via: string(before.Via), URL: status.URL})
	}
	b.update(func(c *Connection) {
		c.State, c.Step, c.Error, c.ReadyAt = State(status.State), status.Step, status.Err, ""
		if !status.ReadyAt.IsZero() {
			c.ReadyAt = ledger.Timestamp(status.ReadyAt)
		}
		if moved {
			c.AddressChanged, c.PublicURL = c.PublicURL != "", status.URL
		}
	})
	if status.State == tunnel.Online {
		l.settle(nil)
	}
}

func (b *Bridge) fail(via Via, cause error) {
	b.disconnect(ledger.ByBridge, "the tunnel failed", Connection{State: Failed, Via: via, Error: fault.From(cause)})
}

// Disconnect closes the tunnel, revokes the codes and the paired grants,
// cancels their actions, and ends unattended mode.
func (b *Bridge) Disconnect(by ledger.By) {
	b.reach.Lock()
	defer b.reach.Unlock()
	b.disconnect(by, "disconnected", Connection{State: Off})
}

func (b *Bridge) disconnect(by ledger.By, reason string, after Connection) {
	b.Actions.StopUnattended(by)
	b.Registry.RevokeAll(by, reason, access.Paired)
	l := b.link
	b.link = nil
	if l != nil {
		l.listener.Close()
		if l.tunnel != nil {
			l.tunnel.Close()
		}
		b.note(ledger.Disconnected, by, ledger.Details{Reason: reason})
		defer l.settle(cmp.Or(after.Error, errAbandoned))
	}
	b.update(func(c *Connection) { *c = after })
}
