package search

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/search/trigram"
)

// settle waits until the file system's clock has moved on from every write.
func settle(t *testing.T, s *Searcher) {
	t.Helper()
	must(t, s.workspace.Scan(t.Context(), workspace.WalkOptions{}, func(n workspace.Node) error {
		stamp, err := n.Stamp()
		for err == nil && !stamp.Settled(time.Now()) {
			time.Sleep(10 * time.Millisecond)
		}
		return err
	}))
}

// needsIndex skips a test where no file can be indexed, as on tmpfs.
func needsIndex(t *testing.T) {
	t.Helper()
	file, err := searcher(t, files{"f": ""}).workspace.OpenFile("f")
	must(t, err)
	defer file.Close()
	if !file.StampsWrites() {
		t.Skip("the temporary folder's file system can't tell of writes through a memory map")
	}
}

// warm indexes all that a search of glob covers.
func warm(t testing.TB, s *Searcher, glob string) {
	t.Helper()
	s.index.learner.Wait()
	grepFor(t, s, GrepQuery{Pattern: "a text that no file has", Glob: glob})
	s.index.learner.Wait()
}

func TestIndexIsUsedAndChangesNoAnswer(t *testing.T) {
	needsIndex(t)
	s := searcher(t, files{
		"plain": "alpha", "binary": "alpha\x00", "gbk": "\xcc\xec\xb5\xd8", "wide": "\xff\xfea\x00l\x00p\x00h\x00a\x00",
		"odd": "\u212Aelvin", "long": strings.Repeat("x", blockSize-3) + "alpha",
	})
	queries := []GrepQuery{{Pattern: "alpha"}, {Pattern: "omega"}, {Pattern: "KELVIN", IgnoreCase: true}, {Pattern: "天地", Encoding: "gbk"}}
	var cold []string
	for _, query := range queries {
		cold = append(cold, grepFor(t, searcherAt(t, s.workspace.Root()), query).Text)
	}
	settle(t, s)
	warm(t, s, "")
	if len(s.index.files) != 6 {
		t.Fatalf("%d files were indexed", len(s.index.files))
	}
	for i, query := range queries {
		if got := grepFor(t, s, query).Text; got != cold[i] {
			t.Errorf("%+v: got %q, and without the index %q", query, got, cold[i])
		}
	}
	s.index.files["plain"].filter = trigram.Filter{0}
	if got := grepFor(t, s, GrepQuery{Pattern: "alpha", Path: "plain"}); got.Total != 0 {
		t.Error("a file that its filter rules out was read all the same")
	}
}

func TestPatternThatCouldBePartOfAMaskUsesTheIndexOnFilesWithNone(t *testing.T) {
	needsIndex(t)
	s := searcher(t, files{"f": "error 404"})
	settle(t, s)
	warm(t, s, "")
	s.index.files["f"].filter = trigram.Filter{0}
	for _, want := range []int{1, 0} { // the first finds that the file holds no secret
		if got := grepFor(t, s, GrepQuery{Pattern: "404"}); got.Total != want {
			t.Errorf("got %d matches, want %d", got.Total, want)
		}
	}
}

func TestRewriteAtTheSameSizeAndTimeIsFound(t *testing.T) {
	s := searcher(t, files{"f": "word-000"})
	name := filepath.Join(s.workspace.Root(), "f")
	info, err := os.Stat(name)
	must(t, err)
	for i := 1; i <= 200; i++ { // far faster than the clock ticks
		word := fmt.Sprintf("word-%03d", i)
		put(t, s, "f", word)
		must(t, os.Chtimes(name, time.Time{}, info.ModTime()))
		if got := grepFor(t, s, GrepQuery{Pattern: word}); got.Total != 1 {
			t.Fatalf("%s: %s", word, got.Text)
		}
		s.index.learner.Wait()
	}
}

func TestRewriteOfAnIndexedFileIsFoundThoughItsTimeIsSetBack(t *testing.T) {
	s := searcher(t, files{"f": "before"})
	name := filepath.Join(s.workspace.Root(), "f")
	info, err := os.Stat(name)
	must(t, err)
	settle(t, s)
	warm(t, s, "")
	put(t, s, "f", "latest")
	must(t, os.Chtimes(name, time.Time{}, info.ModTime()))
	if got := grepFor(t, s, GrepQuery{Pattern: "latest"}); got.Total != 1 {
		t.Error(got.Text)
	}
}

func TestFileWrittenJustNowIsNotIndexed(t *testing.T) {
	s := searcher(t, files{"f": "word"})
	must(t, os.Chtimes(filepath.Join(s.workspace.Root(), "f"), time.Time{}, time.Now().Add(time.Hour))) // so it stays fresh
	if warm(t, s, ""); len(s.index.files) != 0 {
		t.Error("it was indexed")
	}
}

func TestFullIndexStaysCappedAndMovesOn(t *testing.T) {
	tree := files{}
	for i := range 20 {
		tree[fmt.Sprintf("%d.old", i)], tree[fmt.Sprintf("%d.new", i)] = "word", "word"
	}
	s := searcher(t, tree)
	s.index.capacity = 2000
	settle(t, s)
	warm(t, s, "*.old")
	if got := grepFor(t, s, GrepQuery{Pattern: "word"}); got.Total != 40 {
		t.Errorf("got %d matches", got.Total)
	}
	for range idleSearches + 2 {
		if warm(t, s, "*.new"); s.index.size > s.index.capacity || len(s.index.files) == 0 {
			t.Fatalf("%d files in %d bytes", len(s.index.files), s.index.size)
		}
	}
	for path := range s.index.files {
		if !strings.HasSuffix(path, ".new") {
			t.Errorf("%s is still indexed", path)
		}
	}
}
