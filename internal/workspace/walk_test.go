package workspace_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/google/go-cmp/cmp"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

// scan returns the sorted paths of what was visited and not ignored.
func scan(t *testing.T, w *workspace.Workspace, options workspace.WalkOptions, visit func(workspace.Node) error) (paths []string, err error) {
	var mu sync.Mutex
	err = w.Scan(t.Context(), options, func(n workspace.Node) error {
		mu.Lock()
		defer mu.Unlock()
		if !n.Ignored {
			paths = append(paths, n.Path)
		}
		return visit(n)
	})
	slices.Sort(paths)
	return paths, err
}

func walk(t *testing.T, w *workspace.Workspace, options workspace.WalkOptions) []string {
	t.Helper()
	paths, err := scan(t, w, options, func(n workspace.Node) error {
		_, err := n.Stamp() // fails if its folder was closed too soon
		return err
	})
	must(t, err)
	return paths
}

func TestWalk(t *testing.T) {
	w := open(t, files{".git/HEAD": "ref: refs/heads/main", ".git/info/exclude": "mine", "mine": "", ".gitignore": "\uFEFFout/\r\n*.log\r\n", "out/a/b.log": "", "src/a.go": "", "src/a.log": ""})
	for options, want := range map[*workspace.WalkOptions]string{
		{}:                     ".git .gitignore src src/a.go",
		{IncludeIgnored: true}: ".git .gitignore mine out out/a out/a/b.log src src/a.go src/a.log",
		{Path: "src"}:          "src/a.go",
		{Path: "out/a"}:        "out/a/b.log",
		{Path: "src/a.log"}:    "src/a.log",
	} {
		if got := strings.Join(walk(t, w, *options), " "); got != want {
			t.Errorf("%+v: got %s, want %s", options, got, want)
		}
	}
}

func TestVisitorSteersAWalk(t *testing.T) {
	w, failed := open(t, files{"a/b/c": ""}), errors.New("failed")
	for answer, want := range map[error]error{fs.SkipDir: nil, fs.SkipAll: nil, failed: failed} {
		seen, err := scan(t, w, workspace.WalkOptions{}, func(n workspace.Node) error { return map[string]error{"a/b": answer}[n.Path] })
		if !errors.Is(err, want) || !slices.Equal(seen, []string{"a", "a/b"}) {
			t.Errorf("answered %v: saw %q and got %v", answer, seen, err)
		}
	}
}

func TestSkippingAFolderSparesItsNeighbours(t *testing.T) {
	w := open(t, files{"a/1": "", "b/2": "", "c/3": ""})
	seen, err := scan(t, w, workspace.WalkOptions{}, func(n workspace.Node) error { return map[string]error{"b": fs.SkipDir}[n.Path] })
	if got := strings.Join(seen, " "); err != nil || got != "a a/1 b c c/3" {
		t.Errorf("saw %s and got %v", got, err)
	}
}

func TestScanVisitsEachEntryOnce(t *testing.T) {
	tree := files{}
	for i := range 200 {
		tree[fmt.Sprintf("%d/%d/%d", i%3, i%7, i)] = ""
	}
	w := open(t, tree)
	want, err := doublestar.Glob(os.DirFS(w.Root()), "*/**")
	must(t, err)
	slices.Sort(want)
	if diff := cmp.Diff(want, walk(t, w, workspace.WalkOptions{})); diff != "" {
		t.Error(diff)
	}
}

func TestList(t *testing.T) {
	w := open(t, files{".gitignore": "out", "B.txt": "bb", "a.txt": "", "out/x": "", ".git/config": "", ".vscode/": ""})
	dir, entries, err := w.List("")
	must(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, fmt.Sprintf("%s %d %s %v", entry.Path, entry.Size, entry.Class, entry.Ignored))
	}
	want := []string{".git 0 secret false", ".vscode 0 sensitive false", "out 0  true", ".gitignore 3  false", "a.txt 0  false", "B.txt 2  false"}
	if diff := cmp.Diff(want, got); diff != "" || dir != "." {
		t.Error(dir, diff)
	}
	if _, entries, err := w.List("out"); err != nil || !entries[0].Ignored {
		t.Errorf("in an ignored folder: %+v, %v", entries, err)
	}
	_, _, err = w.List(".git")
	refused(t, err, fault.Forbidden, "secret")
}

func TestLinksAreListedButNotWalkedInto(t *testing.T) {
	w := open(t, files{"src/a": "", "../rules": "src"})
	link(t, w.Root(), files{"lib": "src", "out": "..", ".gitignore": "../rules"})
	if got := strings.Join(walk(t, w, workspace.WalkOptions{}), " "); got != ".gitignore lib out src src/a" {
		t.Errorf("walked %s", got)
	}
	if _, entries, err := w.List("."); err != nil || entries[0].Name != "lib" || !entries[0].Link || entries[3].Name != "out" || entries[3].Dir {
		t.Errorf("listed %+v, %v", entries, err)
	}
}

func TestUnreadableFolderIsMarked(t *testing.T) {
	w := open(t, files{"locked/a": ""})
	locked := filepath.Join(w.Root(), "locked")
	must(t, os.Chmod(locked, 0))
	defer func() { must(t, os.Chmod(locked, fs.ModePerm)) }()
	if _, err := os.ReadDir(locked); err == nil {
		t.Skip("a mode of 0 doesn't lock out root, or anyone on Windows")
	}
	var marked []bool
	must(t, w.Scan(t.Context(), workspace.WalkOptions{}, func(n workspace.Node) error {
		marked = append(marked, n.Unreadable)
		return nil
	}))
	if !slices.Equal(marked, []bool{true}) {
		t.Errorf("marked %v", marked)
	}
	_, err := w.Load("locked/a")
	refused(t, err, fault.Forbidden, "permission")
}
