package workspace

import (
	"os"

	"golang.org/x/sys/unix"
)

const (
	renameSwap      = unix.RENAME_SWAP
	renameExclusive = unix.RENAME_EXCL
)

func renameAt(fromDir int, from string, toDir int, to string, flag uint32) error {
	return unix.RenameatxNp(fromDir, from, toDir, to, flag)
}

// hasWriter knows of none: macOS can't tell who has a file open for writing.
func hasWriter(*os.File, string) bool { return false }
