package journal

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/change/patch"
)

// So few names that files and folders often take each other's.
var names = []string{"a", "b", "c d", "文", `q'é`}

func randomName(dice *rand.Rand) string {
	parts := make([]string, 1+dice.IntN(3))
	for i := range parts {
		parts[i] = names[dice.IntN(len(names))]
	}
	return strings.Join(parts, "/")
}

func randomText(dice *rand.Rand) string {
	ending := []string{"\n", "\n", "\r\n"}[dice.IntN(3)]
	lines := make([]string, dice.IntN(12))
	for i := range lines {
		lines[i] = fmt.Sprint("line ", dice.IntN(40), ending)
	}
	return strings.Join(lines, "") + []string{"", "", "unended"}[dice.IntN(3)]
}

// put adds a file, in place of whatever is in its way.
func (files tree) put(name, content string) {
	maps.DeleteFunc(files, func(other, _ string) bool {
		return strings.HasPrefix(other, name+"/") || strings.HasPrefix(name, other+"/")
	})
	files[name] = content
}

// randomTrees returns a tree, and a copy with files edited, moved, copied, made and deleted.
func randomTrees(dice *rand.Rand) (start, end tree) {
	start = tree{}
	for range 12 {
		start.put(randomName(dice), randomText(dice))
	}
	end = maps.Clone(start)
	for _, name := range slices.Sorted(maps.Keys(start)) {
		switch content := start[name]; dice.IntN(6) {
		case 0:
			delete(end, name)
		case 1:
			end.put(name, strings.Replace(content, "line 1", "changed", 2))
		case 2:
			delete(end, name)
			fallthrough
		case 3:
			end.put(randomName(dice), strings.Replace(content, "line 2", "moved", 1))
		}
	}
	end.put("new", randomText(dice))
	return start, end
}

func (r *rig) withoutFolders() tree {
	found := r.tree()
	maps.DeleteFunc(found, func(name, _ string) bool { return strings.HasSuffix(name, "/") })
	return found
}

func TestUndoRestoresEveryByte(t *testing.T) {
	for seed := range uint64(30) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			start, end := randomTrees(rand.New(rand.NewPCG(seed, 0)))
			start.put("binary", "\x00\xff\r")
			r := newRig(t, start)
			r.apply("p", end)
			if got := r.withoutFolders(); !maps.Equal(got, end) {
				t.Fatalf("got %q, want %q", got, end)
			}
			r.restart()
			must(t, r.Undo("p"))
			r.expect(start)
		})
	}
}

// gitDiff returns git's diff from one folder's contents to another's.
func gitDiff(t *testing.T, from, to string, options ...string) string {
	repository := t.TempDir()
	git := func(folder string, args ...string) string {
		command := exec.CommandContext(t.Context(), "git", args...)
		command.Dir = folder
		command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
			"GIT_DIR="+repository, "GIT_WORK_TREE="+folder, "GIT_INDEX_FILE="+filepath.Join(repository, "index"))
		out, err := command.Output()
		must(t, err)
		return string(out)
	}
	git(from, "init", "--template=")
	git(from, "add", "-A")
	start := strings.TrimSpace(git(from, "write-tree"))
	must(t, os.Remove(filepath.Join(repository, "index")))
	git(to, "add", "-A")
	return git(to, append([]string{"diff", "--cached", start}, options...)...)
}

func TestGitsDiffOfATreeGivesThatTree(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed, as under Wine")
	}
	options := [][]string{{"-M"}, {"--no-renames"}, {"-C", "--find-copies-harder"}, {"-M", "--no-prefix"}, {"-M", "-U0"}}
	for seed := range uint64(20) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			start, end := randomTrees(rand.New(rand.NewPCG(seed, 1)))
			r, want := newRig(t, start), newRig(t, end)
			must(t, os.Chmod(want.path(slices.Min(slices.Collect(maps.Keys(end)))), 0o700))
			diff := gitDiff(t, r.root, want.root, options[int(seed)%len(options)]...)
			t.Log(diff)

			p, err := patch.Parse(diff)
			must(t, err)
			plan, err := p.Plan(t.Context(), func(name string) (patch.File, error) {
				file, err := r.ws.Load(name)
				return patch.File{Path: file.Path, Exists: file.Exists, Data: file.Data, Mode: file.Mode}, err
			}, "")
			must(t, err)
			must(t, r.Apply("p", plan.Set))
			if left := gitDiff(t, r.root, want.root); left != "" {
				t.Fatalf("git still sees a difference:\n%s", left)
			}
			must(t, r.Undo("p"))
			r.expect(start)
		})
	}
}
