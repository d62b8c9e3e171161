package workspace

import (
	"errors"
	"io/fs"
	"os"
	"time"
)

// An editor may save a file at any moment, also just after we have looked at
// it. The renames in this file destroy nothing, so their caller can look again
// at what they displaced.

// Exchange swaps two files. spare is a free name beside the first, which Windows
// needs for a moment. Where the disk can't swap, the error matches [errors.ErrUnsupported].
func (w *Workspace) Exchange(staged, target, spare string) error {
	return w.between(staged, target, func(fromDir, toDir *os.File) error { return w.exchange(fromDir, toDir, staged, target, spare) })
}

// RenameNew moves a file to a name that must be free.
func (w *Workspace) RenameNew(from, to string) error {
	err := w.between(from, to, func(fromDir, toDir *os.File) error { return w.renameNew(fromDir, toDir, from, to) })
	if !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	// A hard link never replaces anything either.
	if err := w.between(from, to, func(fromDir, toDir *os.File) error { return linkAt(fromDir, toDir, from, to) }); err == nil {
		return w.Remove(from)
	}
	if _, err := w.Lstat(to); err == nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: fs.ErrExist}
	}
	return w.Rename(from, to)
}

// longestWriterPause is the last of the doubling pauses for a writer, which come to half a second.
const longestWriterPause = 256 * time.Millisecond

// AwaitWriters waits a moment for programs that have a file open for writing.
// One that opened it just before it was displaced has yet to save into it.
// It reports false if one is known to be left.
func (w *Workspace) AwaitWriters(rel string) (gone bool) {
	gone = true
	_ = w.inFolder(rel, func(dir *os.File, name string) error { // the caller's next look reports any fault
		for pause := time.Millisecond; ; pause *= 2 {
			if gone = !hasWriter(dir, name); gone || pause > longestWriterPause {
				return nil
			}
			time.Sleep(pause)
		}
	})
	return gone
}

// between calls move with the folders of two paths, patiently.
func (w *Workspace) between(from, to string, move func(fromDir, toDir *os.File) error) error {
	return w.inFolder(from, func(fromDir *os.File, _ string) error {
		return w.inFolder(to, func(toDir *os.File, _ string) error {
			return patiently(func() error { return move(fromDir, toDir) })
		})
	})
}
