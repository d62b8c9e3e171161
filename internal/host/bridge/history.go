package bridge

import (
	"os"
	"path/filepath"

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
