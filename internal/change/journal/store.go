package journal

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/fault"
)

// format is the version of the folder's layout and of its records.
const (
	format     = "2"
	formatFile = "format"
)

// A phase is how far a changeset has come. It is the middle of its record's name,
// ID.PHASE.zip, so that one rename changes it.
type phase string

const (
	absent   phase = ""
	draft    phase = "draft" // still being written, and so nothing else has been
	applying phase = "applying"
	applied  phase = "applied"
	undoing  phase = "undoing" // this and the next are only in format 1
	undone   phase = "undone"
	unsure   phase = "unknown" // a person changed a file while it was half written
	pruned   phase = "pruned"  // an empty file, in memory of the record
)

func (p phase) state() State {
	switch p {
	case absent, draft:
		return NotApplied
	case applied:
		return Applied
	case undone:
		return Undone
	case pruned:
		return Pruned
	default:
		return Unknown
	}
}

var (
	idPattern   = regexp.MustCompile(`^[\w-]{1,100}$`)
	namePattern = regexp.MustCompile(`^([\w-]+)\.([a-z]+)\.zip$`)
)

// A store is the private folder of records.
type store struct {
	dir    string
	disk   disk
	shared change.Store // nil if there is none

	mu     sync.Mutex
	index  map[string]listing // by id
	inputs map[string]bool    // every [Label.Input] that has been listed
	latest time.Time
}

// prepare creates the folder, or checks that its format is ours.
func (s *store) prepare() error {
	name := filepath.Join(s.dir, formatFile)
	found, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return errStore.Because(err)
	}
	switch version := strings.TrimSpace(string(found)); version {
	case format:
		return nil
	case "", "1": // new, or cut short by a crash; or one whose records we still read
	default:
		return errNewer.With("path", s.dir).With("format", version)
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return errStore.Because(err)
	}
	return storeError(errors.Join(
		s.disk.writeSynced(name, func(w io.Writer) error { _, err := io.WriteString(w, format+"\n"); return err }),
		s.disk.syncDir(filepath.Dir(s.dir))))
}

func (s *store) path(id string, p phase) string { return filepath.Join(s.dir, id+"."+string(p)+".zip") }

// create makes r durable, in a phase.
func (s *store) create(r *record, first phase) error {
	err := s.disk.writeSynced(s.path(r.id, draft), func(w io.Writer) error { return s.writeRecord(w, r) })
	if err == nil {
		err = s.disk.rename(s.path(r.id, draft), s.path(r.id, first))
	}
	if err == nil {
		err = s.disk.syncDir(s.dir)
	}
	if err != nil { // recovery removes whatever these can't
		_ = s.disk.remove(s.path(r.id, draft))
		_ = s.disk.remove(s.path(r.id, first))
		return storeError(err)
	}
	listed := listing{id: r.id, phase: first, header: r.header, written: time.Now()}
	listed.Action = nil
	if info, err := os.Stat(s.path(r.id, first)); err == nil {
		listed.size = info.Size()
	}
	s.note(listed)
	return nil
}

func (s *store) read(id string) (*record, error) {
	switch found := s.find(id).phase; found {
	case absent:
		return nil, ErrNotApplied.With("id", id)
	case pruned:
		return nil, ErrPruned.With("id", id)
	default:
		r, err := s.readRecord(id, s.path(id, found))
		if err != nil {
			return nil, errDamaged.Because(reason(err))
		}
		return r, nil
	}
}

// settle records the phase that the workspace has reached.
func (s *store) settle(id string, from, to phase) error {
	var err error
	if to == absent {
		err = s.disk.remove(s.path(id, from))
	} else {
		err = s.disk.rename(s.path(id, from), s.path(id, to))
	}
	if err == nil {
		_ = s.disk.syncDir(s.dir) // if the change is lost, recovery reads the same phase from the files
		listed := s.find(id)
		listed.phase = to
		s.note(listed)
	}
	return storeError(err)
}

// A listing is what is kept in memory of a record.
type listing struct {
	id      string
	phase   phase
	size    int64
	written time.Time
	header
}

func (l listing) entry() Entry {
	return Entry{ID: l.id, State: l.phase.state(), Time: l.Time, Label: l.Label}
}

// scan lists the folder's records anew.
func (s *store) scan() error {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return storeError(err)
	}
	for _, entry := range entries {
		parts := namePattern.FindStringSubmatch(entry.Name())
		if parts == nil {
			continue
		}
		info, err := entry.Info()
		if err != nil {
			return storeError(err)
		}
		known := s.find(parts[1])
		if known.phase == absent && info.Size() > 0 {
			known.header = readHeader(filepath.Join(s.dir, entry.Name()))
		}
		s.note(listing{parts[1], phase(parts[2]), info.Size(), info.ModTime(), known.header})
	}
	return nil
}

func (s *store) note(l listing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.index[l.id] = l; l.phase == absent {
		delete(s.index, l.id)
	}
	if l.Input != "" {
		s.inputs[l.Input] = true
	}
	if l.Time.After(s.latest) {
		s.latest = l.Time
	}
}

// find returns the zero listing if there is no such record.
func (s *store) find(id string) listing {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.index[id]
}

func (s *store) concerns(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.index[id].phase != absent || s.inputs[id]
}

func (s *store) list() []listing {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.index))
}

// nextTime returns the time for a new record: after all others, even if the clock
// was set back, and with room for one that is found to have come just before it.
func (s *store) nextTime() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = s.latest.Add(time.Microsecond)
	if now := time.Now().UTC(); now.After(s.latest) {
		s.latest = now
	}
	return s.latest
}

func storeError(err error) error {
	if _, explained := errors.AsType[*fault.Error](err); explained || err == nil {
		return err
	}
	return errStore.Because(reason(err))
}
