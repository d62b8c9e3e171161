package journal

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"arenabridge/internal/change"
	"arenabridge/internal/workspace"
)

// A transfer takes files from the Before of a set to its After. Its methods
// name files by their indexes, which the inverse set shares.
type transfer struct {
	files Files
	set   change.Set
	nonce string // in the names of its temporary files
	patch bool   // see [Label.Patch]
}

func newTransfer(files Files, r *record) transfer { return transfer{files, r.set, r.Nonce, r.Patch} }

func (t transfer) inverse() transfer { return transfer{t.files, t.set.Invert(), t.nonce, false} }

func (t transfer) all() []int {
	indexes := make([]int, len(t.set))
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// run transfers files. It returns those that it may have changed.
func (t transfer) run(indexes []int) (touched []int, err error) {
	// Removals come before creations, as they may free a name.
	inward := slices.Clone(indexes)
	slices.Reverse(inward)
	each := func(order []int, step func(i int) (touched bool, err error)) error {
		for _, i := range order {
			did, err := step(i)
			if did {
				touched = append(touched, i)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	for _, phase := range []func() error{
		func() error { return each(indexes, t.unlockFolder) },
		func() error { return t.stage(indexes) },
		func() error { return each(inward, t.remove) },
		func() error { return each(indexes, t.place) },
		t.sweep,
		func() error { return each(inward, t.setFolderMode) },
		t.sync,
	} {
		if err = phase(); err != nil {
			break
		}
	}
	slices.Sort(touched)
	return slices.Compact(touched), err
}

// rollBack returns files to their Before, but for those that a person has
// changed, whose paths it returns.
func (t transfer) rollBack(indexes []int) (changed []string, err error) {
	back := t.inverse()
	found, err := back.survey(indexes)
	if err == nil {
		_, err = back.run(found.toDo())
	}
	return found.changed, err
}

// unlockFolder lets us write in a read-only folder whose mode the set changes.
func (t transfer) unlockFolder(i int) (bool, error) {
	f := t.set[i]
	if f.Before.Kind != change.Folder || f.Before.Mode == 0 || f.Before.Mode&0o700 == 0o700 || !t.isFolder(f.Path) {
		return false, nil
	}
	return true, writeError(f.Path, t.files.ChmodFolder(f.Path, f.Before.Mode|0o700))
}

func (t transfer) setFolderMode(i int) (bool, error) {
	f := t.set[i]
	if f.After.Kind != change.Folder || f.After.Mode == 0 {
		return false, nil
	}
	now, err := look(t.files, f.Path)
	if err != nil || now.Kind != change.Folder || now.Mode == f.After.Mode {
		return false, err
	}
	return true, writeError(f.Path, t.files.ChmodFolder(f.Path, f.After.Mode))
}

func (t transfer) isFolder(name string) bool {
	now, err := look(t.files, name)
	return err == nil && now.Kind == change.Folder
}

// remove takes away what stands at a path, if nothing of its sort is to follow.
// A folder that holds anything else stays.
func (t transfer) remove(i int) (bool, error) {
	f := t.set[i]
	if !f.Before.Exists() || isLeaf(f.Before) == isLeaf(f.After) && f.After.Exists() {
		return false, nil
	}
	now, err := look(t.files, f.Path)
	switch {
	case err != nil, !now.Exists(), !isLeaf(f.Before) && isLeaf(now), isLeaf(f.Before) && holds(now, f.After):
		return false, err
	case !isLeaf(f.Before):
		// "Not empty" counts as fs.ErrExist on every system.
		if err := t.files.Remove(f.Path); err != nil && !errors.Is(err, fs.ErrExist) {
			return false, writeError(f.Path, err)
		}
		return true, nil
	case !holds(now, f.Before):
		return false, staleError(f)
	}
	if err := t.sweepFile(i); err != nil {
		return false, err
	}
	aside := t.swapName(i)
	if err := t.files.RenameNew(f.Path, aside); err != nil {
		return false, writeError(f.Path, err)
	}
	refusal, err := t.checkDisplaced(f, aside, f.Before)
	if refusal == nil {
		return true, err
	}
	_ = t.files.RenameNew(aside, f.Path) // if a later save has the name, the sweep keeps this one beside it
	return false, refusal
}

// place puts a staged file or a folder where it belongs.
func (t transfer) place(i int) (bool, error) {
	f := t.set[i]
	if !f.After.Exists() {
		return false, nil
	}
	now, err := look(t.files, f.Path)
	switch {
	case err != nil, f.After.Kind == change.Folder && now.Kind == change.Folder:
		return false, err
	case f.After.Kind == change.Folder:
		mode := f.After.Mode | 0o700
		if f.After.Mode == 0 {
			mode = fs.ModePerm
		}
		err = t.files.Mkdir(f.Path, mode)
		if errors.Is(err, fs.ErrExist) && !now.Exists() { // it is there, spelled in another case
			return false, nil
		}
	case !holds(now, f.Before):
		return false, staleError(f)
	case isLeaf(now):
		return t.replace(i)
	default:
		err = t.files.RenameNew(t.swapName(i), f.Path)
	}
	if errors.Is(err, fs.ErrExist) {
		return false, errOccupied.With("path", workspace.Spell(f.Path))
	}
	return err == nil, writeError(f.Path, err)
}

// replace swaps a staged file with the one in its place, and checks what came out.
func (t transfer) replace(i int) (bool, error) {
	f, swap := t.set[i], t.swapName(i)
	if err := t.exchange(i); errors.Is(err, ErrStale) {
		return false, err
	} else if err != nil {
		return true, err
	}
	refusal, err := t.checkDisplaced(f, swap, f.Before)
	if refusal == nil {
		return true, err
	}
	// A person saved it just now, or is about to, so it goes back.
	if err := t.exchange(i); err != nil {
		return true, err
	}
	if again, err := t.checkDisplaced(f, swap, f.After); err != nil {
		return true, err
	} else if again != nil { // and saved again: the later save gets the name, and the sweep keeps the other beside it
		return true, errors.Join(staleError(f), t.exchange(i))
	}
	return false, refusal
}

// exchange swaps a file with its staged one. A disk that can't do that at once has the file moved
// out first, so that no rename lands on a save. The name is then free for an instant.
func (t transfer) exchange(i int) error {
	f, swap, spare := t.set[i], t.swapName(i), t.draftName(i)
	err := t.files.Exchange(swap, f.Path, spare)
	if !errors.Is(err, errors.ErrUnsupported) {
		return writeError(f.Path, err)
	}
	if err := t.files.Rename(f.Path, spare); err != nil {
		return writeError(f.Path, err)
	}
	switch err := t.files.RenameNew(swap, f.Path); {
	case errors.Is(err, fs.ErrExist): // a save has taken the name, and the sweep judges what came out before it
		return errors.Join(staleError(f), writeError(f.Path, t.files.Rename(spare, swap)))
	case err != nil:
		return writeError(f.Path, errors.Join(err, t.files.RenameNew(spare, f.Path)))
	}
	return writeError(f.Path, t.files.Rename(spare, swap))
}

// checkWriters refuses a file that is open for writing before any is swapped. To
// find it only half-way would leave the others in place while it is waited for.
func (t transfer) checkWriters(indexes []int) error {
	for _, i := range indexes {
		if f := t.set[i]; f.Before.Kind == change.Regular && !t.files.AwaitWriters(f.Path) {
			return errOpenForWriting.With("path", workspace.Spell(f.Path))
		}
	}
	return nil
}

// checkDisplaced looks at what has just been moved from f's path to a name. If that
// must go back, since it is not the expected file or may yet change, refusal says why.
func (t transfer) checkDisplaced(f change.File, name string, expected change.Version) (refusal, err error) {
	settled := t.files.AwaitWriters(name)
	switch now, err := look(t.files, name); {
	case err != nil:
		return nil, err
	case !settled:
		return errOpenForWriting.With("path", workspace.Spell(f.Path)), nil
	case !now.SameContent(expected):
		return staleError(f), nil
	}
	return nil, nil
}

// sync makes the changes durable.
func (t transfer) sync() error {
	synced := map[string]bool{}
	for i, f := range t.set {
		for _, folder := range []string{path.Dir(f.Path), path.Dir(t.swapName(i))} {
			if above, listed := t.set.Find(folder); synced[folder] || listed && above.After.Kind != change.Folder {
				continue
			}
			synced[folder] = true
			if err := t.files.SyncDir(folder); err != nil && (folder == "." || t.isFolder(folder)) {
				return writeError(folder, err)
			}
		}
	}
	return nil
}

func staleError(f change.File) error { return ErrStale.With("files", workspace.Spell(f.Path)) }

func writeError(name string, err error) error {
	if err == nil {
		return nil
	}
	return errWrite.With("path", workspace.Spell(name)).Because(reason(err))
}
