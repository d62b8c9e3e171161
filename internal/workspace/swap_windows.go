package workspace

import (
	"errors"
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

var replaceFile = windows.NewLazySystemDLL("kernel32.dll").NewProc("ReplaceFileW")

func (w *Workspace) exchange(_, _ *os.File, staged, target, spare string) error {
	var names [3]*uint16
	for i, rel := range []string{target, staged, spare} {
		// ReplaceFile would follow a link, and refuses a read-only file.
		if info, err := w.Lstat(rel); err == nil && (info.Mode()&fs.ModeSymlink != 0 || info.Mode()&0o200 == 0) {
			return errors.ErrUnsupported
		}
		var err error
		if names[i], err = windows.UTF16PtrFromString(extendedPath(w.abs(rel))); err != nil {
			return err
		}
	}
	const ignoreMergeErrors = 2
	done, _, err := replaceFile.Call(uintptr(unsafe.Pointer(names[0])), uintptr(unsafe.Pointer(names[1])), uintptr(unsafe.Pointer(names[2])), ignoreMergeErrors, 0, 0)
	if done != 0 {
		if err := w.Rename(spare, staged); err != nil {
			return errors.New(err.Error()) // not one that patiently would repeat the swap for
		}
		return nil
	}
	if errors.Is(err, windows.ERROR_UNABLE_TO_MOVE_REPLACEMENT_2) { // it stopped half-way
		err = errors.Join(err, w.Rename(spare, target))
	}
	return &os.LinkError{Op: "replace", Old: staged, New: target, Err: err}
}

func (w *Workspace) renameNew(_, _ *os.File, from, to string) error {
	source, sourceErr := windows.UTF16PtrFromString(extendedPath(w.abs(from)))
	target, targetErr := windows.UTF16PtrFromString(extendedPath(w.abs(to)))
	err := errors.Join(sourceErr, targetErr)
	if err == nil {
		err = windows.MoveFileEx(source, target, 0)
	}
	if err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}

// hasWriter opens a file without sharing it with writers. Most of them keep a file
// from being moved at all, but some, such as Node, allow that.
func hasWriter(dir *os.File, name string) bool {
	file, err := openSharing(dir, name, windows.FILE_READ_DATA, windows.FILE_NON_DIRECTORY_FILE, windows.FILE_SHARE_READ|windows.FILE_SHARE_DELETE)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}

// linkAt is never needed, as every disk of Windows can refuse to replace a file.
func linkAt(_, _ *os.File, _, _ string) error { return errors.ErrUnsupported }
