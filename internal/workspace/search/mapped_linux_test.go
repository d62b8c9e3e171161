package search

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func mapForWriting(t *testing.T, file *os.File, size int) (write func(string)) {
	data, err := unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	must(t, err)
	t.Cleanup(func() { must(t, unix.Munmap(data)) })
	return func(text string) { copy(data, text) }
}

func TestMapMadeAfterIndexingIsSeen(t *testing.T) {
	s := searcher(t, files{"f": "before"})
	settle(t, s)
	warm(t, s, "")
	findsEachMappedWrite(t, s)
}
