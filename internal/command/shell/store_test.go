package shell

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// A file that is no program stands in for a packaged app that Windows refuses to start.
func TestAStoreShellThatCannotStartIsPassedOver(t *testing.T) {
	next, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	store := filepath.Join(t.TempDir(), "WindowsApps", "pwsh")
	if runtime.GOOS == "windows" {
		store += ".exe"
	}
	if err := errors.Join(os.Mkdir(filepath.Dir(store), 0o755), os.WriteFile(store, []byte{0}, 0o755)); err != nil {
		t.Fatal(err)
	}
	sh, err := firstUsable([]string{store, next}, os.Environ())
	if err != nil || sh.path != next || !errors.Is(sh.passedOver, errStoreShell) || !strings.Contains(sh.String(), "Store") {
		t.Errorf("got %q at %s, %v; want the next shell, and word of the Store's", sh, sh.path, err)
	}
	if sh, err := firstUsable([]string{store}, os.Environ()); err != nil || sh.path != store {
		t.Errorf("got %s, %v; want the operator's own choice never to be replaced", sh.path, err)
	}
}
