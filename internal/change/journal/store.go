package journal

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// format is the version of the folder's layout and of its records.
const (
	format     = "1"
	formatFile = "format"
)

// A phase is how far a patch has come. It is the middle of its record's name,
// ID.PHASE.zip, so that one rename changes it.
type phase string

const (
	absent   phase = ""
	draft    phase = "draft" // still being written, and so nothing else has been
	applying phase = "applying"
	applied  phase = "applied"
	undoing  phase = "undoing"
	undone   phase = "undone"
	unsure   phase = "unknown" // a person changed a file while the patch was half written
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
	dir  string
	disk disk
}

// prepare creates the folder, or checks that its format is ours.
func (s store) prepare() error {
	name := filepath.Join(s.dir, formatFile)
	found, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return errStore.Because(err)
	}
	switch version := strings.TrimSpace(string(found)); version {
	case format:
		return nil
	case "": // new, or cut short by a crash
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

func (s store) path(id string, p phase) string { return filepath.Join(s.dir, id+"."+string(p)+".zip") }

func (s store) phaseOf(id string) (phase, error) {
	if !idPattern.MatchString(id) {
		return absent, errNotApplied.With("id", id)
	}
	for _, p := range []phase{applied, undone, applying, undoing, unsure, pruned} {
		if _, err := os.Lstat(s.path(id, p)); !errors.Is(err, fs.ErrNotExist) {
			return p, storeError(err)
		}
	}
	return absent, nil
}

// create makes r durable, in the phase applying.
func (s store) create(r *record) error {
	err := storeError(s.disk.writeSynced(s.path(r.id, draft), r.writeTo))
	if err == nil {
		err = s.move(r.id, draft, applying)
	}
	if err != nil { // recovery removes whatever these can't
		_ = s.disk.remove(s.path(r.id, draft))
		_ = s.disk.remove(s.path(r.id, applying))
	}
	return err
}

func (s store) read(id string, p phase) (*record, error) {
	r, err := readRecord(id, s.path(id, p))
	if err != nil {
		return nil, errDamaged.With("id", id).Because(err)
	}
	return r, nil
}

// move changes a record's phase durably, ahead of a change to the workspace.
func (s store) move(id string, from, to phase) error {
	if err := s.disk.rename(s.path(id, from), s.path(id, to)); err != nil {
		return storeError(err)
	}
	return storeError(s.disk.syncDir(s.dir))
}

// settle records the phase that the workspace has reached.
func (s store) settle(id string, from, to phase) error {
	var err error
	if to == absent {
		err = s.disk.remove(s.path(id, from))
	} else {
		err = s.disk.rename(s.path(id, from), s.path(id, to))
	}
	if err == nil {
		_ = s.disk.syncDir(s.dir) // if the change is lost, recovery reads the same phase from the files
	}
	return storeError(err)
}

// A listing is what a record's name and size say of it.
type listing struct {
	id      string
	phase   phase
	size    int64
	written time.Time
}

// list returns the records, newest first.
func (s store) list() ([]listing, error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return nil, storeError(err)
	}
	var records []listing
	for _, entry := range entries {
		parts := namePattern.FindStringSubmatch(entry.Name())
		if parts == nil {
			continue
		}
		info, err := entry.Info()
		if err != nil {
			return nil, storeError(err)
		}
		records = append(records, listing{parts[1], phase(parts[2]), info.Size(), info.ModTime()})
	}
	slices.SortStableFunc(records, func(a, b listing) int { return b.written.Compare(a.written) })
	return records, nil
}

func storeError(err error) error {
	if err == nil {
		return nil
	}
	return errStore.Because(reason(err))
}
