package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"time"

	"arenabridge/internal/platform/fault"
)

// The methods in this file are the steps from which a changeset is written. They
// take paths that [Workspace.Resolve] has already judged, follow no link, and
// return the errors of package os.

// ErrLink means that a link stands where a resolved path had a folder.
var ErrLink = fault.DefineReason("workspace.became_link", "a folder on the way has become a link")

// Traits are what a file has besides its bytes.
type Traits struct {
	Mode fs.FileMode
	// Umask lets the user's umask narrow Mode, as befits a file that is new.
	Umask bool
	// Like names a file whose owner, group, attributes and access list are
	// copied, as far as the system allows.
	Like string
	// Owner is given to it likewise, if there is no such file.
	Owner *Ownership
}

// CreateSynced writes a new file with the given traits, and syncs it. It fails
// if the name is taken, and leaves nothing behind when it fails.
func (w *Workspace) CreateSynced(rel string, content io.Reader, traits Traits) error {
	return w.inParent(rel, func(dir *os.Root, name string) error {
		file, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, traits.Mode.Perm())
		if err != nil {
			return err
		}
		if traits.Like != "" { // first, so that the bytes are never open to more readers
			_ = w.imitate(rel, file, traits.Like) // best effort: only root may give a file away
		} else {
			_ = traits.Owner.giveTo(file)
		}
		if err := errors.Join(fill(file, content, traits), file.Close()); err != nil {
			return errors.Join(err, remove(dir, name))
		}
		return nil
	})
}

// inFolder is [Workspace.inParent] for the system calls that need a bare folder.
func (w *Workspace) inFolder(rel string, do func(dir *os.File, name string) error) error {
	return w.inParent(rel, func(parent *os.Root, name string) error {
		dir, err := parent.Open(".")
		if err != nil {
			return err
		}
		defer func() { _ = dir.Close() }()
		return do(dir, name)
	})
}

func fill(file *os.File, content io.Reader, traits Traits) error {
	if _, err := io.Copy(file, content); err != nil {
		return err
	}
	if traits.Umask {
		return file.Sync()
	}
	// This undoes the umask. Only a mount that keeps no modes refuses a file's creator.
	if err := file.Chmod(traits.Mode); err != nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return file.Sync()
}

// Rename moves a file, replacing any at the new name.
func (w *Workspace) Rename(from, to string) error {
	return w.between(from, to, func(fromDir, toDir *os.File) error { return w.rename(fromDir, toDir, from, to) })
}

// Remove deletes a file or an empty folder.
func (w *Workspace) Remove(rel string) error {
	return w.inParent(rel, func(dir *os.Root, name string) error {
		return patiently(func() error { return remove(dir, name) })
	})
}

// Mkdir creates one folder, whose parent must exist. The umask narrows its mode.
func (w *Workspace) Mkdir(rel string, mode fs.FileMode) error {
	return w.inParent(rel, func(dir *os.Root, name string) error { return dir.Mkdir(name, mode.Perm()) })
}

// Symlink creates a symbolic link.
func (w *Workspace) Symlink(target, rel string) error {
	return w.inParent(rel, func(dir *os.Root, name string) error { return dir.Symlink(target, name) })
}

// ChmodFolder sets a folder's mode, where folders have one.
func (w *Workspace) ChmodFolder(rel string, mode fs.FileMode) error {
	if onWindows {
		return nil
	}
	return w.inParent(rel, func(dir *os.Root, name string) error {
		if info, err := dir.Lstat(name); err != nil || !info.IsDir() {
			return errors.Join(err, ErrLink)
		}
		return dir.Chmod(name, mode)
	})
}

// Lstat describes a file, a folder, or a link itself.
func (w *Workspace) Lstat(rel string) (info fs.FileInfo, err error) {
	err = w.inParent(rel, func(dir *os.Root, name string) (err error) {
		info, err = dir.Lstat(name)
		return err
	})
	return info, err
}

// SyncDir makes the creations, renames and removals in a folder durable.
func (w *Workspace) SyncDir(rel string) error {
	dir, err := w.openFolder(rel)
	if err != nil {
		return &fs.PathError{Op: "sync", Path: rel, Err: cause(err)}
	}
	return errors.Join(syncFolder(dir), dir.Close())
}

// inParent calls do with the folder that holds rel, and rel's name in it.
func (w *Workspace) inParent(rel string, do func(dir *os.Root, name string) error) error {
	if path.Clean(rel) != rel || path.IsAbs(rel) || path.Base(rel) == ".." {
		return &fs.PathError{Op: "open", Path: rel, Err: fs.ErrInvalid}
	}
	dir := w.root
	for _, name := range elements(path.Dir(rel)) {
		below, err := enter(dir, name)
		if err != nil {
			return &fs.PathError{Op: "open", Path: rel, Err: cause(err)}
		}
		defer func() { _ = below.Close() }()
		dir = below
	}
	return do(dir, path.Base(rel))
}

// enter opens a folder in dir. As os.Root follows a link that stays inside it,
// what was opened must prove to be the entry itself.
func enter(dir *os.Root, name string) (*os.Root, error) {
	entry, err := dir.Lstat(name)
	if err != nil {
		return nil, err
	}
	if entry.Mode()&fs.ModeSymlink != 0 {
		return nil, ErrLink
	}
	below, err := dir.OpenRoot(name + "/.") // the suffix keeps a FIFO from blocking the open
	if err != nil {
		return nil, err
	}
	if opened, err := below.Stat("."); err != nil || !os.SameFile(entry, opened) {
		return nil, errors.Join(ErrLink, below.Close())
	}
	return below, nil
}

// patiently repeats a step for about a second while its file is held open.
func patiently(step func() error) error {
	for pause := 5 * time.Millisecond; ; pause *= 2 {
		if err := step(); !heldOpen(err) || pause > time.Second {
			return err
		}
		time.Sleep(pause)
	}
}
