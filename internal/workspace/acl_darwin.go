package workspace

import (
	"encoding/binary"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The layout of a kauth_filesec, and the one entry that matters here.
const (
	listHeader, listEntry, maxEntries = 44, 24, 128
	entryKind, entryDenies            = 0xf, 2
	rightToDelete                     = 1 << 4
)

// copyAccessList gives file the access list of the file at like.
func (w *Workspace) copyAccessList(like string, file *os.File) error {
	return w.inFolder(like, func(dir *os.File, name string) error {
		model, err := openFileAt(dir, name)
		if err != nil {
			return err
		}
		defer func() { _ = model.Close() }()
		// The answer is its own length, then the list's offset and length, then the list. The last three are what setting takes.
		answer := make([]byte, 12+listHeader+maxEntries*listEntry)
		if err := accessListCall(syscall.SYS_FGETATTRLIST, uintptr(model), answer); err != nil {
			return err
		}
		start := 4 + int(binary.NativeEndian.Uint32(answer[4:]))
		end := start + int(binary.NativeEndian.Uint32(answer[8:]))
		// Under a list that forbids deleting, the copy could not be cleared away.
		if end <= start+listHeader || end > len(answer) || forbidsDeleting(answer[start+listHeader:end]) {
			return nil
		}
		return accessListCall(syscall.SYS_FSETATTRLIST, file.Fd(), answer[4:end])
	})
}

func forbidsDeleting(entries []byte) bool {
	for ; len(entries) >= listEntry; entries = entries[listEntry:] {
		if binary.NativeEndian.Uint32(entries[16:])&entryKind == entryDenies && binary.NativeEndian.Uint32(entries[20:])&rightToDelete != 0 {
			return true
		}
	}
	return false
}

// accessListCall makes a system call that package unix has no function for.
func accessListCall(call, fd uintptr, buffer []byte) error {
	wanted := unix.Attrlist{Bitmapcount: unix.ATTR_BIT_MAP_COUNT, Commonattr: unix.ATTR_CMN_EXTENDED_SECURITY}
	if _, _, errno := syscall.Syscall6(call, fd, uintptr(unsafe.Pointer(&wanted)), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)), 0, 0); errno != 0 {
		return errno
	}
	return nil
}
