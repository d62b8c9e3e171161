package search

import (
	"os"
	"testing"

	"golang.org/x/sys/windows"
)

func mapForWriting(t *testing.T, file *os.File, size int) (write func(string)) {
	mapping, err := windows.CreateFileMapping(windows.Handle(file.Fd()), nil, windows.PAGE_READWRITE, 0, 0, nil)
	must(t, err)
	view, err := windows.MapViewOfFile(mapping, windows.FILE_MAP_WRITE, 0, 0, uintptr(size))
	must(t, err)
	t.Cleanup(func() {
		must(t, windows.UnmapViewOfFile(view))
		must(t, windows.CloseHandle(mapping))
	})
	return func(text string) {
		must(t, windows.WriteProcessMemory(windows.CurrentProcess(), view, &[]byte(text)[0], uintptr(len(text)), nil))
	}
}
