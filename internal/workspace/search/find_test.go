package search

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"arenabridge/internal/workspace"
)

func TestFind(t *testing.T) {
	s := searcher(t, files{"a.go": "", ".tool.go": "", "src/b.go": "", "src/b_test.go": "", "src/deep/c.ts": "", "src/[id].ts": "", "build/d.go": ""})
	for query, want := range map[FindQuery]string{
		{Glob: "*.go"}:                    ".tool.go a.go build/d.go src/b.go src/b_test.go",
		{Glob: "**/*_test.go"}:            "src/b_test.go",
		{Glob: "./*.go"}:                  ".tool.go a.go",
		{Glob: `src\**\c.{ts,tsx}`}:       "src/deep/c.ts",
		{Glob: "src/deep/"}:               "src/deep/c.ts",
		{Glob: "!*.go"}:                   "src/[id].ts src/deep/c.ts",
		{Glob: "[id].ts"}:                 "src/[id].ts",
		{Glob: `\[id\].*`}:                "src/[id].ts",
		{Glob: "deep/*", Path: "src"}:     "src/deep/c.ts",
		{Glob: "src/deep/*", Path: "src"}: "src/deep/c.ts",
		{Path: "src/b.go"}:                "src/b.go",
		{Glob: filepath.Join(s.workspace.Root(), "build", "*")}: "build/d.go",
	} {
		got, err := s.Find(t.Context(), query)
		must(t, err)
		if lines := strings.Split(got.Text, "\n"); strings.Join(lines[:got.Total], " ") != want || got.Truncated {
			t.Errorf("%+v: got %q, want %s", query, got.Text, want)
		}
	}
}

func TestFindSaysWhatItLeftOut(t *testing.T) {
	s := searcher(t, files{"a.jpg": "", "b.jpg": "", "c.jpg": "", "D.JPG": "", ".ssh/e.jpg": "", "f.pem": ""})
	got, err := s.Find(t.Context(), FindQuery{Glob: "*.jpg", Offset: 1, Limit: 1})
	must(t, err)
	says(t, got, "b.jpg", "Shown: 2-2 of 3 matching files. For more, repeat with offset=2.",
		"Skipped files and folders: 1 secret.", "The glob would match 1 file more in another letter case: D.JPG.")
}

func TestTree(t *testing.T) {
	s := searcher(t, files{".gitignore": "out\n", ".git/HEAD": "", "out/x": "", "src/a/deep.go": "", "src/b.go": "abc", "Zoo.md": ""})
	got, err := s.Tree(t.Context(), "", 2)
	must(t, err)
	says(t, got, ".git/ (secret)", "out/ (ignored)", "src/", "src/a/", "src/b.go (3 B)", ".gitignore (4 B)", "Zoo.md (0 B)")
	got, err = s.Tree(t.Context(), "src", 0)
	must(t, err)
	says(t, got, "src/a/", "src/b.go (3 B)")
}

func TestTreeCutsTheDeepestLevelFirst(t *testing.T) {
	tree := files{"z/last.txt": ""}
	for i := range 600 {
		tree[fmt.Sprintf("a/deep/%0100d", i)] = ""
	}
	got, err := searcher(t, tree).Tree(t.Context(), ".", 9)
	must(t, err)
	if !got.Truncated || len(got.Text) > 64<<10 || !strings.Contains(got.Text, "z/last.txt") || !strings.Contains(got.Text, "Cut short at a/deep/") {
		t.Errorf("%d bytes, ending %q", len(got.Text), got.Text[len(got.Text)-300:])
	}
}

func TestOddNamesStayOnOneLine(t *testing.T) {
	for path, want := range map[string]string{"设计 v2.md": "设计 v2.md", "a\nb": `"a\nb"`, "\xcc\xec": `"\xcc\xec"`} {
		if got := workspace.Spell(path); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
