package host

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"arenabridge/internal/host/bridge"
	"arenabridge/internal/host/storage"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

const (
	// After a change the state folder is measured again, but for no more than one part in measureEvery of the time.
	measureEvery       = 50
	minPause, maxPause = 250 * time.Millisecond, time.Minute
)

// Storage measures the state folder.
func (h *Host) Storage() ([]storage.Part, error) {
	parts, dirs := bridge.Storage(h.StateDir, func() *bridge.Bridge {
		open, _ := h.Bridge() // nil if none is
		return open
	})
	blobs, droppable, err := h.Ledger.BlobBytes()
	rest, _ := storage.Measure(h.StateDir, dirs...)
	file := h.ledgerBytes()
	other := max(rest-file, 0)
	return append(parts,
		storage.Part{Kind: storage.Diffs, Bytes: blobs, Counted: blobs, Freeable: droppable, Prune: h.Ledger.PruneBlobs, Free: h.Ledger.DropBlobs},
		storage.Part{Kind: storage.Events, Bytes: max(file-blobs, 0)},
		storage.Part{Kind: storage.Other, Bytes: other, Counted: other},
	), err
}

func (h *Host) ledgerBytes() (bytes int64) {
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if info, err := os.Stat(filepath.Join(h.StateDir, ledger.FileName+suffix)); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}

// FreeStorage deletes all of one kind that may go.
func (h *Host) FreeStorage(kind storage.Kind, by ledger.By) error {
	if err := h.Ledger.Record(ledger.Event{Type: ledger.StorageFreed, By: by, Name: string(kind)}); err != nil {
		// On a full disk, this is how room is made.
		slog.Error("recording that storage is freed", "error", err)
	}
	h.pruning.Lock()
	defer h.pruning.Unlock()
	defer h.Changes.Publish(notify.Actions)
	parts, err := h.Storage()
	for _, part := range parts {
		if part.Kind == kind && part.Free != nil {
			err = errors.Join(err, part.Free())
		}
	}
	return err
}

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

// pruneAfterChanges keeps the state folder within its budget between the hourly prunings.
func (h *Host) pruneAfterChanges() {
	for topics := range h.Changes.Watch(h.ctx) {
		if slices.Contains(topics, notify.Actions) || slices.Contains(topics, notify.Settings) {
			h.pause(measureEvery * h.holdToBudget(false))
		}
	}
}

// pause waits, but no longer than it takes the ledger to grow by a tenth of the budget.
func (h *Host) pause(length time.Duration) {
	_, budget := h.Settings.Get().Retention.Limits()
	ctx, cancel := context.WithTimeout(h.ctx, min(max(length, minPause), maxPause))
	defer cancel()
	for limit := h.ledgerBytes() + budget/10; h.ledgerBytes() < limit; {
		select {
		case <-time.After(minPause):
		case <-ctx.Done():
			return
		}
	}
}

// prune holds the state folder to the retention settings.
func (h *Host) prune() { h.holdToBudget(true) }

// holdToBudget prunes the parts that are over their share, or all of them, and returns how long it took to measure them.
func (h *Host) holdToBudget(all bool) time.Duration {
	h.pruning.Lock()
	defer h.pruning.Unlock()
	if h.SettingsError() != nil {
		return 0 // the defaults may keep less than the operator asked for
	}
	began := time.Now()
	maxAge, budget := h.Settings.Get().Retention.Limits()
	parts, err := h.Storage()
	measuring := time.Since(began)
	share := storage.Share(parts, budget)
	for _, part := range parts {
		switch {
		case part.Prune == nil, h.ctx.Err() != nil:
		case part.Counted > share:
			err = errors.Join(err, part.Prune(maxAge, share-share/10)) // so that the next change needs none
		case all:
			err = errors.Join(err, part.Prune(maxAge, budget))
		}
	}
	if err != nil {
		slog.Error("pruning", "error", err)
	}
	return measuring
}
