package journal

import (
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

// special is the kind of a pipe, a socket or a device, which no changeset holds.
const special change.Kind = "special"

// onDisk is the store of a file as it is now.
type onDisk struct {
	files Files
	path  string
}

func (d onDisk) Open(string) (io.ReadCloser, error) { return d.files.Content(d.path) }

func look(files Files, name string) (change.Version, error) {
	seen, err := files.Inspect(name)
	switch {
	case err != nil:
		return change.Version{}, errRead.With("path", workspace.Spell(name)).Because(reason(err))
	case !seen.Exists:
		return change.Version{}, nil
	case seen.Kind == fs.ModeDir:
		return change.FolderWith(seen.Mode), nil
	case seen.Kind == fs.ModeSymlink:
		return change.LinkTo(seen.Target), nil
	case seen.Kind != 0:
		return change.Version{Kind: special}, nil
	}
	return change.Stored(onDisk{files, name}, seen.SHA256, seen.Size, seen.Mode), nil
}

// isLeaf reports whether v is a file or a link: something with content to lose.
// Folders are made and removed as far as they can be, and are never in conflict.
func isLeaf(v change.Version) bool { return v.Exists() && v.Kind != change.Folder }

func holds(now, v change.Version) bool { return now.SameContent(v) || !isLeaf(now) && !isLeaf(v) }

// modeFor returns the mode to give f's file. A mode that f does not change
// stays as it is now, even if a person has changed it.
func modeFor(f change.File, now change.Version) fs.FileMode {
	if now.Kind == f.After.Kind && f.Before.Kind == f.After.Kind && f.Before.Mode == f.After.Mode {
		return now.Mode
	}
	return f.After.Mode
}

// A survey sorts a transfer's files, by index, by where they stand.
type survey struct {
	pending  []int    // still as they were before
	folders  []int    // neither a file nor a link on either side
	arrived  []string // as they are to be, and not as they were
	changed  []string // neither
	readOnly []string
}

// toDo returns the files that a transfer has yet to take across.
func (s survey) toDo() []int {
	return slices.Sorted(slices.Values(slices.Concat(s.pending, s.folders)))
}

func (t transfer) survey(indexes []int) (survey, error) {
	var found survey
	for _, i := range indexes {
		f := t.set[i]
		if !isLeaf(f.Before) && !isLeaf(f.After) {
			found.folders = append(found.folders, i)
			continue
		}
		now, err := look(t.files, f.Path)
		switch left, there := !holds(now, f.Before), holds(now, f.After); {
		case err != nil:
			return survey{}, err
		case left && there:
			found.arrived = append(found.arrived, f.Path)
		case left:
			found.changed = append(found.changed, f.Path)
			continue
		case !there || modeFor(f, now) != now.Mode:
			found.pending = append(found.pending, i)
			if now.Kind == change.Regular && now.Mode&0o200 == 0 {
				found.readOnly = append(found.readOnly, f.Path)
			}
			continue
		}
		if f.After.Kind == change.Folder { // its folder may be yet to make
			found.folders = append(found.folders, i)
		}
	}
	return found, nil
}

// check returns the files to transfer, or refuses if any is no longer as it was.
func (t transfer) check() ([]int, error) {
	found, err := t.survey(t.all())
	switch stale := slices.Sorted(slices.Values(append(found.changed, found.arrived...))); {
	case err != nil:
		return nil, err
	case len(stale) > 0:
		return nil, ErrStale.With("files", List(stale))
	case !t.patch:
		return found.toDo(), nil
	case len(found.readOnly) > 0:
		return nil, ErrReadOnly.With("path", found.readOnly[0])
	}
	for _, name := range t.set.Paths() { // the operator may have protected one since it was planned
		if _, err := t.files.Load(name); fault.CodeOf(err) == fault.Forbidden {
			return nil, err
		}
	}
	return found.toDo(), nil
}

// complete returns a set with all that undoing it will need: the folders that
// it makes or displaces, and the owners of the files that it deletes.
func complete(set change.Set, files Files) (change.Set, error) {
	whole := withFolders(set)
	for _, f := range set {
		if f.Before.Kind == change.Regular && f.After.Kind != change.Regular {
			with := whole[f.Path]
			with.Before.Owner = files.Ownership(f.Path)
			whole[f.Path] = with
		}
	}
	looked := map[string]bool{".": true}
	for _, f := range set {
		for folder := path.Dir(f.Path); f.After.Exists() && !looked[folder]; folder = path.Dir(folder) {
			looked[folder] = true
			above, listed := whole[folder]
			if !listed {
				now, err := look(files, folder)
				if err != nil {
					return nil, err
				}
				above = change.File{Path: folder, Before: now, After: now}
			}
			switch {
			case isLeaf(above.After) && (listed || !f.Before.Exists()): // otherwise f is stale, which says more
				return nil, errOccupied.With("path", workspace.Spell(folder))
			case above.After.Exists():
			case above.Before.Exists(): // it was to go, but is needed
				delete(whole, folder)
			default:
				whole[folder] = change.File{Path: folder, After: anyFolder}
			}
		}
	}
	return sorted(whole), nil
}

// anyFolder is a folder whose mode is left to the umask.
var anyFolder = change.FolderWith(0)

// withFolders returns set by path, with the folders that trade places with its files.
func withFolders(set change.Set) map[string]change.File {
	whole := make(map[string]change.File, len(set))
	for _, f := range set {
		whole[f.Path] = f
	}
	for _, f := range set {
		var between []string
		for folder := path.Dir(f.Path); folder != "." && folder != "/"; folder = path.Dir(folder) {
			above, listed := whole[folder]
			if !listed {
				between = append(between, folder)
			} else if f.After.Exists() && !above.After.Exists() && isLeaf(above.Before) {
				above.After = anyFolder
				whole[folder] = above
			} else if f.Before.Exists() && !isLeaf(above.Before) && isLeaf(above.After) {
				if !above.Before.Exists() {
					above.Before = anyFolder
				}
				whole[folder] = above
				for _, inner := range between {
					whole[inner] = change.File{Path: inner, Before: anyFolder}
				}
			}
		}
	}
	return whole
}

func sorted(files map[string]change.File) change.Set {
	set := change.Set(slices.Collect(maps.Values(files)))
	set.Sort()
	return set
}
