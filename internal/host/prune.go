package host

import (
	"errors"
	"log/slog"
	"time"

	"arenabridge/internal/host/bridge"
)

func (h *Host) pruneHourly() {
	for ticks := time.Tick(time.Hour); ; {
		select {
		case <-ticks:
			h.prune()
		case <-h.ctx.Done():
			return
		}
	}
}

// prune holds stored diffs, output and undo data to the retention settings.
func (h *Host) prune() {
	if h.SettingsError() != nil {
		return // the defaults may keep less than the operator asked for
	}
	maxAge, maxBytes := h.Settings.Get().Retention.Limits()
	open, _ := h.Bridge() // nil if none is
	if err := errors.Join(h.Ledger.PruneBlobs(maxAge, maxBytes), bridge.PruneUndo(h.StateDir, open, maxAge, maxBytes)); err != nil {
		slog.Error("pruning", "error", err)
	}
}
