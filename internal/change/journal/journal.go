// Package journal writes a set of files all or nothing, and can undo it.
//
// Before the workspace is touched, both versions of every file are synced to a
// record in a private folder. The new contents are then staged beside their
// targets, where a full disk shows before anything has changed, and renamed
// into place one by one.
//
// The journal keeps no log of its progress. The files are the log: each holds
// either its old bytes, its new bytes, or something that a person wrote, which
// is never overwritten. So applying, undoing, rolling back and recovering are
// all one operation, which takes the files from one side of a record to the
// other, and which can be interrupted and repeated at any point.
package journal

import (
	"io/fs"
	"strings"
	"sync"

	"arenabridge/internal/change"
	"arenabridge/internal/workspace"
)

// Files is the part of a [workspace.Workspace] that a journal uses.
type Files interface {
	Load(name string) (workspace.File, error)
	Lstat(rel string) (fs.FileInfo, error)
	CreateSynced(rel string, data []byte, traits workspace.Traits) error
	Rename(from, to string) error
	Remove(rel string) error
	Mkdir(rel string) error
	SyncDir(rel string) error
}

// A State says what has become of a patch.
type State string

// The states of a patch.
const (
	NotApplied State = "not_applied" // never begun, or rolled back
	Applied    State = "applied"
	Undone     State = "undone"
	Unknown    State = "unknown" // some files may hold it and some not
	Pruned     State = "pruned"  // it has a past, but its backups are gone
)

// A Journal guards the writes to one workspace. It is safe for concurrent use.
type Journal struct {
	mu    sync.Mutex
	files Files
	store store
}

// Open opens the journal in the folder dir, which it creates if need be. Call
// [Journal.Recover] before anything else.
func Open(dir string, files Files) (*Journal, error) {
	s := store{dir: dir, disk: osDisk{}}
	if err := s.prepare(); err != nil {
		return nil, err
	}
	return &Journal{files: files, store: s}, nil
}

// State returns what has become of the patch id.
func (j *Journal) State(id string) State {
	j.mu.Lock()
	defer j.mu.Unlock()
	found, err := j.store.phaseOf(id)
	if err != nil {
		return Unknown
	}
	return found.state()
}

// Apply makes all of writes or none. If a file is no longer as its Before says,
// the error is a conflict. Unless the error matches [ErrUnknown], a failure
// leaves the workspace as it was.
func (j *Journal) Apply(id string, writes change.Set) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	switch found, err := j.store.phaseOf(id); {
	case err != nil:
		return err
	case found != absent:
		return errRepeated.With("id", id)
	}
	r, err := newRecord(id, writes, j.files)
	if err != nil {
		return err
	}
	t := transfer{files: j.files, record: r, to: after}
	pending, err := t.check(errStale, false)
	if err != nil {
		return err
	}
	if err := j.store.create(r); err != nil {
		return err
	}
	return j.run(t, pending, absent, applying, applied)
}

// Undo puts back every file of the patch id, or none. It also takes back what
// was written of a patch whose state is [Unknown].
func (j *Journal) Undo(id string) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	r, from, err := j.open(id)
	if err != nil {
		return err
	}
	if from == undone {
		return errUndone.With("id", id)
	}
	t := transfer{files: j.files, record: r, to: before}
	pending, err := t.check(errChanged, from != applied)
	if err != nil {
		return err
	}
	if err := t.sweep(); err != nil {
		return err
	}
	during := undoing
	if from == applying || from == unsure {
		during = applying // so that an interruption ends in a rollback, not in the whole patch
	}
	if err := j.store.move(id, from, during); err != nil {
		_ = j.store.move(id, during, from) // else recovery finds every file as it was
		return err
	}
	return j.run(t, pending, from, during, undone)
}

// run makes a transfer whose record is in phase during. The record ends in
// phase done, or back in phase from if the transfer had to be rolled back.
func (j *Journal) run(t transfer, pending []*entry, from, during, done phase) error {
	id := t.record.id
	touched, err := t.run(pending)
	if err == nil {
		if err = j.store.settle(id, during, done); err == nil {
			return nil
		}
	}
	changed, failed := t.rollBack(touched)
	switch {
	case failed != nil: // the record stays as it is, for the next start to try again
		return ErrUnknown.With("id", id).With("files", pathsOf(pending)).Because(failed)
	case len(changed) > 0:
		_ = j.store.settle(id, during, unsure) // else recovery finds the same
		return ErrUnknown.With("id", id).With("files", list(changed)).Because(err)
	}
	_ = j.store.settle(id, during, from) // likewise
	return err
}

// Versions returns both versions of each file of the patch id, for showing
// beside a file that a person has changed.
func (j *Journal) Versions(id string) (change.Set, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	r, _, err := j.open(id)
	if err != nil {
		return nil, err
	}
	writes := make(change.Set, len(r.Files))
	for i, e := range r.Files {
		writes[i] = change.File{Path: e.Path, Before: e.file(before), After: e.file(after)}
	}
	return writes, nil
}

func (j *Journal) open(id string) (*record, phase, error) {
	found, err := j.store.phaseOf(id)
	switch {
	case err != nil:
		return nil, found, err
	case found == absent:
		return nil, found, errNotApplied.With("id", id)
	case found == pruned:
		return nil, found, errPruned.With("id", id)
	}
	r, err := j.store.read(id, found)
	return r, found, err
}

func pathsOf(entries []*entry) string {
	paths := make([]string, len(entries))
	for i, e := range entries {
		paths[i] = e.Path
	}
	return list(paths)
}

func list(paths []string) string {
	const shown = 20
	if len(paths) > shown {
		return strings.Join(paths[:shown], ", ") + ", …"
	}
	return strings.Join(paths, ", ")
}
