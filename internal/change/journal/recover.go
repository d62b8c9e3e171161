package journal

import (
	"path"
)

// A Recovery tells what became of a write that was interrupted.
type Recovery struct {
	ID      string
	Outcome State
	Changed []string // files that a person changed meanwhile, left alone
	Err     error    // why the outcome is Unknown, if no person is the cause
}

// Recover settles every write that was interrupted, and removes its temporary
// files. One that had written every file is finished; any other is rolled back.
// What fails is reported as [Unknown], and tried again next time.
func (j *Journal) Recover() ([]Recovery, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	var recoveries []Recovery
	for _, found := range j.store.list() {
		switch found.phase {
		case draft:
			if err := j.store.settle(found.id, draft, absent); err != nil {
				return recoveries, err
			}
			recoveries = append(recoveries, Recovery{ID: found.id, Outcome: NotApplied})
		case applying, undoing:
			recovery := Recovery{ID: found.id}
			recovery.Changed, recovery.Err = j.recover(found.id, found.phase)
			recovery.Outcome = j.State(found.id)
			recoveries = append(recoveries, recovery)
		default:
		}
	}
	return recoveries, nil
}

func (j *Journal) recover(id string, during phase) (changed []string, err error) {
	r, err := j.store.read(id)
	if err != nil {
		return nil, err
	}
	t, reached, abandoned := newTransfer(j.files, r), applied, absent
	if during == undoing {
		t, reached, abandoned = t.inverse(), undone, applied
	}
	if err := t.sweepFormat1(r.format1Order); err != nil {
		return nil, err
	}
	if err := t.mendSwaps(); err != nil {
		return nil, err
	}
	found, err := t.survey(t.all())
	if err != nil {
		return nil, err
	}
	if changed = found.changed; len(found.pending) == 0 {
		_, err = t.run(found.folders)
	} else {
		reached = abandoned
		changed, err = t.rollBack(t.all())
	}
	if err != nil {
		return changed, err
	}
	if len(changed) > 0 {
		reached = unsure
	}
	return changed, j.store.settle(id, during, reached)
}

// mendSwaps puts back each file that a crash caught in the middle of a swap.
// Windows, and a disk that can't swap, move it to its draft name first, while the new one is still staged.
func (t transfer) mendSwaps() error {
	for i, f := range t.set {
		if !isLeaf(f.Before) || !isLeaf(f.After) {
			continue
		}
		var there [3]bool
		for n, name := range []string{t.draftName(i), t.swapName(i), f.Path} {
			now, err := look(t.files, name)
			if err != nil {
				return err
			}
			there[n] = now.Exists()
		}
		if there == [3]bool{true, true, false} {
			if err := t.files.RenameNew(t.draftName(i), f.Path); err != nil {
				return writeError(f.Path, err)
			}
		}
	}
	return nil
}

// sweepFormat1 removes the temporary files of a record in format 1, which were
// numbered without its folders, and lay in any folder above their targets.
func (t transfer) sweepFormat1(paths []string) error {
	for i, name := range paths {
		for name != "." {
			name = path.Dir(name)
			if err := t.discard(t.temporary(name, i, "tmp")); err != nil {
				return err
			}
		}
	}
	return nil
}
