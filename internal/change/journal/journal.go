// Package journal writes a changeset all or nothing, and keeps it for undo.
//
// Before the workspace is touched, the changeset is synced to a record in a
// private folder. The new contents are then staged beside their targets, where a
// full disk shows before anything has changed, and swapped into place one by
// one. What comes out is checked, so that a save made in the same instant is
// not lost, and is kept until the end, so that going back needs no space.
//
// The journal keeps no log of its progress. The files are the log: each holds
// either its old bytes, its new bytes, or something that a person wrote, which
// is never overwritten. So applying, rolling back and recovering are all one
// operation, which takes the files from one side of a record to the other, and
// which can be interrupted and repeated at any point.
//
// An undo is one more changeset, with a record of its own. docs/reference/undo-format.md
// describes what is stored.
package journal

import (
	"io"
	"io/fs"
	"strings"
	"sync"
	"time"

	"arenabridge/internal/change"
	"arenabridge/internal/workspace"
)

// Files is the part of a [workspace.Workspace] that a journal uses.
type Files interface {
	Load(name string) (workspace.File, error)
	Inspect(rel string) (workspace.Sighting, error)
	Content(rel string) (io.ReadCloser, error)
	Ownership(rel string) *workspace.Ownership
	Lstat(rel string) (fs.FileInfo, error)
	AwaitWriters(rel string) (gone bool)

	CreateSynced(rel string, content io.Reader, traits workspace.Traits) error
	Symlink(target, rel string) error
	Rename(from, to string) error
	RenameNew(from, to string) error
	Exchange(staged, target, spare string) error
	Remove(rel string) error
	Mkdir(rel string, mode fs.FileMode) error
	ChmodFolder(rel string, mode fs.FileMode) error
	SyncDir(rel string) error
}

// A State says what has become of a changeset.
type State string

// The states.
const (
	NotApplied State = "not_applied" // never begun, or rolled back
	Applied    State = "applied"
	Undone     State = "undone"  // only in format 1, where an undo had no record of its own
	Unknown    State = "unknown" // some files may hold it and some not
	Pruned     State = "pruned"  // it has a past, but its backups are gone
)

// A Label says what a changeset is. The journal keeps it for its caller.
type Label struct {
	// Patch says that an agent wrote it. It may then touch no secret or
	// read-only file, and the umask narrows the modes of its new files.
	Patch bool `json:"patch,omitzero"`
	// Own says that the operator had it written, and that it is no undo.
	Own bool `json:"own,omitzero"`
	// Grant and Action are those of the action that made it. Action is as the ledger stores it.
	Grant  string `json:"grant,omitempty"`
	Action []byte `json:"-"`
	// Input is, for a terminal, the action that had last typed into it.
	Input string `json:"input,omitempty"`

	// An undo takes back the whole of some records, and only Paths of others.
	Undoes []string `json:"undoes,omitempty"`
	Trims  []string `json:"trims,omitempty"`
	Paths  []string `json:"paths,omitempty"`
	// A redo takes back an undo.
	Redoes string `json:"redoes,omitempty"`
}

// Written reports whether the journal wrote the changeset, and did not merely record it.
func (l Label) Written() bool {
	return l.Patch || l.Own || l.Redoes != "" || len(l.Undoes)+len(l.Trims) > 0
}

// An Entry is one record, without its files.
type Entry struct {
	ID    string
	State State
	Time  time.Time // when it was written; zero in format 1, and once pruned
	Label
}

// A Journal guards the writes to one workspace. It is safe for concurrent use.
type Journal struct {
	// A changeset that is only recorded may be huge, so it keeps no write waiting. What needs both locks takes them in this order.
	recording sync.Mutex
	mu        sync.Mutex // one write at a time
	files     Files
	store     *store
}

// Open opens the journal in the folder dir, which it creates if need be. Content
// that is in shared is recorded by reference. Call [Journal.Recover] before writing.
func Open(dir string, files Files, shared change.Store) (*Journal, error) {
	s := &store{dir: dir, disk: osDisk{}, shared: shared, index: map[string]listing{}, inputs: map[string]bool{}}
	if err := s.prepare(); err != nil {
		return nil, err
	}
	return &Journal{files: files, store: s}, s.scan()
}

// State returns what has become of the changeset id. It doesn't wait for a write under way.
func (j *Journal) State(id string) State { return j.store.find(id).phase.state() }

// Concerns reports whether a record has that id, or has it as its [Label.Input].
func (j *Journal) Concerns(id string) bool { return j.store.concerns(id) }

// Entry returns one record, or the zero Entry.
func (j *Journal) Entry(id string) Entry { return j.store.find(id).entry() }

// Entries returns every record, in no order. It doesn't wait for a write under way.
func (j *Journal) Entries() []Entry {
	listed := j.store.list()
	entries := make([]Entry, len(listed))
	for i, l := range listed {
		entries[i] = l.entry()
	}
	return entries
}

// Apply makes all of a changeset or none. If a file is no longer as its Before
// says, the error is a conflict. Unless the error matches [ErrUnknown], a
// failure leaves the workspace as it was.
func (j *Journal) Apply(id string, set change.Set, label Label) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	set, err := complete(set, j.files)
	if err != nil {
		return err
	}
	r, err := j.store.newRecord(id, set, label)
	if err != nil {
		return err
	}
	t := newTransfer(j.files, r)
	pending, err := t.check()
	if err == nil {
		err = t.checkWriters(pending)
	}
	if err != nil {
		return err
	}
	if err := j.store.create(r, applying); err != nil {
		return err
	}
	touched, err := t.run(pending)
	if err == nil {
		if err = j.store.settle(id, applying, applied); err == nil {
			return nil
		}
	}
	changed, failed := t.rollBack(touched)
	switch {
	case failed != nil: // the record stays as it is, for the next start to try again
		return ErrUnknown.With("id", id).With("files", List(set.Paths())).Because(failed)
	case len(changed) > 0:
		_ = j.store.settle(id, applying, unsure) // else recovery finds the same
		return ErrUnknown.With("id", id).With("files", List(changed)).Because(err)
	}
	_ = j.store.settle(id, applying, absent) // likewise
	return err
}

// Record keeps a changeset that is on the disk already, such as a command's,
// as having been made at a time that [Journal.Tick] gave.
func (j *Journal) Record(id string, set change.Set, label Label, at time.Time) error {
	j.recording.Lock()
	defer j.recording.Unlock()
	r, err := j.store.newRecord(id, set, label)
	if err != nil {
		return err
	}
	r.Time = at
	for _, f := range set {
		// One version of a file is the next record's too.
		r.Weight += max(j.store.sharedSize(f.Before), j.store.sharedSize(f.After))
	}
	return j.store.create(r, applied)
}

// Tick returns a time that is after every record so far, and before every later one.
func (j *Journal) Tick() time.Time { return j.store.nextTime() }

// Forget deletes the record of a changeset that nobody will ask to undo.
func (j *Journal) Forget(id string) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.store.settle(id, applied, absent)
}

// Set returns a recorded changeset. Its contents are read when they are needed.
func (j *Journal) Set(id string) (change.Set, error) {
	r, err := j.store.read(id)
	if err != nil {
		return nil, err
	}
	return r.set, nil
}

// Action returns the [Label.Action] of a record.
func (j *Journal) Action(id string) ([]byte, error) {
	r, err := j.store.read(id)
	if err != nil {
		return nil, err
	}
	return r.Action, nil
}

// Now returns what stands at a path of the workspace.
func (j *Journal) Now(path string) (change.Version, error) { return look(j.files, path) }

// List joins paths for a message, leaving out all past the twentieth.
func List(paths []string) string {
	const shown = 20
	var spelled []string
	for _, path := range paths[:min(len(paths), shown)] {
		spelled = append(spelled, workspace.Spell(path))
	}
	if len(paths) > shown {
		spelled = append(spelled, "…")
	}
	return strings.Join(spelled, ", ")
}
