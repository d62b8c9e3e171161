package workspace_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/git/gittest"
)

// ourFiles returns the files that a walk doesn't count as ignored.
func ourFiles(t *testing.T, w *workspace.Workspace) []string {
	t.Helper()
	return slices.DeleteFunc(walk(t, w, workspace.WalkOptions{}), func(name string) bool {
		info, err := os.Stat(filepath.Join(w.Root(), name))
		return err != nil || info.IsDir() || path.Base(name) == ".git"
	})
}

// gitsFiles asks git, and asks again in each repository that git names in place of its files.
func gitsFiles(t *testing.T, dir string) (names []string) {
	t.Helper()
	for name := range strings.FieldsFuncSeq(gittest.Run(t, dir, "ls-files", "-coz", "--exclude-standard"), func(r rune) bool { return r == 0 }) {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || !info.IsDir() {
			names = append(names, name)
			continue
		}
		for _, below := range gitsFiles(t, filepath.Join(dir, name)) {
			names = append(names, path.Join(name, below))
		}
	}
	slices.Sort(names)
	return names
}

func TestTheFileListAgreesWithGit(t *testing.T) {
	home := gittest.Isolate(t)
	dice, hidden := rand.New(rand.NewPCG(11, 12)), 0
	pick := func(options ...string) string { return options[dice.IntN(len(options))] }
	element := func() string {
		return pick("a", "b", "c", "x.log", "*.log", "*", "**", "?", "[ab]", "[!a]*", "y*", "X.LOG", `\#z`, "文 档", "*.txt")
	}
	for round := range 8 {
		first := t.TempDir()
		gittest.Commit(t, first, "first", nil)
		top := first
		if round%2 == 1 {
			top = filepath.Join(t.TempDir(), "linked")
			gittest.Run(t, first, "worktree", "add", "--quiet", top)
		}
		folders, tree := []string{"", "a/", "b/", "b/n/"}, files{}
		for range 6 {
			folders = append(folders, pick(folders...)+pick("a", "b", "文 档")+"/")
		}
		for _, dir := range folders {
			for range 3 {
				tree[dir+pick("x.log", "y.txt", "#z", "c")] = ""
			}
		}
		gittest.Write(t, top, tree)
		nested := filepath.Join(top, "b/n")
		gittest.Commit(t, nested, "nested", nil)
		gittest.Write(t, nested, files{"new.log": "", "a/new.txt": ""})
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(tree)), func(name string) bool { return strings.HasPrefix(name, "b/n/") })
		gittest.Run(t, top, "update-index", "--index-version", pick("2", "4"))
		gittest.Run(t, top, "add", "--", pick(names...), pick(names...), pick("b/n", pick(names...)))
		gittest.Run(t, top, "add", "--intent-to-add", "--", pick(names...))
		gittest.Run(t, top, "update-index", pick("--split-index", "--no-split-index"))
		gittest.Run(t, top, "-c", "splitIndex.maxPercentChange=100", "rm", "--cached", "--force", "--quiet", "--ignore-unmatch", "--", pick(names...), pick(names...))
		gittest.Run(t, top, "config", "core.ignoreCase", pick("true", "false"))

		places := []string{filepath.Join(home, ".config/git/ignore"), filepath.Join(first, ".git/info/exclude"), filepath.Join(nested, ".git/info/exclude")}
		for _, dir := range folders {
			places = append(places, filepath.Join(top, dir, ".gitignore"))
		}
		whole, part := openAt(t, top), openAt(t, filepath.Join(top, "a"))
		for range 20 {
			rules := files{}
			for _, place := range places {
				rules[place] = ""
			}
			for range 1 + dice.IntN(7) {
				rule := pick("", "", "!") + pick("", "", "/") + element() + pick("", "", "/"+element(), "/**/"+element()) + pick("", "", "/", " ")
				rules[pick(places[3], pick(places...))] += rule + pick("\n", "\r\n")
			}
			gittest.Write(t, "", rules)
			want := gitsFiles(t, top)
			if diff := cmp.Diff(want, ourFiles(t, whole)); diff != "" {
				t.Fatalf("round %d, under the rules %q (-git +ours):\n%s", round, rules, diff)
			}
			hidden += len(tree) + len(folders) - len(want)
			if !slices.Contains(want, "a/.gitignore") {
				continue // the folder itself may be ignored, which the next test covers
			}
			if diff := cmp.Diff(gitsFiles(t, part.Root()), ourFiles(t, part)); diff != "" {
				t.Fatalf("round %d, in a, under the rules %q (-git +ours):\n%s", round, rules, diff)
			}
		}
	}
	if hidden < 300 {
		t.Errorf("got %d ignored files in all, want 300 or more", hidden)
	}
}

func TestAFolderThatItsRepositoryIgnoresStandsAlone(t *testing.T) {
	gittest.Isolate(t)
	top := t.TempDir()
	gittest.Commit(t, top, "dot files", files{".gitignore": "*", "project/.gitignore": "*.log", "project/a.go": "", "project/a.log": ""})
	if got, want := ourFiles(t, openAt(t, filepath.Join(top, "project"))), []string{".gitignore", "a.go"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheUsersIgnoreFileIsFoundAsGitFindsIt(t *testing.T) {
	home := gittest.Isolate(t)
	top := t.TempDir()
	gittest.Commit(t, top, "first", nil)
	gittest.Write(t, top, files{"a.log": "", "a.go": ""})
	gittest.Write(t, home, files{"my #rules": "*.log", "work": "[core]\n\texcludesFile = \"~/my #rules\""})
	w := openAt(t, top)
	for config, ignores := range map[string]bool{
		"\uFEFF[Core] ExcludesFile = ~/my\" #\"\\\r\nrules ; why\r\n": true,
		"[include]\npath = work": true,
		fmt.Sprintf("[includeIf \"gitdir:%s/\"]\npath = ~/work", filepath.ToSlash(w.Root())): true,
		"[includeIf \"onbranch:main\"]\npath = work":                                         true,
		"[includeIf \"gitdir:elsewhere/\"]\npath = work":                                     false,
	} {
		gittest.Write(t, home, files{".gitconfig": config})
		if got, want := ourFiles(t, w), gitsFiles(t, top); !slices.Equal(got, want) || slices.Contains(got, "a.log") == ignores {
			t.Errorf("with %q: got %q, want %q", config, got, want)
		}
	}
}

func TestAFileShowsAsSoonAsItIsTracked(t *testing.T) {
	gittest.Isolate(t)
	top := t.TempDir()
	gittest.Commit(t, top, "first", files{".gitignore": "dist/", "dist/keep": "", "dist/other": ""})
	w := openAt(t, top)
	before := ourFiles(t, w)
	gittest.Run(t, top, "add", "--force", "dist/keep")
	if got, want := fmt.Sprint(before, ourFiles(t, w)), "[.gitignore] [.gitignore dist/keep]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
