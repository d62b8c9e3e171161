package workspace

import (
	"os"

	"golang.org/x/sys/unix"
)

// stampsFolders reports whether the file system updates a folder's times with every change to its entries.
func stampsFolders(dir *os.File) bool {
	var raw unix.Statfs_t
	return unix.Fstatfs(int(dir.Fd()), &raw) == nil && unix.ByteSliceToString(raw.Fstypename[:]) == "apfs"
}

// stampsWrites has to assume so: macOS tells who has a file mapped only by going through every process.
func stampsWrites(handle) bool { return true }
