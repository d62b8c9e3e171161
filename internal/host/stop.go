package host

import (
	"arenabridge/internal/access"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

// ErrStopped is the answer to every client between Stop and Resume.
var ErrStopped = fault.Define(fault.Unavailable, "host.stopped",
	"The operator has stopped everything.", "Nothing is served until they press Resume, or run `arenabridge resume`.")

// Stop disconnects, ends every grant with its actions and processes, and
// refuses local clients until Resume. It takes effect even if it can't be recorded.
func (h *Host) Stop(by ledger.By) error {
	h.setStopped(true)
	h.Gateway.Interrupt()
	if b, err := h.Bridge(); err == nil {
		b.Stop(by, "stopped")
	}
	h.stopServers()
	return h.Ledger.Record(ledger.Event{Type: ledger.Stopped, By: by})
}

// Resume lets local clients in again. It revives no grant.
func (h *Host) Resume(by ledger.By) error {
	if !h.Stopped() {
		return nil
	}
	if err := h.Ledger.Record(ledger.Event{Type: ledger.Resumed, By: by}); err != nil {
		return err
	}
	h.setStopped(false)
	return nil
}

// Stopped reports whether Stop is in force.
func (h *Host) Stopped() bool { return h.stopped.Load() }

func (h *Host) setStopped(stopped bool) {
	h.stopped.Store(stopped)
	h.Changes.Publish(notify.Status)
}

func (h *Host) admit() error {
	if h.Stopped() {
		return ErrStopped
	}
	return nil
}

// LocalGrant returns the standing grant of a bridge's local clients.
func (h *Host) LocalGrant(b *bridge.Bridge) (*access.Grant, error) {
	scope, err := h.LocalScope()
	if err != nil {
		return nil, err
	}
	return b.LocalGrant(scope)
}
