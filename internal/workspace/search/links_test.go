package search

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAGlobFindsFilesThroughTheLinksThatItNames(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "project")
	for _, name := range []string{"real/x.py", "real/.env", "deep/y.py", "../outside/z.py"} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o750))
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	for name, target := range map[string]string{"link": "real", "real/on": "../deep", "loop": ".", "out": "../outside"} {
		_ = os.Symlink(target, filepath.Join(dir, name))
		if _, err := os.Readlink(filepath.Join(dir, name)); err != nil {
			t.Skip("symbolic links can't be made here")
		}
	}
	s := searcherAt(t, dir)
	for glob, want := range map[string]string{
		"link/*.py":        "real/x.py",
		"**/link/*.py":     "real/x.py",
		"{link,real}/*.py": "real/x.py",
		"link/on/*.py":     "deep/y.py",
		"loop/**/*.py":     "deep/y.py real/x.py",
		"link/.env":        "",
		"out/*.py":         "",
	} {
		result, err := s.Find(t.Context(), FindQuery{Glob: glob})
		if got := strings.Join(strings.Split(result.Text, "\n")[:result.Total], " "); err != nil || got != want {
			t.Errorf("%s: got %q and %v, want %q", glob, got, err, want)
		}
	}
}
