package workspace

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

const zfsMagic = 0x2fc12fc1

// Local file systems that update a folder's times with every change to its entries.
var stampingFileSystems = []uint32{
	unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, zfsMagic, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC,
}

func stampsFolders(dir *os.File) bool {
	return slices.Contains(stampingFileSystems, fileSystemOf(handle(dir.Fd())))
}

// fileSystemOf returns 0 if the system won't say.
func fileSystemOf(file handle) uint32 {
	var raw unix.Statfs_t
	_ = unix.Fstatfs(int(file), &raw)
	return uint32(raw.Type)
}

// stampsWrites asks for a read lease, and gives it straight back. Linux grants
// none while the file is open or mapped for writing, nor where it can't tell.
// A map that is made later changes the file's times with its first write, except on tmpfs.
func stampsWrites(file handle) bool {
	if fileSystemOf(file) == unix.TMPFS_MAGIC {
		return false
	}
	if _, err := unix.FcntlInt(uintptr(file), unix.F_SETLEASE, unix.F_RDLCK); err != nil {
		return false
	}
	_, err := unix.FcntlInt(uintptr(file), unix.F_SETLEASE, unix.F_UNLCK)
	return err == nil
}
