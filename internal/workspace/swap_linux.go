package workspace

import (
	"errors"
	"os"
	"path"
	"slices"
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
		gone = !hasWriter(uintptr(file))
		for pause := time.Millisecond; !gone && pause <= longestWriterPause; pause *= 2 {
			time.Sleep(pause)
			gone = !hasWriter(uintptr(file))
		}
		return file.Close()
	})
	return gone
}

// longestWriterPause is the last of the doubling pauses, which come to half a second.
const longestWriterPause = 256 * time.Millisecond

// hasWriter asks for a read lease, which is refused while there is a writer. Closing the file gives it up.
func hasWriter(file uintptr) bool {
	if _, err := unix.FcntlInt(file, unix.F_SETLEASE, unix.F_RDLCK); !errors.Is(err, unix.EAGAIN) {
		return false
	}
	// A network disk refuses in the same way whenever its server has not delegated the file.
	var disk unix.Statfs_t
	network := []uint32{unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC}
	return unix.Fstatfs(int(file), &disk) == nil && !slices.Contains(network, uint32(disk.Type))
}
