//go:build e2e && linux

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestStorageIsShownAndFreed(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	state := project{t, filepath.Join(s.machine.home, "state")}
	state.write("cache/pdf/engine", strings.Repeat("x", 96<<20))
	s.click("Settings")
	s.click("Retention")
	s.see("of the 500.0 MiB budget is used", "Backups for undo", "Caches")
	s.look("settings-storage")
	s.confirm("Free 96.0 MiB", "Delete for good")
	s.seeNo("96.0 MiB")
}
