package host

import (
	"log/slog"
	"os"
	"slices"

	"arenabridge/internal/action"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

var (
	errNoWorkspace = fault.Define(fault.Conflict, "host.no_workspace", "No folder is open.", "Pick one first.")
	errClosing     = fault.Define(fault.Unavailable, "host.closing", "ArenaBridge is closing.", "Start it again.")
	errUnrecovered = fault.Define(fault.Unavailable, "host.unrecovered",
		"Work in {path} was interrupted by a crash, and the folder can't be checked now. {cause}", "It will be checked when that folder is next opened.")
)

// Bridge returns the bridge of the open workspace.
func (h *Host) Bridge() (*bridge.Bridge, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.bridge == nil {
		return nil, errNoWorkspace
	}
	return h.bridge, nil
}

// OpenWorkspace serves a folder in place of the open one. The old one is
// closed, and the choice saved, only once the new one is ready.
func (h *Host) OpenWorkspace(dir string, by ledger.By) error {
	h.switching.Lock()
	defer h.switching.Unlock()
	if h.closed {
		return errClosing
	}
	if h.IsOpen(dir) {
		return nil
	}
	// The defaults would lack the operator's protected names.
	if err := h.SettingsError(); err != nil {
		return err
	}
	// A folder that has taken the open one's place shares its history, which only one bridge can hold.
	if open, err := h.Bridge(); err == nil && SameFolder(open.Info.Path, dir) {
		h.replaceBridge(nil, by)
	}
	next, err := bridge.Open(h.bridgeConfig(), dir)
	if err != nil {
		return err
	}
	if err := h.Ledger.Remember(next.Info, by); err != nil {
		next.Close(by)
		return err
	}
	h.replaceBridge(next, by)
	h.notice(aboutWorkspace, nil)
	h.chores.Go(h.prune)
	// A Stop or a change of settings while it was opening reached only the bridge before it.
	if h.Stopped() {
		next.Stop(by, "stopped")
	}
	return next.ApplySettings()
}

// IsOpen reports whether dir leads to the folder that is being served, and not to another that has taken its place on disk.
func (h *Host) IsOpen(dir string) bool {
	open, err := h.Bridge()
	return err == nil && SameFolder(open.Info.Path, dir) && !open.Workspace.Replaced()
}

// OpenInitial opens the given folder, or with "", the last one. A failure
// becomes a notice, because a window must open all the same.
func (h *Host) OpenInitial(dir string) {
	by := ledger.By{Actor: ledger.Operator, Door: ledger.DoorWindow}
	if dir == "" {
		recent, err := h.Ledger.Recent(1)
		if err != nil || len(recent) == 0 {
			h.notice(aboutWorkspace, err)
			return
		}
		dir, by = recent[0].Path, ledger.ByBridge
	}
	if h.SettingsError() == nil { // that has its own notice
		h.notice(aboutWorkspace, h.OpenWorkspace(dir, by))
	}
}

// SameFolder reports whether two paths lead to one existing folder.
func SameFolder(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func (h *Host) bridgeConfig() bridge.Config {
	return bridge.Config{
		Version: h.Version, StateDir: h.StateDir, Ledger: h.Ledger, Changes: h.Changes,
		Settings: h.Settings, Secrets: h.Secrets, Edge: h.Edge, Proxy: h.Proxy.Choice, RemotePort: h.RemotePort, Admit: h.admit,
		Skills: h.Skills, Servers: h.Servers, Gateway: h.Gateway, Known: &h.Known, MaskKey: h.maskKey, Memory: h.memory,
	}
}

func (h *Host) replaceBridge(next *bridge.Bridge, by ledger.By) {
	h.mu.Lock()
	old := h.bridge
	h.bridge = next
	h.mu.Unlock()
	if old != nil {
		old.Close(by)
		event := ledger.Event{Type: ledger.WorkspaceClosed, By: by, WorkspaceID: old.Info.ID, Name: old.Info.Path}
		if err := h.Ledger.Record(event); err != nil {
			slog.Error("recording a closed workspace", "error", err)
		}
	}
	if next != nil {
		h.Ledger.SetMask(next.Mask)
	}
	h.stopServers()
	for _, topic := range []notify.Topic{notify.Status, notify.Actions, notify.Grants, notify.Files} {
		h.Changes.Publish(topic)
	}
}

// recoverWorkspaces opens each workspace that a crash caught mid-write, which
// mends it, so that none waits half-patched until the operator picks it again.
func (h *Host) recoverWorkspaces() error {
	dirs, err := action.Interrupted(h.Ledger)
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(append(dirs, bridge.Interrupted(h.StateDir)...)))) {
		if b, err := bridge.Open(h.bridgeConfig(), dir); err != nil {
			h.notice("recovery "+dir, errUnrecovered.With("path", dir).Because(err))
		} else {
			b.Close(ledger.ByBridge)
		}
	}
	return err
}
