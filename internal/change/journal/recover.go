package journal

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
)

// An Outcome is the state in which recovery leaves a patch.
type Outcome = State

// RolledBack is the outcome of a patch of which nothing remains written.
const RolledBack = NotApplied

// A Recovery tells what became of an interrupted apply or undo.
type Recovery struct {
	ID      string
	Outcome Outcome  // Applied also if an undo was rolled back
	Changed []string // files that a person changed meanwhile, left alone
	Err     error    // why the outcome is Unknown, if no person is the cause
}

// Recover settles every apply and undo that was interrupted, and removes their
// temporary files. One that had written every file is finished; any other is
// rolled back. What fails is reported as [Unknown], and tried again next time.
func (j *Journal) Recover() ([]Recovery, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	records, err := j.store.list()
	if err != nil {
		return nil, err
	}
	var recoveries []Recovery
	for _, found := range records {
		switch found.phase {
		case draft:
			if err := j.store.settle(found.id, draft, absent); err != nil {
				return recoveries, err
			}
			recoveries = append(recoveries, Recovery{ID: found.id, Outcome: RolledBack})
		case applying, undoing:
			recovery := Recovery{ID: found.id, Outcome: Unknown}
			var reached phase
			if reached, recovery.Changed, recovery.Err = j.recover(found.id, found.phase); recovery.Err == nil {
				recovery.Outcome = reached.state()
			}
			recoveries = append(recoveries, recovery)
		default:
		}
	}
	return recoveries, nil
}

func (j *Journal) recover(id string, during phase) (reached phase, changed []string, err error) {
	r, err := j.store.read(id, during)
	if err != nil {
		return during, nil, err
	}
	t, finished, abandoned := transfer{files: j.files, record: r, to: after}, applied, absent
	if during == undoing {
		t.to, finished, abandoned = before, undone, applied
	}
	found, err := t.survey(r.Files)
	if err != nil {
		return during, nil, errors.Join(err, t.sweep())
	}
	if len(found.pending) == 0 {
		reached, changed, err = finished, found.changed, t.finish(nil)
	} else {
		reached = abandoned
		changed, err = t.rollBack(r.Files)
	}
	if err != nil {
		return during, changed, err
	}
	if len(changed) > 0 {
		reached = unsure
	}
	return reached, changed, j.store.settle(id, during, reached)
}

// rollBack returns entries to the side that t left, but for those that a person
// has changed, whose paths it returns.
func (t transfer) rollBack(entries []*entry) (changed []string, err error) {
	t.to = t.to.other()
	found, err := t.survey(entries)
	if err != nil {
		return nil, errors.Join(err, t.sweep())
	}
	return found.changed, t.finish(found.pending)
}

// finish transfers the last entries, and leaves no temporary file.
func (t transfer) finish(entries []*entry) error {
	if err := t.sweep(); err != nil {
		return err
	}
	if _, err := t.run(entries); err != nil {
		return errors.Join(err, t.sweep())
	}
	return t.sync(t.record.Files)
}

// sweep removes the record's temporary files, wherever they were staged.
func (t transfer) sweep() error {
	folders, err := t.folders(t.record.Files)
	if err != nil {
		return err
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		for _, e := range folders[folder] {
			// Looked for first, as a read-only disk refuses to remove even what isn't there.
			name := t.record.stagedName(folder, e)
			_, err := t.files.Lstat(name)
			if err == nil {
				err = t.files.Remove(name)
			}
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return writeError(name, err)
			}
		}
	}
	return nil
}
