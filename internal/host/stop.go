package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"arenabridge/internal/access"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

// ErrStopped is the answer to every client between Stop and Resume.
var ErrStopped = fault.Define(fault.Unavailable, "host.stopped",
	"The operator has stopped everything.", "Nothing is served until they press Resume, or run `arenabridge resume`.")

var errStopUnsaved = fault.Define(fault.Unavailable, "host.stop_unsaved",
	"Everything is stopped, but a restart would end that, because it can't be saved: {cause}.", "Check the state folder's permissions, then stop again.")

// Stop disconnects, ends every grant with its actions and processes, and
// refuses local clients until Resume, across restarts. It takes effect even if it can't be recorded.
func (h *Host) Stop(by ledger.By) error {
	h.setStopped(true)
	unsaved := os.WriteFile(h.stopMark(), nil, 0o600)
	h.Gateway.Interrupt()
	if b, err := h.Bridge(); err == nil {
		b.Stop(by, "stopped")
	}
	h.stopServers()
	err := h.Ledger.Record(ledger.Event{Type: ledger.Stopped, By: by})
	if unsaved != nil {
		return errStopUnsaved.Because(unsaved)
	}
	return err
}

// stopMark is a file that exists between Stop and Resume. It is empty, so that even a full disk has room for it.
func (h *Host) stopMark() string { return filepath.Join(h.StateDir, "stopped") }

// recallStop puts in force a Stop from before this start.
func (h *Host) recallStop() {
	_, err := os.Lstat(h.stopMark())
	h.stopped.Store(!errors.Is(err, fs.ErrNotExist))
}

// Resume lets local clients in again. It revives no grant.
func (h *Host) Resume(by ledger.By) error {
	if !h.Stopped() {
		return nil
	}
	if err := h.Ledger.Record(ledger.Event{Type: ledger.Resumed, By: by}); err != nil {
		return err
	}
	if err := os.Remove(h.stopMark()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return errStateDir.With("path", h.StateDir).Because(err)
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
