package patch_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"arenabridge/internal/change"
)

// changed returns how many lines the preview adds and removes, having checked that it is faithful.
func changed(t testing.TB, before, after string) int {
	t.Helper()
	diffs := whole(after).gives(t, tree{"f": before}, "", tree{"f": after}).Diffs
	parsed(change.Unified(diffs)).gives(t, tree{"f": before}, "", tree{"f": after})
	return diffs[0].Added + diffs[0].Removed
}

// noise returns lines drawn from so few that none is unique.
func noise(dice *rand.Rand, lines int) string {
	var text strings.Builder
	for range lines {
		fmt.Fprintln(&text, dice.IntN(4))
	}
	return text.String()
}

func TestThePreviewIsShort(t *testing.T) {
	same := strings.Repeat("0,0\n", 2000)
	var blocks strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&blocks, "block %d\nx\n}\n}\nx\n", i)
	}
	for name, c := range map[string]struct {
		before, after string
		lines         int
	}{
		"round identical lines": {"a\n" + same + "z\n", "A\n" + same + "Z\n", 4},
		"a small file":          {"a\n}\n}\n}\nz\n", "A\n}\n}\n}\nZ\n", 4},
		"a line moved far":      {"a\n" + same, same + "a\n", 2},
		"many, with anchors":    {blocks.String(), same + strings.ReplaceAll(blocks.String(), "x", "y"), 2000 + 6000},
		"many, with none":       {strings.Repeat("x\n}\n}\n", 1000), strings.Repeat("y\n}\n}\n", 1000), 2000},
	} {
		if got := changed(t, c.before, c.after); got != c.lines {
			t.Errorf("%s: %d lines changed, want %d", name, got, c.lines)
		}
	}
}

func TestASmallPreviewIsTheShortest(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 0))
	for range 1000 {
		before, after := noise(dice, 1+dice.IntN(20)), noise(dice, 1+dice.IntN(20))
		old, fresh := strings.Fields(before), strings.Fields(after)
		var common [21][21]int
		for i := range old {
			for j := range fresh {
				if common[i+1][j+1] = max(common[i][j+1], common[i+1][j]); old[i] == fresh[j] {
					common[i+1][j+1] = common[i][j] + 1
				}
			}
		}
		if want := len(old) + len(fresh) - 2*common[len(old)][len(fresh)]; want > 0 && changed(t, before, after) != want {
			t.Fatalf("from %q to %q takes %d lines only", before, after, want)
		}
	}
}

func TestAPreviewPastTheSearchsBoundsIsStillFaithful(t *testing.T) {
	dice := rand.New(rand.NewPCG(4, 0))
	changed(t, noise(dice, 30_000), noise(dice, 30_000))
}

func BenchmarkPreviewOfUnrelatedFiles(b *testing.B) {
	dice := rand.New(rand.NewPCG(5, 0))
	file := func() change.Version { return change.Bytes([]byte(noise(dice, 1<<20)), 0) }
	before, after := file(), file()
	for b.Loop() {
		if _, err := (change.Style{}).Compare(change.File{Before: before, After: after}); err != nil {
			b.Fatal(err)
		}
	}
}
