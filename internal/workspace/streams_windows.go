package workspace

import (
	"errors"
	"io"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	findFirstStream = windows.NewLazySystemDLL("kernel32.dll").NewProc("FindFirstStreamW")
	findNextStream  = windows.NewLazySystemDLL("kernel32.dll").NewProc("FindNextStreamW")
)

// copyStreams copies a file's alternate data streams, such as the mark of a download.
// ReplaceFile keeps those by itself, but a file that is moved or read-only doesn't go through it.
func (w *Workspace) copyStreams(from, to string) error {
	source, target := extendedPath(w.abs(from)), extendedPath(w.abs(to))
	name, err := windows.UTF16PtrFromString(source)
	if err = errors.Join(err, findFirstStream.Find(), findNextStream.Find()); err != nil {
		return err
	}
	var found struct { // WIN32_FIND_STREAM_DATA
		_    int64
		name [windows.MAX_PATH + 36]uint16
	}
	search, _, _ := findFirstStream.Call(uintptr(unsafe.Pointer(name)), 0, uintptr(unsafe.Pointer(&found)), 0)
	if windows.Handle(search) == windows.InvalidHandle { // this disk has no streams
		return nil
	}
	for more := uintptr(1); more != 0; more, _, _ = findNextStream.Call(search, uintptr(unsafe.Pointer(&found))) {
		if stream := windows.UTF16ToString(found.name[:]); stream != "::$DATA" && stream != "" {
			err = errors.Join(err, copyStream(source+stream, target+stream))
		}
	}
	return errors.Join(err, windows.FindClose(windows.Handle(search)))
}

func copyStream(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
