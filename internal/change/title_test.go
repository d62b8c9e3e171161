package change_test

import (
	"strings"
	"testing"

	"arenabridge/internal/change"
)

func TestATitleNamesAFewFilesAndCountsThemAll(t *testing.T) {
	for paths, want := range map[string]string{"a": "a", "a b c": "a, b, c", "a b c d": "a, b, c, … (4)"} {
		if got := change.Title(strings.Fields(paths)); got != want {
			t.Errorf("the title of %q is %q, want %q", paths, got, want)
		}
	}
}
