package journal

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"arenabridge/internal/workspace"
)

func TestARenamedFolderIsKnownByAnyEntryOlderThanItsJournal(t *testing.T) {
	for name, refilled := range map[string]bool{"renamed": false, "a new folder with the old one's number": true} {
		t.Run(name, func(t *testing.T) {
			root, state := filepath.Join(t.TempDir(), "project"), t.TempDir()
			first, second := filepath.Join(state, "first"), filepath.Join(state, "second")
			claim := func(dir, root string, others ...string) {
				ws, err := workspace.Open(root, workspace.Policy{})
				must(t, err)
				defer ws.Close()
				must(t, Claim(dir, ws, others))
			}
			must(t, os.Mkdir(root, 0o755))
			must(t, os.WriteFile(filepath.Join(root, "a"), nil, 0o644))
			time.Sleep(30 * time.Millisecond) // a disk's clock is coarse
			claim(first, root)
			if must(t, os.Rename(root, root+"2")); refilled {
				must(t, os.WriteFile(filepath.Join(root+"2", "a"), []byte("new"), 0o644))
			}
			claim(second, root+"2", first)
			if _, err := os.Stat(first); (err == nil) != refilled {
				t.Errorf("the old journal: got %v, want it left alone: %t", err, refilled)
			}
		})
	}
}
