// Package host is all that lives as long as the process: the state folder's
// lock, the ledger, the settings, the three local listeners, and whichever
// bridge is open. It is goroutines in its caller's process, and Close ends it all.
package host

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"

	"arenabridge/internal/access"
	"arenabridge/internal/agent/gateway"
	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/extension/federation"
	"arenabridge/internal/extension/skills"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/platform/secrets"
	"arenabridge/internal/platform/settings"
	"arenabridge/internal/workspace/mask"
)

// Options say how to start a host.
type Options struct {
	Version  string
	StateDir string // "" is the default
	// Window says that the operator has a window, which is then the only door that can widen reach.
	Window bool
	// A nil port is the default one, or any free one if that is taken.
	APIPort, MCPPort, AdminPort *int
	RemotePort                  int
	// LocalTier and LocalCommands, if set, outrank the settings.
	LocalTier, LocalCommands string
	Edge                     tunnel.Edge
	// Admin returns what the admin listener serves.
	Admin func(*Host) http.Handler
}

// A Host is a running ArenaBridge.
type Host struct {
	Options
	Changes  *notify.Hub
	Ledger   *ledger.Ledger
	Settings *settings.Store
	Secrets  secrets.Store
	Proxy    *ProxySetting
	Skills   *skills.Library
	Servers  *federation.Pool
	Gateway  *gateway.Gateway
	URLs     URLs
	// Known holds the secrets that lie outside any workspace, for the mask.
	Known mask.Known

	APIToken, AdminToken *access.Credential
	Console              access.Console

	lock      *flock.Flock
	maskKey   mask.Key
	memory    *memory.Budget
	listeners listeners
	ctx       context.Context
	cancel    context.CancelFunc
	chores    sync.WaitGroup

	switching sync.Mutex // one change of workspace at a time
	closed    bool

	stopped atomic.Bool
	pruning sync.Mutex // one pruning at a time

	mu      sync.Mutex
	bridge  *bridge.Bridge
	notices map[string]*fault.Error // by subject
}

// Start takes the state folder and starts the local listeners. No workspace is open yet.
func Start(options Options) (*Host, error) {
	h := &Host{Options: options, Changes: &notify.Hub{}, memory: memory.NewBudget(), notices: map[string]*fault.Error{}}
	h.ctx, h.cancel = context.WithCancel(context.Background())
	if err := h.start(); err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

func (h *Host) start() (err error) {
	if h.StateDir, err = StateDir(h.StateDir); err != nil {
		return err
	}
	if h.lock, err = lockState(h.StateDir); err != nil {
		return err
	}
	if h.Ledger, err = ledger.Open(filepath.Join(h.StateDir, ledger.FileName), h.Changes); err != nil {
		return err
	}
	if err := h.Ledger.EndAbandonedRuns(); err != nil {
		return err
	}
	h.recallStop()
	h.Secrets = secrets.New(h.StateDir)
	if err := h.startMask(); err != nil {
		return err
	}
	h.Settings = NewSettings(h.StateDir)
	h.Proxy = NewProxySetting(h.Settings, h.Secrets)
	h.Skills, h.Servers = h.newSkills(), h.newServers()
	h.notice(aboutSettings, h.Settings.Load())
	h.learnSettings(h.Settings.Get())
	if err := h.checkLocalFlags(); err != nil {
		return err
	}
	if h.APIToken, err = access.OpenCredential(access.TokenAPI, tokenPath(h.StateDir, access.TokenAPI)); err != nil {
		return err
	}
	if h.AdminToken, err = access.OpenCredential(access.TokenAdmin, tokenPath(h.StateDir, access.TokenAdmin)); err != nil {
		return err
	}
	h.Gateway = h.newGateway()
	h.memory.Count(h.Gateway)
	if err := h.recoverWorkspaces(); err != nil {
		return err
	}
	if err := h.listen(); err != nil {
		return err
	}
	h.chores.Go(h.pruneHourly)
	h.chores.Go(h.pruneAfterChanges)
	return nil
}

// Close ends every listener, tunnel and command, and returns when they are
// gone. It may be called more than once.
func (h *Host) Close() {
	h.switching.Lock()
	defer h.switching.Unlock()
	if h.closed {
		return
	}
	h.closed = true
	h.cancel()
	h.chores.Wait()
	h.replaceBridge(nil, ledger.ByBridge)
	h.listeners.close()
	if h.Gateway != nil {
		h.Gateway.Close()
	}
	if h.Ledger != nil {
		if err := h.Ledger.Close(); err != nil {
			slog.Error("closing the ledger", "error", err)
		}
	}
	if h.lock != nil {
		releaseState(h.StateDir, h.lock)
	}
}

// Context returns a context that ends when the host closes.
func (h *Host) Context() context.Context { return h.ctx }

// ConsoleURL returns a new link that signs one browser in to the console.
func (h *Host) ConsoleURL() string { return h.URLs.Admin + "/#ticket=" + h.Console.NewTicket() }

// LocalScope returns the reach of clients on the mcp listener.
func (h *Host) LocalScope() (access.Scope, error) {
	current := h.Settings.Get()
	scope, err := access.ParseScope(string(access.TierExec), cmp.Or(h.LocalCommands, current.LocalCommands))
	if err != nil {
		return access.Scope{}, err
	}
	scope, err = scope.Narrow(cmp.Or(h.LocalTier, current.LocalTier))
	return bridge.WithServers(h.Servers, scope, scope.Tier), err
}

func (h *Host) checkLocalFlags() error {
	if h.LocalTier == "" && h.LocalCommands == "" {
		return nil
	}
	if _, err := access.ParseScope(cmp.Or(h.LocalTier, h.Settings.Get().LocalTier), h.LocalCommands); err != nil {
		return err
	}
	scope, err := h.LocalScope()
	if err != nil {
		return err
	}
	return bridge.CheckScope(scope)
}
