package gitdir_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/workspace/git/gitdir"
	"arenabridge/internal/workspace/git/gittest"
)

func TestBranchAndHooksAgreeWithGit(t *testing.T) {
	gittest.Isolate(t)
	first, linked := t.TempDir(), filepath.Join(t.TempDir(), "linked")
	gittest.Commit(t, first, "first", map[string]string{"sub/a": ""})
	gittest.Run(t, first, "worktree", "add", "--quiet", "-b", "功能/x", linked)
	check := func(dir, branch string) {
		t.Helper()
		r, _ := gitdir.Find(filepath.Join(dir, "sub"))
		hooks := strings.TrimSpace(gittest.Run(t, dir, "rev-parse", "--git-path", "hooks"))
		if !filepath.IsAbs(hooks) {
			hooks = filepath.Join(dir, hooks)
		}
		if r.Branch() != branch || r.HooksFolder() != filepath.Clean(hooks) || r.IsLinkedWorktree() != (dir == linked) {
			t.Errorf("%+v: got %q and %q, want %q and %q", r, r.Branch(), r.HooksFolder(), branch, hooks)
		}
	}
	check(first, "main")
	check(linked, "功能/x")
	gittest.Run(t, first, "config", "core.hooksPath", ".husky/_")
	gittest.Run(t, first, "checkout", "--quiet", "--detach")
	check(first, gittest.Run(t, first, "rev-parse", "HEAD")[:8])
}

func TestAnIndexThatIsCutShortGivesWhatItHolds(t *testing.T) {
	gittest.Isolate(t)
	top, all := t.TempDir(), []string{"a/one", "a/two", "b"}
	gittest.Run(t, top, "init", "--quiet", "--object-format=sha256")
	gittest.Commit(t, top, "first", map[string]string{"a/one": "", "a/two": "", "b": ""})
	r, _ := gitdir.At(top)
	for _, version := range []string{"2", "4"} {
		gittest.Run(t, top, "update-index", "--index-version", version)
		whole, err := os.ReadFile(r.IndexFile())
		if err != nil {
			t.Fatal(err)
		}
		for size := range len(whole) + 1 {
			gittest.Write(t, r.Dir, map[string]string{"index": string(whole[:size])})
			if got := r.Tracked(r.Config()); !slices.Equal(got, all[:len(got)]) || size == len(whole) && len(got) != len(all) {
				t.Fatalf("version %s, %d of %d bytes: got %q, want the start of %q", version, size, len(whole), got, all)
			}
		}
	}
}
