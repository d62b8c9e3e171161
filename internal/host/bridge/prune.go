package bridge

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"arenabridge/internal/change/edit"
)

// PruneUndo holds each workspace's undo data to an age and a size. open is the bridge that is serving, or nil.
func PruneUndo(stateDir string, open *Bridge, maxAge time.Duration, maxBytes int64) error {
	folders, _ := os.ReadDir(filepath.Join(stateDir, privateFolders)) // there are none before a first workspace
	var errs []error
	for _, folder := range folders {
		if open != nil && folder.Name() == open.Info.ID {
			errs = append(errs, open.Edits.Prune(maxAge, maxBytes))
		} else if folder.IsDir() {
			errs = append(errs, edit.PruneClosed(filepath.Join(stateDir, privateFolders, folder.Name(), undoFolder), maxAge, maxBytes))
		}
	}
	return errors.Join(errs...)
}
