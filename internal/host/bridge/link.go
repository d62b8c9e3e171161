package bridge

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"arenabridge/internal/access"
	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/secrets"
	"arenabridge/internal/platform/settings"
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
		"A quick tunnel's address is chosen by Cloudflare.", "Leave the address out, or use a named tunnel or your own.")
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
	tunnel   *tunnel.Tunnel  // nil for an external one
	settings settings.Tunnel // as they were when it was opened
	mark     string          // tells this link's answers from any other's
	ctx      context.Context // ends with the link
	cancel   context.CancelFunc

	continued []*access.Grant // the agents that it let back in
	known     string          // the address at which its agents expect it; only onStatus touches it
	wasOnline atomic.Bool
	reached   atomic.Bool // by an agent, at its present address

	once    sync.Once
	outcome chan error // of the first attempt to come online
}

func (l *link) settle(err error) { l.once.Do(func() { l.outcome <- err }) }

// Connect opens the remote listener and its tunnel. It returns when they are
// online, have failed, or are disconnected; [Bridge.Connection] tells the progress.
// Once it is online, the agents that could have continued no longer can.
func (b *Bridge) Connect(route Route, by ledger.By) error {
	_, err := b.connect(route, false, by)
	return err
}

func (b *Bridge) connect(route Route, readmit bool, by ledger.By) (*link, error) {
	var token string
	var err error
	switch route.Via {
	case ViaQuick:
		if route.PublicURL != "" {
			return nil, errQuickAddress
		}
	case ViaNamed:
		if token, err = b.tunnelToken(); err != nil {
			return nil, err
		}
	case ViaExternal:
	default:
		return nil, errVia.With("via", route.Via)
	}
	l, err := b.openLink(route, token, readmit, by)
	if err != nil {
		return nil, err
	}
	return l, <-l.outcome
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

func (b *Bridge) openLink(route Route, token string, readmit bool, by ledger.By) (*link, error) {
	b.reach.Lock()
	defer b.reach.Unlock()
	if err := b.admit(); err != nil {
		return nil, err
	}
	if b.link != nil {
		return nil, errConnected.With("state", b.Connection().State)
	}
	var last Address
	if readmit {
		if last = b.LastAddress(); len(b.Registry.Absentees()) == 0 {
			return nil, errNobodyAbsent
		}
	}
	listener, err := b.listen(last)
	if err != nil {
		return nil, err
	}
	err = b.config.Ledger.Record(ledger.Event{Type: ledger.Connected, By: by, WorkspaceID: b.Info.ID, Via: string(route.Via)})
	if err != nil {
		listener.Close()
		return nil, err
	}
	l := &link{listener: listener, settings: b.config.Settings.Get().Tunnel, mark: rand.Text(), known: last.PublicURL, outcome: make(chan error, 1)}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	b.link = l
	b.update(func(c *Connection) { *c = Connection{State: Starting, Via: route.Via, ListenURL: listener.URL()} })
	if readmit {
		l.continued, err = b.Registry.Readmit(by)
	}
	if err == nil {
		listener.Serve(b.routes(l))
		err = b.startTunnel(l, route, token)
	}
	if err != nil {
		b.fail(route.Via, "", err)
	}
	return l, err
}

// listen prefers the port of the last time, at which the operator's own tunnel is still aimed.
func (b *Bridge) listen(last Address) (*httpguard.Listener, error) {
	if was, err := netip.ParseAddrPort(strings.TrimPrefix(last.ListenURL, "http://")); err == nil && b.config.RemotePort == 0 {
		if listener, err := httpguard.Listen("remote", int(was.Port())); err == nil {
			return listener, nil
		}
	}
	return httpguard.Listen("remote", b.config.RemotePort)
}

func (b *Bridge) startTunnel(l *link, route Route, token string) (err error) {
	if route.Via == ViaExternal {
		b.onStatus(l, tunnel.Status{State: tunnel.Online, URL: cmp.Or(route.PublicURL, l.listener.URL())})
		return nil
	}
	l.tunnel, err = tunnel.Start(tunnel.Config{
		Origin: l.listener.URL(), Token: token, PublicURL: route.PublicURL, Edge: b.config.Edge,
		Proxy: b.config.Proxy, LogFile: filepath.Join(b.config.StateDir, tunnel.LogName),
		OnStatus: func(status tunnel.Status) { b.onStatus(l, status) },
	})
	return err
}

// onStatus must not take the reach lock: closing a tunnel waits for it while holding that.
func (b *Bridge) onStatus(l *link, status tunnel.Status) {
	before := b.Connection()
	if status.State == tunnel.Failed {
		go func() {
			b.reach.Lock()
			defer b.reach.Unlock()
			if b.link == l {
				b.fail(before.Via, status.Step, status.Err)
			}
		}()
		return
	}
	if status.State == tunnel.Online && status.URL != before.PublicURL {
		b.takeAddress(l, Address{Via: before.Via, PublicURL: status.URL, ListenURL: before.ListenURL, Settings: l.settings})
	}
	b.update(func(c *Connection) {
		c.State, c.Step, c.Error, c.ReadyAt = State(status.State), status.Step, status.Err, ""
		if !status.ReadyAt.IsZero() {
			c.ReadyAt = ledger.Timestamp(status.ReadyAt)
		}
	})
	if status.State == tunnel.Online {
		l.settle(nil)
	}
}

// takeAddress starts to answer at a public address.
func (b *Bridge) takeAddress(l *link, address Address) {
	l.listener.AllowOrigin(address.PublicURL)
	b.note(ledger.AddressChanged, ledger.ByBridge, ledger.Details{Via: string(address.Via), URL: address.PublicURL})
	if !l.wasOnline.Swap(true) {
		b.Registry.Dismiss(ledger.ByBridge, "the operator connected without it")
		b.Registry.NoteOnline()
	}
	b.saveAddress(address)
	l.reached.Store(false)
	b.update(func(c *Connection) { c.PublicURL, c.Warning = address.PublicURL, nil })
	if l.known != "" && l.known != address.PublicURL {
		b.noteMove()
	}
	l.known = address.PublicURL
	if address.Via != ViaExternal {
		go b.checkAddress(l, address.PublicURL)
	}
}

// fail is nobody's decision, so the agents may continue.
func (b *Bridge) fail(via Via, step tunnel.Step, cause error) {
	const reason = "the tunnel failed"
	b.Registry.Pause(ledger.ByBridge, reason)
	b.closeLink(ledger.ByBridge, reason, Connection{State: Failed, Via: via, Step: step, Error: fault.From(cause)})
}

// Disconnect closes the tunnel, revokes the codes and the paired grants for good,
// cancels their actions, and ends unattended mode. Calling off a connection
// that was never online revokes nobody who could have continued.
func (b *Bridge) Disconnect(by ledger.By) {
	b.reach.Lock()
	defer b.reach.Unlock()
	const reason = "disconnected"
	if b.link != nil && !b.link.wasOnline.Load() {
		b.Registry.Pause(by, reason)
	} else {
		b.Registry.RevokeAll(by, reason, access.Paired)
	}
	b.closeLink(by, reason, Connection{State: Off})
}

// closeLink follows the end of the paired grants.
func (b *Bridge) closeLink(by ledger.By, reason string, after Connection) {
	b.Actions.StopUnattended(by)
	l := b.link
	b.link = nil
	if l != nil {
		l.cancel()
		l.listener.Close()
		if l.tunnel != nil {
			l.tunnel.Close()
		}
		b.note(ledger.Disconnected, by, ledger.Details{Reason: reason})
		defer l.settle(cmp.Or(after.Error, errAbandoned))
	}
	b.update(func(c *Connection) { *c, b.leftBehind = after, nil })
}
