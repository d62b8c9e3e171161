package ledger_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

// The ledger was written by release 1f38eae. Two agents did to each file what its name says, and also asked for
// .env, never.txt and absent.txt in vain, read real.txt through a link, and previewed a new file and a bare move.
func TestSeenInALedgerOfAnEarlierRelease(t *testing.T) {
	data, err := os.ReadFile("testdata/seen-1f38eae.db")
	check(t, err)
	path := filepath.Join(t.TempDir(), ledger.FileName)
	check(t, os.WriteFile(path, data, 0o600))
	l, err := ledger.Open(path, &notify.Hub{})
	check(t, err)
	defer l.Close()
	recent, err := l.Recent(1)
	check(t, err)
	files, err := l.SeenFiles(recent[0].ID, nil)
	check(t, err)

	var shown, changed []string
	for _, file := range files {
		if file.Reads > 0 {
			shown = append(shown, file.Path)
		}
		if file.Changed {
			changed = append(changed, file.Path)
		}
	}
	if want := []string{"hit.txt", "missed.txt", "planned.txt", "previewed-then-applied.txt", "previewed.txt", "read.txt", "real.txt"}; !slices.Equal(shown, want) {
		t.Errorf("shown = %q, want %q", shown, want)
	}
	if want := []string{"applied.txt", "previewed-then-applied.txt"}; !slices.Equal(changed, want) {
		t.Errorf("changed = %q, want %q", changed, want)
	}
	history, err := l.FileHistory(recent[0].ID, ".env", 1)
	if err != nil || history.Shown != 0 || len(history.Latest) != 1 || history.Latest[0].Relation != ledger.WasRefused {
		t.Errorf("the history of .env is %+v, %v; want one refusal", history, err)
	}
}
