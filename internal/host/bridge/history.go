package bridge

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"arenabridge/internal/change/history"
	"arenabridge/internal/change/journal"
)

// openHistory finds the folder's journal, also if the ledger has lost track of it, and opens it.
func (b *Bridge) openHistory(dir string) (err error) {
	if err := journal.Claim(dir, b.Workspace, undoFolders(b.config.StateDir)); err != nil {
		return err
	}
	copies := newCopies(dir)
	b.History, err = history.Open(history.Config{
		Dir: dir, Workspace: b.Workspace, Actions: b.Actions, Store: copies,
		Budget: func() int64 {
			_, maxBytes := b.config.Settings.Get().Retention.Limits()
			return maxBytes
		},
	})
	if err == nil {
		b.watchCommands(dir, copies)
	}
	return err
}

func undoFolders(stateDir string) (dirs []string) {
	folders, _ := os.ReadDir(filepath.Join(stateDir, privateFolders)) // there are none before a first workspace
	for _, folder := range folders {
		dir := filepath.Join(stateDir, privateFolders, folder.Name(), undoFolder)
		if _, err := os.Stat(dir); err == nil {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// Interrupted returns the paths of the workspaces whose journals hold a write that a crash cut short.
func Interrupted(stateDir string) (paths []string) {
	for _, dir := range undoFolders(stateDir) {
		if path := journal.Interrupted(dir); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// PruneUndo holds each workspace's undo data to an age and a size. open is the bridge that is serving, or nil.
func PruneUndo(stateDir string, open *Bridge, maxAge time.Duration, maxBytes int64) error {
	var errs []error
	for _, dir := range undoFolders(stateDir) {
		if open != nil && filepath.Base(filepath.Dir(dir)) == open.Info.ID {
			errs = append(errs, open.History.Prune(maxAge, maxBytes), pruneCommands(dir, open, maxAge))
		} else {
			errs = append(errs, history.PruneClosed(dir, maxAge, maxBytes), pruneCommands(dir, nil, maxAge))
		}
	}
	return errors.Join(errs...)
}
