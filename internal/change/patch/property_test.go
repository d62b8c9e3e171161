package patch_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/change"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
)

// awkward lines repeat, and pass for the syntax of a patch.
var awkward = []string{
	"", "", "}", "}", "x", " x", "x ", "\t", "天地", "-- a", "++ b", "- ", "--- a/f", "+++ b/f", "@@ -1 +1 @@", "diff --git a/f b/f",
	`\ No newline at end of file`, fence, "*** End Patch", "*** Update File: f", "EOF", "a\rb", "Index: f", "Prose.",
}

func randomLines(dice *rand.Rand, endings []string, most int) []string {
	lines := make([]string, dice.IntN(most+1))
	for i := range lines {
		text := awkward[dice.IntN(len(awkward))]
		if dice.IntN(3) == 0 {
			text = fmt.Sprint("line ", dice.IntN(1000))
		}
		lines[i] = text + endings[dice.IntN(len(endings))]
	}
	return lines
}

// randomPair returns a text and an edited copy of it.
func randomPair(dice *rand.Rand) (before, after string) {
	endings := [][]string{{"\n"}, {"\n"}, {"\r\n"}, {"\n", "\r\n"}, {"\r"}}[dice.IntN(5)]
	old := randomLines(dice, endings, 30)
	fresh := slices.Clone(old)
	for range 1 + dice.IntN(4) {
		at := dice.IntN(len(fresh) + 1)
		fresh = slices.Replace(fresh, at, min(at+dice.IntN(3), len(fresh)), randomLines(dice, endings, 3)...)
	}
	finish := func(lines []string) string {
		text := strings.Join(lines, "")
		if dice.IntN(4) == 0 {
			text = strings.TrimSuffix(text, "\n")
		}
		if dice.IntN(6) == 0 {
			text = bom + text
		}
		return text
	}
	return finish(old), finish(fresh)
}

func TestGitsDiffGivesGitsResult(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed, as under Wine")
	}
	for seed := range uint64(6) {
		dice, dir := rand.New(rand.NewPCG(seed, 0)), t.TempDir()
		sides := map[string]tree{"a": {}, "b": {}}
		for i := range patch.MaxFiles {
			name := fmt.Sprint("f", i)
			sides["a"][name], sides["b"][name] = randomPair(dice)
		}
		for side, files := range sides {
			if err := os.CopyFS(filepath.Join(dir, side), files.fs()); err != nil {
				t.Fatal(err)
			}
		}
		git := exec.CommandContext(t.Context(), "git", "diff", "--no-index", "--no-prefix", fmt.Sprint("-U", 1+seed%3), "a", "b")
		git.Dir, git.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		diff, _ := git.Output() // it exits 1 for a difference, and an empty diff fails below
		parsed(string(diff)).gives(t, sides["a"], "", sides["b"])
	}
}

// The diff shown is the change made: applied in its turn, it gives the same text.
func TestThePreviewIsAFaithfulDiff(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		before, after := randomPair(dice)
		if before == after {
			continue
		}
		diff, err := change.Style{}.Compare(change.File{Path: "f", Before: change.Bytes([]byte(before), 0), After: change.Bytes([]byte(after), 0)})
		if err != nil || diff.Added+diff.Removed == 0 {
			t.Fatalf("the change from %q to %q is invisible: %v", before, after, err)
		}
		parsed(change.Unified([]change.Diff{diff})).gives(t, tree{"f": diff.Texts.Before}, "", tree{"f": diff.Texts.After})
	}
}

func TestRewritingKeepsTheFilesEndings(t *testing.T) {
	dice := rand.New(rand.NewPCG(2, 0))
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for range 1000 {
		before, after := strings.Join(randomLines(dice, []string{"\n"}, 20), "")+"1\n", strings.Join(randomLines(dice, []string{"\n"}, 20), "")+"2"
		if strings.Contains(after, "\n") {
			whole(after).gives(t, tree{"f": bom + crlf(before)}, "", tree{"f": bom + crlf(after)})
		}
	}
}

// sound checks what must hold of any request whatever.
func sound(t *testing.T, r request, content, encoding string) {
	files := tree{"f": content, "d/g": "a\r\nb"}
	plan, err := r.plan(files, encoding)
	if err != nil {
		if got := fault.From(err); got.Code == fault.Internal || got.Hint == "" {
			t.Fatalf("an unexplained refusal: %v", err)
		}
		return
	}
	for _, w := range plan.Set {
		if contentOf(w.Before) != files[w.Path] {
			t.Fatalf("a write misstates its file: %+v", w)
		}
	}
	if len(plan.Diffs) == 0 {
		t.Fatal("writes with nothing to show")
	}
	r.gives(t, files, encoding, files.after(plan)) // planning leaves the patch as it was
}

func FuzzUnified(f *testing.F) {
	for _, seed := range []string{
		plainDiff, fence + "\n" + plainDiff + fence, plainDiff + "-- \n2.1\n", "--- f\n+++ f\n@@ -3,0 +4 @@\n+x\r\n" + noNewline,
		gitMove("rename", "f", "d") + "diff --git a/d/g b/d/g\ndeleted file mode 100644\n",
		gitMove("copy", "f", `"\346"`) + "new mode 100755\n", "--- /dev/null\n+++ b/n\t2026\n@@\n+x\n",
	} {
		f.Add(seed, "red\ngreen\nblue\n")
	}
	f.Fuzz(func(t *testing.T, text, content string) { sound(t, parsed(text), content, "") })
}

func FuzzEnvelope(f *testing.F) {
	for _, seed := range []string{
		"*** Update File: f\n@@\n red\n-green\n+lime\n", "*** Update File: f\n@@ red\n@@ gr\n+x\n*** End of File\n",
		moveTo("f", "d/g") + "-  blue\n+x\n*** Add File: f/n\n+y\n", "*** Delete File: f\n*** Add File: f\n+x\n",
	} {
		f.Add(seed, bom+"red\r\ngreen\nblue")
	}
	f.Fuzz(func(t *testing.T, text, content string) { sound(t, envelope(text), content, "") })
}

func FuzzReplace(f *testing.F) {
	encodings := []string{"", "gbk", "gb18030", "shift_jis", "big5", "utf-16be", "iso-2022-jp"}
	for i := range encodings {
		f.Add("\x95\x5c a \r\nb\n", "a\nb", "表\n", uint8(i))
	}
	f.Fuzz(func(t *testing.T, content, old, fresh string, pick uint8) {
		encoding := encodings[int(pick)%len(encodings)]
		sound(t, replaceAll(old, fresh), content, encoding)
		sound(t, whole(fresh), content, encoding)
	})
}
