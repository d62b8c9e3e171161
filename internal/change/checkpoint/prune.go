package checkpoint

import (
	"context"
	"os"
	"time"

	"arenabridge/internal/change/store"
)

// Prune deletes the copies that neither the snapshot nor a changeset needs; needs
// gives the hashes of the latter. The snapshot goes too once no checkpoint has
// been taken for maxAge. While a command runs, all that waits for the next call.
// It doesn't touch the workspace, so a tracker with none can prune a closed folder.
func (t *Tracker) Prune(maxAge time.Duration, needs func() (map[string]bool, error)) error {
	return t.inTurn(t.life, func(context.Context) error {
		if len(t.runs) > 0 {
			return nil
		}
		needed, err := needs()
		if err != nil {
			return err
		}
		if info, err := os.Stat(t.log.path); err == nil && time.Since(info.ModTime()) > maxAge {
			t.snapshot = nil
			t.copied.Store(0)
			if err := t.log.discard(); err != nil {
				return err
			}
		}
		current := t.snapshot
		if current == nil { // and stays so, since a folder with no commands needs none in memory
			current, _ = t.log.read()
			defer func() { _ = t.config.Store.Close() }()
		}
		kept := make(map[store.Sum]bool, len(current))
		for _, r := range current {
			kept[r.Value.sum] = true
		}
		return t.config.Store.Collect(func(sum store.Sum) bool { return kept[sum] || needed[sum.String()] })
	})
}
