package proctest

import (
	"os"
	"path/filepath"
	"testing"
)

// Program returns the path of one of the real programs that build/programs installs.
func Program(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("TEST_PROGRAMS")
	if dir == "" {
		t.Fatalf("this test needs %s: run it through build/programs", name)
	}
	return filepath.Join(dir, name)
}
