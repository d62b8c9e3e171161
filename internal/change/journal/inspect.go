package journal

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

// A sighting is what stands at an entry's path.
type sighting struct {
	file     workspace.File
	foreign  bool // a link, or something else that no patch wrote
	occupied bool // no file of this name, but a folder, or a name that differs in case
}

func look(files Files, name string) (sighting, error) {
	file, err := files.Load(name)
	switch {
	case err == nil && file.Path == name:
		return sighting{file: file}, nil
	case err == nil && strings.EqualFold(file.Path, name) && !file.Link:
		if path.Base(file.Path) == path.Base(name) { // only a folder is spelled otherwise
			return sighting{file: file}, nil
		}
		return sighting{occupied: true}, nil
	case err == nil || fault.CodeOf(err) == fault.TooLarge:
		return sighting{foreign: true}, nil
	case fault.CodeOf(err) != fault.Invalid:
		return sighting{}, err
	}
	// The nearest thing that exists may explain why the name is no file's.
	for at := name; at != "."; at = path.Dir(at) {
		info, statErr := files.Lstat(at)
		switch {
		case statErr != nil:
			continue
		case at == name && info.IsDir(), at != name && info.Mode().IsRegular():
			return sighting{occupied: true}, nil
		case !info.IsDir():
			return sighting{foreign: true}, nil
		}
		break
	}
	return sighting{}, err
}

// holds reports whether the sighting has v's bytes, or like v is no file.
func (s sighting) holds(v *version) bool {
	return !s.foreign && s.file.Exists == (v != nil) && (v == nil || bytes.Equal(s.file.Data, v.data))
}

// modeOn returns the mode to give e's file on a side. A mode that the patch does
// not change stays as it is now, even if a person has changed it.
func (s sighting) modeOn(e *entry, to side) fs.FileMode {
	if from := e.on(to.other()); s.file.Exists && from != nil && from.Mode == e.on(to).Mode {
		return s.file.Mode
	}
	return e.on(to).Mode
}

// reached reports whether e's file needs nothing done to be on a side.
func (s sighting) reached(e *entry, to side) bool {
	return s.holds(e.on(to)) && (e.on(to) == nil || s.modeOn(e, to) == s.file.Mode || !s.holds(e.on(to.other())))
}

// A survey sorts entries by where their files stand.
type survey struct {
	pending  []*entry // still on the side that the transfer leaves
	arrived  []string // on the side that it goes to, and not on the other
	changed  []string // on neither
	readOnly []string
}

func (t transfer) survey(entries []*entry) (survey, error) {
	var found survey
	for _, e := range entries {
		seen, err := look(t.files, e.Path)
		switch left := !seen.holds(e.on(t.to.other())); {
		case err != nil:
			return survey{}, err
		case seen.reached(e, t.to):
			if left {
				found.arrived = append(found.arrived, e.Path)
			}
		case left:
			found.changed = append(found.changed, e.Path)
		default:
			found.pending = append(found.pending, e)
			if seen.file.Exists && seen.file.Mode&0o200 == 0 {
				found.readOnly = append(found.readOnly, e.Path)
			}
		}
	}
	return found, nil
}

// check returns the entries to transfer, or refuses with conflict if any file
// has left its side. With halfway set, some may have arrived already.
func (t transfer) check(conflict *fault.Error, halfway bool) ([]*entry, error) {
	found, err := t.survey(t.record.Files)
	if !halfway {
		found.changed = slices.Sorted(slices.Values(append(found.changed, found.arrived...)))
	}
	switch {
	case err != nil:
		return nil, err
	case len(found.changed) > 0:
		return nil, conflict.With("files", list(found.changed))
	case len(found.readOnly) > 0:
		return nil, errReadOnly.With("path", found.readOnly[0])
	}
	return found.pending, nil
}

// foldersAbove returns the folders that lead to name, from the root down: those
// that exist, and then those that don't.
func foldersAbove(files Files, name string) (existing, missing []string, err error) {
	existing = []string{"."}
	for i, c := range name {
		if c != '/' {
			continue
		}
		if len(missing) == 0 {
			info, err := files.Lstat(name[:i])
			if err == nil && info.IsDir() {
				existing = append(existing, name[:i])
				continue
			}
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, nil, writeError(name, err)
			}
		}
		missing = append(missing, name[:i])
	}
	return existing, missing, nil
}
