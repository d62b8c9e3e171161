package journal

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// A transfer takes files from one side of a record to the other.
type transfer struct {
	files  Files
	record *record
	to     side
}

// syncsAtOnce lets a file system make many files durable with one flush.
const syncsAtOnce = 16

// run transfers entries. It returns those that it may have changed.
func (t transfer) run(entries []*entry) (touched []*entry, err error) {
	staged, err := t.stage(entries)
	if err != nil {
		return nil, err
	}
	// Removals come first, as they may free a name for what follows.
	for _, e := range entries {
		if e.on(t.to) != nil {
			continue
		}
		if err := t.recheck(e); err != nil {
			return touched, err
		}
		touched = append(touched, e)
		if err := t.files.Remove(e.Path); err != nil {
			return touched, writeError(e.Path, err)
		}
	}
	if err := t.removeFolders(); err != nil {
		return touched, err
	}
	for i, e := range entries {
		if e.on(t.to) == nil {
			continue
		}
		if err := t.recheck(e); err != nil {
			return touched, err
		}
		touched = append(touched, e)
		if err := t.place(e, staged[i]); err != nil {
			return touched, err
		}
	}
	return touched, t.sync(entries)
}

// stage writes each new content to a temporary file, in the innermost folder on
// its way that exists, and returns their names.
func (t transfer) stage(entries []*entry) ([]string, error) {
	staged := make([]string, len(entries))
	var group errgroup.Group
	group.SetLimit(syncsAtOnce)
	for i, e := range entries {
		if e.on(t.to) == nil {
			continue
		}
		group.Go(func() error {
			seen, err := look(t.files, e.Path)
			if err != nil {
				return err
			}
			existing, _, err := foldersAbove(t.files, e.Path)
			if err != nil {
				return err
			}
			staged[i] = t.record.stagedName(existing[len(existing)-1], e)
			return writeError(e.Path, t.files.CreateSynced(staged[i], e.on(t.to).data, t.traits(e, seen)))
		})
	}
	return staged, group.Wait()
}

// recheck looks at a file a last time, just before it is replaced.
func (t transfer) recheck(e *entry) error {
	seen, err := look(t.files, e.Path)
	switch {
	case err != nil:
		return err
	case seen.occupied:
		return errOccupied.With("path", e.Path)
	case seen.holds(e.on(t.to.other())):
		return nil
	case t.to == after:
		return errStale.With("files", e.Path)
	}
	return errChanged.With("files", e.Path)
}

func (t transfer) place(e *entry, staged string) error {
	if path.Dir(staged) != path.Dir(e.Path) {
		_, missing, err := foldersAbove(t.files, e.Path)
		if err != nil {
			return err
		}
		for _, folder := range missing {
			if err := t.files.Mkdir(folder); err != nil {
				return writeError(folder, err)
			}
		}
	}
	return writeError(e.Path, t.files.Rename(staged, e.Path))
}

// removeFolders removes the folders that the side has no use for: those that
// the patch made, or those that it empties to put a file in their place. One
// that holds anything else stays.
func (t transfer) removeFolders() error {
	folders := slices.Clone(t.record.Folders)
	if t.to == after {
		folders = t.record.displacedFolders()
	}
	for _, folder := range slices.Backward(folders) {
		existing, _, err := foldersAbove(t.files, folder+"/")
		if err != nil {
			return err
		}
		if existing[len(existing)-1] != folder {
			continue
		}
		// "Not empty" counts as fs.ErrExist on every system.
		if err := t.files.Remove(folder); err != nil && !errors.Is(err, fs.ErrExist) {
			return writeError(folder, err)
		}
	}
	return nil
}

// displacedFolders returns the folders that give way to files, outermost first.
func (r *record) displacedFolders() []string {
	folders := map[string]bool{}
	for _, file := range r.Files {
		for _, inside := range r.Files {
			if file.After != nil && strings.HasPrefix(inside.Path, file.Path+"/") {
				for folder := path.Dir(inside.Path); len(folder) >= len(file.Path) && folder != "."; folder = path.Dir(folder) {
					folders[folder] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(folders))
}

// folders returns each existing folder above entries, with the entries below it.
func (t transfer) folders(entries []*entry) (map[string][]*entry, error) {
	folders, above := map[string][]*entry{}, map[string][]string{}
	for _, e := range entries {
		parent := path.Dir(e.Path)
		if above[parent] == nil {
			var err error
			if above[parent], _, err = foldersAbove(t.files, e.Path); err != nil {
				return nil, err
			}
		}
		for _, folder := range above[parent] {
			folders[folder] = append(folders[folder], e)
		}
	}
	return folders, nil
}

// sync makes the changes to entries durable.
func (t transfer) sync(entries []*entry) error {
	folders, err := t.folders(entries)
	if err != nil {
		return err
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		if err := t.files.SyncDir(folder); err != nil {
			return writeError(folder, err)
		}
	}
	return nil
}

func writeError(name string, err error) error {
	if err == nil {
		return nil
	}
	return errWrite.With("path", name).Because(reason(err))
}
