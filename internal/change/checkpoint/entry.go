package checkpoint

import (
	"encoding/json/v2"
	"io/fs"
	"path"
	"unique"

	"arenabridge/internal/change"
	"arenabridge/internal/change/store"
	"arenabridge/internal/workspace"
)

type (
	snapshot = workspace.Snapshot[entry]
	record   = workspace.Record[entry]
)

// A kind is what stands at a path. Its value is its letter on disk.
type kind byte

const (
	file    kind = 'f'
	link    kind = 'l'
	folder  kind = 'd'
	closed  kind = 'c' // a folder that was not looked into
	special kind = 's' // a pipe, a socket or a device
)

// An entry is what a snapshot knows of one path. There may be 200,000, so it is small.
type entry struct {
	sum     store.Sum             // of a file that was read
	extra   unique.Handle[string] // a link's target, or a file's ownership in JSON
	mode    fs.FileMode
	kind    kind
	ignored bool // it is, or lies in, an ignored folder or .git, so it is only watched
	copied  bool // the store holds the file's content
}

func (e entry) isFolder() bool { return e.kind == folder || e.kind == closed }

func (e entry) extraText() string {
	if e.extra == (unique.Handle[string]{}) {
		return ""
	}
	return e.extra.Value()
}

// A difference is one path's records on the two sides of a stretch of time. Either may be nil.
type difference struct {
	path          string
	before, after *record
}

// differs reports whether the two sides differ, as far as is known.
func (d difference) differs() bool {
	if d.before == nil || d.after == nil {
		return d.before != d.after
	}
	before, after := d.before.Value, d.after.Value
	switch {
	case before.isFolder() && after.isFolder():
		return before.mode != after.mode || before.kind == closed && after.kind == closed &&
			d.before.Stamp != d.after.Stamp && d.before.Stamp != workspace.Stamp{} // a write of our own may have left it unknown
	case before.kind != after.kind || before.mode != after.mode:
		return true
	case before.kind == link:
		return before.extra != after.extra
	case before.sum != store.Sum{} && after.sum != store.Sum{}:
		return before.sum != after.sum
	}
	return d.before.Stamp != d.after.Stamp
}

// covered reports whether either side can be made again from the other.
func (d difference) covered() bool {
	bothFolders := d.before != nil && d.after != nil && d.before.Value.isFolder() && d.after.Value.isFolder()
	for _, side := range []*record{d.before, d.after} {
		if side == nil {
			continue
		}
		e := side.Value
		if e.ignored || e.kind == special || e.kind == file && !e.copied || e.kind == closed && !bothFolders {
			return false
		}
	}
	return true
}

// versionOf returns a covered record as one side of a changeset.
func versionOf(r *record, copies change.Store) change.Version {
	switch {
	case r == nil:
		return change.Version{}
	case r.Value.isFolder():
		return change.FolderWith(r.Value.mode)
	case r.Value.kind == link:
		return change.LinkTo(r.Value.extraText())
	}
	version := change.Stored(copies, r.Value.sum.String(), r.Stamp.Size, r.Value.mode)
	_ = json.Unmarshal([]byte(r.Value.extraText()), &version.Owner) // it is empty where owners aren't known
	return version
}

// hides reports whether a snapshot says nothing of a path, because it lies in a folder that was not looked into.
func hides(s snapshot, name string) bool {
	for name != "." {
		name = path.Dir(name)
		if r := s[name]; r != nil && r.Value.kind == closed {
			return true
		}
	}
	return false
}
