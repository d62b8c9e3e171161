//go:build unix

package workspace

import (
	"errors"
	"os"
	"path"

	"golang.org/x/sys/unix"
)

func (w *Workspace) exchange(fromDir, toDir *os.File, from, to, _ string) error {
	return renameWith(fromDir, toDir, from, to, renameSwap)
}

func (w *Workspace) renameNew(fromDir, toDir *os.File, from, to string) error {
	return renameWith(fromDir, toDir, from, to, renameExclusive)
}

func renameWith(fromDir, toDir *os.File, from, to string, flag uint32) error {
	err := uninterrupted(func() error {
		return renameAt(int(fromDir.Fd()), path.Base(from), int(toDir.Fd()), path.Base(to), flag)
	})
	if errors.Is(err, unix.EINVAL) { // the answer of a file system that doesn't know the flag
		err = errors.ErrUnsupported
	}
	if err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}

func linkAt(fromDir, toDir *os.File, from, to string) error {
	return uninterrupted(func() error {
		return unix.Linkat(int(fromDir.Fd()), path.Base(from), int(toDir.Fd()), path.Base(to), 0)
	})
}
