package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"golang.org/x/sync/errgroup"

	"arenabridge/internal/change"
	"arenabridge/internal/workspace"
)

// syncsAtOnce lets a file system make many files durable with one flush.
const syncsAtOnce = 16

// TemporaryPrefix begins the names of the files that exist only while a changeset is written.
const TemporaryPrefix = ".arenabridge-"

// A file has two temporary names. Under the first it may be half written. Under
// the second it is always whole: staged to go in, or displaced and on its way out.
func (t transfer) draftName(i int) string { return t.temporary(t.home(i), i, "tmp") }
func (t transfer) swapName(i int) string  { return t.temporary(t.home(i), i, "swap") }

func (t transfer) temporary(folder string, i int, ending string) string {
	return path.Join(folder, fmt.Sprintf("%s%s-%d.%s", TemporaryPrefix, t.nonce, i, ending))
}

// home returns the innermost folder above a file that is there on both sides.
func (t transfer) home(i int) string {
	home := path.Dir(t.set[i].Path)
	for folder := home; folder != "."; folder = path.Dir(folder) {
		if above, listed := t.set.Find(folder); listed && above.Before.Kind != above.After.Kind {
			home = path.Dir(folder)
		}
	}
	return home
}

// stage gets each new file and link ready under its swap name.
func (t transfer) stage(indexes []int) error {
	var group errgroup.Group
	group.SetLimit(syncsAtOnce)
	for _, i := range indexes {
		if isLeaf(t.set[i].After) {
			group.Go(func() error { return t.stageFile(i) })
		}
	}
	return group.Wait()
}

func (t transfer) stageFile(i int) error {
	f, draft := t.set[i], t.draftName(i)
	// A rollback finds the very file that was displaced.
	if ready, err := look(t.files, t.swapName(i)); err != nil || ready.SameContent(f.After) && (ready.Mode == f.After.Mode || !f.Before.SameContent(f.After)) {
		return err
	}
	err := t.sweepFile(i)
	if err != nil {
		return err
	}
	if f.After.Kind == change.Link {
		err = writeError(f.Path, t.files.Symlink(f.After.Target, draft))
	} else {
		err = t.write(f, draft)
	}
	if err != nil {
		return err
	}
	return writeError(f.Path, t.files.Rename(draft, t.swapName(i)))
}

// write makes f's new file. Its owner and attributes come from the file that it
// continues, which is still there, or else from the record.
func (t transfer) write(f change.File, name string) error {
	now, err := look(t.files, f.Path)
	if err != nil {
		return err
	}
	traits := workspace.Traits{Mode: modeFor(f, now), Like: f.MovedFrom, Owner: f.After.Owner}
	if traits.Like == "" && now.Kind == change.Regular {
		traits.Like = f.Path
	}
	traits.Umask = t.patch && traits.Like == ""
	content, err := openChecked(f.After)
	if err == nil {
		err = errors.Join(t.files.CreateSynced(name, content, traits), content.Close())
	}
	if errors.Is(err, errDamaged) {
		return err
	}
	return writeError(f.Path, err)
}

// sweep clears away the transfer's temporary files.
func (t transfer) sweep() error {
	for i, f := range t.set {
		if isLeaf(f.Before) || isLeaf(f.After) {
			if err := t.sweepFile(i); err != nil {
				return err
			}
		}
	}
	return nil
}

// sweepFile deletes only what the record holds. Anything else that was
// displaced is a person's save, and is kept beside their file.
func (t transfer) sweepFile(i int) error {
	f, swap := t.set[i], t.swapName(i)
	if err := t.discard(t.draftName(i)); err != nil {
		return err
	}
	switch left, err := look(t.files, swap); {
	case err != nil || !left.Exists():
		return err
	case left.SameContent(f.Before) || left.SameContent(f.After):
		return writeError(swap, t.files.Remove(swap))
	}
	kept := fmt.Sprintf("%.200s.saved-meanwhile-%s", path.Base(f.Path), t.nonce)
	return writeError(f.Path, t.files.RenameNew(swap, path.Join(path.Dir(swap), kept)))
}

// discard looks first, as a read-only disk refuses to remove even what isn't there.
func (t transfer) discard(name string) error {
	left, err := look(t.files, name)
	if err != nil || !left.Exists() {
		return err
	}
	if err := t.files.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return writeError(name, err)
	}
	return nil
}
