package bridge

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/change/history"
	"arenabridge/internal/host/storage"
	"arenabridge/internal/platform/ledger"
)

// Storage returns the parts of the state folder that workspaces have, and the
// folders that they are in. open gives the bridge that is serving, or nil.
func Storage(stateDir string, open func() *Bridge) (parts []storage.Part, dirs []string) {
	engine := filepath.Join(stateDir, cacheFolder, pdfFolder)
	compiled := storage.CachePart(engine, func(time.Time) storage.Users { return storage.Nobody })
	if b := open(); b != nil && b.documents.Active() { // the converter knows the folder only by its name
		compiled.Freeable, compiled.Prune, compiled.Free = 0, nil, nil
	}
	parts, dirs = append(parts, compiled), append(dirs, engine)

	folders, _ := os.ReadDir(filepath.Join(stateDir, privateFolders)) // there are none before a first workspace
	for _, folder := range folders {
		serving := func() *Bridge {
			if b := open(); b != nil && b.Info.ID == folder.Name() {
				return b
			}
			return nil
		}
		private := filepath.Join(stateDir, privateFolders, folder.Name())
		undo, cache := filepath.Join(private, undoFolder), filepath.Join(private, cacheFolder, cacheFolder)
		parts = append(parts, storage.CachePart(cache, func(t time.Time) storage.Users { return serving().cacheUsers(t) }))
		if _, err := os.Stat(undo); err == nil {
			parts = append(parts, undoPart(undo, serving))
		}
		dirs = append(dirs, undo, filepath.Dir(cache))
	}
	return parts, dirs
}

// cacheUsers says what has run since before t, and so may use the sandbox's cache as it was then. b is nil for a closed folder.
func (b *Bridge) cacheUsers(t time.Time) storage.Users {
	switch {
	case b == nil:
	case slices.ContainsFunc(b.Actions.Unfinished(), func(v action.View) bool {
		return v.Kind == action.KindCommand && v.Status == action.Running && v.Created <= ledger.Timestamp(t)
	}):
		return storage.Commands
	case b.Navigator.RunsSince(t):
		return storage.OnlyServers
	}
	return storage.Nobody
}

// undoPart is one workspace's undo folder. What the last day's changes need of it is outside the budget.
func undoPart(dir string, serving func() *Bridge) storage.Part {
	copiesDir := filepath.Join(dir, copiesFolder)
	records, recent := storage.Measure(dir, copiesDir)
	copies, recentCopies := storage.Measure(copiesDir)
	part := storage.Part{Kind: storage.Undo, Bytes: records + copies, Counted: records - recent}
	if recentCopies == 0 {
		part.Counted += copies
	} else if b := serving(); b != nil { // today's checkpoint may need any copy that no older change accounts for
		part.Counted = min(max(part.Counted, b.History.Prunable()), part.Counted+copies-recentCopies)
	}
	part.Freeable = part.Counted
	prune := func(maxAge, checkpointAge time.Duration, maxBytes int64) error {
		if b := serving(); b != nil {
			return errors.Join(b.History.Prune(maxAge, maxBytes), pruneCommands(dir, b, maxAge, checkpointAge))
		}
		return errors.Join(history.PruneClosed(dir, maxAge, maxBytes), pruneCommands(dir, nil, maxAge, checkpointAge))
	}
	part.Prune = func(maxAge time.Duration, maxBytes int64) error {
		if part.Counted > maxBytes && records-recent <= maxBytes {
			return prune(maxAge, storage.Spared, maxBytes) // the checkpoint can be taken again
		}
		return prune(maxAge, maxAge, maxBytes)
	}
	part.Free = func() error { return prune(storage.Spared, storage.Spared, 0) }
	return part
}
