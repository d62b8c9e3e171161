package workspace

import (
	"errors"
	"os"
	"path"
	"time"

	"golang.org/x/sys/unix"
)

const (
	renameSwap      = unix.RENAME_EXCHANGE
	renameExclusive = unix.RENAME_NOREPLACE
)

func renameAt(fromDir int, from string, toDir int, to string, flag uint32) error {
	return unix.Renameat2(fromDir, from, toDir, to, uint(flag))
}

// AwaitWriters waits a moment for programs that have a file open for writing.
// One that opened it just before it was displaced has yet to save into it.
// It reports false if one is known to be left.
func (w *Workspace) AwaitWriters(rel string) (gone bool) {
	gone = true
	_ = w.inFolder(rel, func(dir *os.File, _ string) error { // the caller's next look reports any fault
		file, err := openFileAt(dir, path.Base(rel))
		if err != nil {
			return err
		}
		for pause := time.Millisecond; pause < 100*time.Millisecond; pause *= 2 {
			// A read lease is refused while there is a writer. Closing gives it up.
			_, err := unix.FcntlInt(uintptr(file), unix.F_SETLEASE, unix.F_RDLCK)
			if gone = !errors.Is(err, unix.EAGAIN); gone {
				break
			}
			time.Sleep(pause)
		}
		return file.Close()
	})
	return gone
}
