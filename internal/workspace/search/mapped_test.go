//go:build linux || windows

package search

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWritesThroughAMemoryMapAreFound(t *testing.T) {
	findsEachMappedWrite(t, searcher(t, files{"f": "before"}))
}

// findsEachMappedWrite maps the file f, and lets the index at it between writes.
func findsEachMappedWrite(t *testing.T, s *Searcher) {
	file, err := os.OpenFile(filepath.Join(s.workspace.Root(), "f"), os.O_RDWR, 0)
	must(t, err)
	write := mapForWriting(t, file, len("before"))
	must(t, file.Close()) // the map outlives it
	for _, word := range []string{"middle", "latest"} {
		write(word)
		if got := grepFor(t, s, GrepQuery{Pattern: word}); got.Total != 1 {
			t.Fatalf("%s: got %q, want a match", word, got.Text)
		}
		settle(t, s)
		warm(t, s, "")
	}
}
