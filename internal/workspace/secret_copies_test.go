package workspace

import (
	"math/rand/v2"
	"testing"
)

func TestShortcutsForCopiesAgreeWithTheirExpressions(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "key", ".", ".", "-", "_", "~", "#", "1", "20", "bak", "txt", "swp", "copy", "copy of ", " ", "(", ")", "副本", "的", "複製"}
	for range 20_000 {
		name := ""
		for range 1 + dice.IntN(6) {
			name += pieces[dice.IntN(len(pieces))]
		}
		if got, want := withoutCopySuffix(name), copySuffix.ReplaceAllString(name, ""); got != want {
			t.Fatalf("%q without its suffix: got %q, want %q", name, got, want)
		}
		if got, want := withoutCopyMarks(name), copyMark.ReplaceAllString(name, ""); got != want {
			t.Fatalf("%q without its marks: got %q, want %q", name, got, want)
		}
	}
}
