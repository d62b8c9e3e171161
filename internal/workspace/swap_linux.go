package workspace

import (
	"errors"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

const (
	renameSwap      = unix.RENAME_EXCHANGE
	renameExclusive = unix.RENAME_NOREPLACE
)

func renameAt(fromDir int, from string, toDir int, to string, flag uint32) error {
	return unix.Renameat2(fromDir, from, toDir, to, uint(flag))
}

// hasWriter asks for a read lease, which is refused while there is a writer. Closing the file gives it up.
func hasWriter(dir *os.File, name string) bool {
	file, err := openFileAt(dir, name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	if _, err := unix.FcntlInt(uintptr(file), unix.F_SETLEASE, unix.F_RDLCK); !errors.Is(err, unix.EAGAIN) {
		return false
	}
	// A network disk refuses in the same way whenever its server has not delegated the file.
	var disk unix.Statfs_t
	network := []uint32{unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC}
	return unix.Fstatfs(int(file), &disk) == nil && !slices.Contains(network, uint32(disk.Type))
}
