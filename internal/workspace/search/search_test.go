package search

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/mask"
)

type files = map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func searcherAt(t testing.TB, dir string) *Searcher {
	t.Helper()
	ws, err := workspace.Open(dir, workspace.Policy{})
	must(t, err)
	s := New(ws, mask.New(mask.Key("key"), new(mask.Known), ws))
	t.Cleanup(func() {
		s.Close()
		must(t, ws.Close())
	})
	return s
}

func searcher(t *testing.T, tree files) *Searcher {
	t.Helper()
	s := searcherAt(t, t.TempDir())
	for name, content := range tree {
		put(t, s, name, content)
	}
	return s
}

func put(t *testing.T, s *Searcher, name, content string) {
	t.Helper()
	name = filepath.Join(s.workspace.Root(), name)
	must(t, os.MkdirAll(filepath.Dir(name), 0o750))
	must(t, os.WriteFile(name, []byte(content), 0o600))
}

func grepFor(t testing.TB, s *Searcher, query GrepQuery) Result {
	t.Helper()
	result, err := s.Grep(t.Context(), query)
	must(t, err)
	return result
}

func says(t *testing.T, result Result, lines ...string) {
	t.Helper()
	if diff := cmp.Diff(lines, strings.Split(result.Text, "\n")); diff != "" {
		t.Error(diff)
	}
}

func TestGrepShowsContextAndPages(t *testing.T) {
	s := searcher(t, files{"a/x.txt": "1\nhit\n3\n4\n5\n6\nhit\nhit\n9\n", "a.txt": "hit\r\nend"})
	all := grepFor(t, s, GrepQuery{Pattern: "hit", Context: 1})
	says(t, all, "a/x.txt", "1-1", "2:hit", "3-3", "--", "6-6", "7:hit", "8:hit", "9-9", "a.txt", "1:hit", "2-end", "4 matching lines.")
	if all.Total != 4 || all.Truncated || !slices.Equal(all.Paths, []string{"a/x.txt", "a.txt"}) {
		t.Errorf("got %+v", all)
	}
	middle := grepFor(t, s, GrepQuery{Pattern: "hit", Context: 1, Offset: 1, Limit: 1})
	says(t, middle, "a/x.txt", "6-6", "7:hit", "Shown: 2-2 of 4 matching lines. For more, repeat with offset=2.")
	if middle.Total != 4 || !middle.Truncated || len(middle.Paths) != 1 {
		t.Errorf("got %+v", middle)
	}
	says(t, grepFor(t, s, GrepQuery{Pattern: "hit", Offset: 3}), "a.txt", "1:hit", "Shown: 4-4 of 4 matching lines.")
	says(t, grepFor(t, s, GrepQuery{Pattern: "hit", Offset: 4}), "4 matching lines in all, so offset 4 is past the end.")
	says(t, grepFor(t, s, GrepQuery{Pattern: "^HIT$", Regex: true, IgnoreCase: true, Path: "a.txt"}), "a.txt", "1:hit", "1 matching line.")
}

func TestGrepSaysWhatItSkipped(t *testing.T) {
	s := searcher(t, files{
		".gitignore": "out/\n", "out/a.txt": "word", ".env": "word", ".git/config": "word",
		"logo.png": "word\x00", "old.txt": "word \xcc\xec", ".hidden": "word",
	})
	says(t, grepFor(t, s, GrepQuery{Pattern: "word"}), ".hidden", "1:word", "old.txt", "1:word \uFFFD", "2 matching lines.",
		"Skipped files and folders: 2 secret, 1 ignored by .gitignore (include_ignored adds them), 1 binary.",
		"Invalid text in 1 file (old.txt), where only the valid parts can match. Pass the right encoding, such as gbk.")
	if got := grepFor(t, s, GrepQuery{Pattern: "word", IncludeIgnored: true}).Paths; !slices.Equal(got, []string{".hidden", "old.txt", "out/a.txt"}) {
		t.Errorf("with ignored files: %v", got)
	}
	says(t, grepFor(t, s, GrepQuery{Pattern: "word", Path: "out"}), "out/a.txt", "1:word", "1 matching line.")
}

func TestGrepSeesTextAsAReadDoes(t *testing.T) {
	s := searcher(t, files{"gbk": "\xcc\xec\r\n", "marked": "\xef\xbb\xbf天\n", "wide": "\xff\xfe\x29\x59\r\x00\n\x00"})
	says(t, grepFor(t, s, GrepQuery{Pattern: "^天$", Regex: true, Encoding: "gbk"}), "gbk", "1:天", "marked", "1:天", "wide", "1:天", "3 matching lines.")
	if got := grepFor(t, s, GrepQuery{Pattern: "天"}); got.Total != 2 || !strings.Contains(got.Text, "encoding") {
		t.Errorf("got %+v", got)
	}
}

func TestFruitlessLiteralThatLooksLikeARegex(t *testing.T) {
	s := searcher(t, files{"a": "x|y"})
	for pattern, hinted := range map[string]bool{`foo|bar`: true, `func \w+`: true, `a.*b`: true, `^import`: true, `x|y`: false, `f(x)`: false, `a.b`: false, `(.*`: false} {
		if got := grepFor(t, s, GrepQuery{Pattern: pattern}); strings.Contains(got.Text, "regex=true") != hinted {
			t.Errorf("%s: %s", pattern, got.Text)
		}
	}
}

func TestMatchInALongLineShowsAWindow(t *testing.T) {
	for _, before := range []int{1000, blockSize/3 - 1, blockSize / 3, blockSize} {
		line := strings.Repeat("天", before) + "needle" + strings.Repeat("地", before)
		s := searcher(t, files{"f": "first\n" + line + "\r\nlast needle\n"})
		for _, query := range []GrepQuery{{Pattern: "needle"}, {Pattern: "NEEDLE", IgnoreCase: true}, {Pattern: `[m-o]e+[c-e][k-m]\w(地+)?$`, Regex: true}} {
			got := grepFor(t, s, query)
			if got.Total != 2 || !strings.Contains(got.Text, "天needle地") || !strings.Contains(got.Text, "\n3:last needle\n") ||
				strings.Contains(got.Text, "\uFFFD") || strings.Contains(got.Text, "Invalid") || len(got.Text) > 1000 {
				t.Fatalf("%+v after %d characters: %+v", query, before, got)
			}
			offset := 3*before - 165
			if !strings.Contains(got.Text, fmt.Sprintf("[offset %d of %d bytes]", offset, len(line))) {
				t.Fatalf("no offset %d in %s", offset, got.Text)
			}
		}
	}
}

func TestPagesStayWithinAReplyAndMissNothing(t *testing.T) {
	const lines = 3000
	s := searcher(t, files{"f": strings.Repeat("hit "+strings.Repeat("é", 60)+"\nmiss\n", lines)})
	seen := 0
	for more := true; more; {
		got := grepFor(t, s, GrepQuery{Pattern: "hit", Context: 2, Limit: lines, Offset: seen})
		if got.Total != lines || len(got.Text) > 64<<10 || !utf8.ValidString(got.Text) || !strings.Contains(got.Text, fmt.Sprintf("\n%d:hit", 2*seen+1)) {
			t.Fatalf("at %d: total %d in %d bytes", seen, got.Total, len(got.Text))
		}
		seen, more = seen+strings.Count(got.Text, ":hit"), got.Truncated
	}
	if seen != lines {
		t.Errorf("saw %d lines", seen)
	}
}

func TestContextReachesAcrossBlocksAndLongLines(t *testing.T) {
	filler := strings.Repeat("1234567\n", blockSize/8-1)
	s := searcher(t, files{"f": filler + "earlier\nhit\n" + strings.Repeat("x", 2*blockSize) + "\nlater\n" + filler})
	n := blockSize / 8
	says(t, grepFor(t, s, GrepQuery{Pattern: "hit", Context: 2}), "f",
		fmt.Sprint(n-1, "-1234567"), fmt.Sprint(n, "-earlier"), fmt.Sprint(n+1, ":hit"),
		fmt.Sprintf("%d-%s… [offset 0 of %d bytes]", n+2, strings.Repeat("x", windowBytes), 2*blockSize), fmt.Sprint(n+3, "-later"),
		"1 matching line.", "Long lines are shown in part. read_files with start_line and offset (in bytes) gives more.")
	says(t, grepFor(t, s, GrepQuery{Pattern: "later"}), "f", fmt.Sprint(n+3, ":later"), "1 matching line.")
}

func TestHugeLineIsSearchedInBoundedMemory(t *testing.T) {
	var used []uint64
	for range 3 { // under the race detector, pools drop their buffers at random
		s := searcher(t, files{"f": strings.Repeat("x", 2*maxIndexedFile) + "needle"})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := grepFor(t, s, GrepQuery{Pattern: "needle"})
		runtime.ReadMemStats(&after)
		if used = append(used, after.TotalAlloc-before.TotalAlloc); !strings.Contains(got.Text, "xneedle [offset") {
			t.Fatalf("got %s, want the line's end", got.Text)
		}
	}
	if slices.Min(used) > 2<<20 {
		t.Errorf("got %v bytes allocated, want at most 2 MiB", used)
	}
}

func TestSecondPassShowsFilesAsTheyAreByThen(t *testing.T) {
	s := searcher(t, files{"changed": "hit\nhit\n", "deleted": "hit\n", "kept": "hit\n"})
	g, err := s.newGrep(GrepQuery{Pattern: "hit"})
	must(t, err)
	must(t, s.each(t.Context(), g.scope, g.visit))
	put(t, s, "changed", "miss\nhit again\n")
	must(t, s.workspace.Remove("deleted"))
	g.scope.late = true
	late, cancel := context.WithDeadline(t.Context(), time.Now())
	defer cancel()
	says(t, g.show(late), "changed", "2:hit again", "kept", "1:hit",
		"Incomplete: time ran out before every file was seen. Narrow the search with path or glob. So far: 2 matching lines.",
		"Skipped files and folders: 1 unreadable (deleted).")
}

func TestLinksAreNotFollowed(t *testing.T) {
	s := searcher(t, files{".env": "word"})
	name := filepath.Join(s.workspace.Root(), "alias")
	_ = os.Symlink(".env", name)
	if _, err := os.Readlink(name); err != nil {
		t.Skip("symbolic links can't be made here: Wine has none, and Windows wants a privilege")
	}
	says(t, grepFor(t, s, GrepQuery{Pattern: "word"}), "No matching lines.", "Skipped files and folders: 1 secret, 1 linked (not followed).")
}

func TestRefusals(t *testing.T) {
	s := searcher(t, files{"src/a.go": "", ".git/config": ""})
	for _, c := range []struct {
		query GrepQuery
		code  fault.Code
		words string
	}{
		{GrepQuery{}, fault.Invalid, "empty"},
		{GrepQuery{Pattern: strings.Repeat("a", maxPattern+1)}, fault.TooLarge, "4096"},
		{GrepQuery{Pattern: "a\nb"}, fault.Invalid, "line break"},
		{GrepQuery{Pattern: `a\nb`, Regex: true}, fault.Invalid, "line break"},
		{GrepQuery{Pattern: "f(", Regex: true}, fault.Invalid, "missing closing )"},
		{GrepQuery{Pattern: "(abcdef){1000}", Regex: true}, fault.Invalid, "too large"},
		{GrepQuery{Pattern: "a", Context: maxContext + 1}, fault.Invalid, "context"},
		{GrepQuery{Pattern: "a", Offset: -1}, fault.Invalid, "negative"},
		{GrepQuery{Pattern: "a", Encoding: "klingon"}, fault.Invalid, "klingon"},
		{GrepQuery{Pattern: "a", Glob: "[a"}, fault.Invalid, "malformed"},
		{GrepQuery{Pattern: "a", Glob: strings.Repeat("{a,b}", 30)}, fault.Invalid, "choices"},
		{GrepQuery{Pattern: "a", Path: "Source/a.go"}, fault.NotFound, "src/a.go"},
		{GrepQuery{Pattern: "a", Path: ".git"}, fault.Forbidden, "secret"},
		{GrepQuery{Pattern: "a", Path: ".."}, fault.Forbidden, "outside"},
	} {
		if _, err := s.Grep(t.Context(), c.query); fault.CodeOf(err) != c.code || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%.80v: got %v, want %s with %q", c.query, err, c.code, c.words)
		}
	}
}

func TestOutOfTimeIsAnAnswerAndCancelledIsNot(t *testing.T) {
	s := searcher(t, files{"a": "word"})
	late, cancel := context.WithDeadline(t.Context(), time.Now())
	defer cancel()
	if got, err := s.Grep(late, GrepQuery{Pattern: "word"}); err != nil || !got.Truncated || !strings.HasPrefix(got.Text, "Incomplete: time ran out") {
		t.Errorf("got %+v, %v", got, err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Grep(cancelled, GrepQuery{Pattern: "word"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
