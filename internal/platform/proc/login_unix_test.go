//go:build unix

package proc

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func loginWith(ctx context.Context, t *testing.T, profile string) (string, error) {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	if err := os.WriteFile(filepath.Join(home, ".profile"), []byte(profile), 0o600); err != nil {
		t.Fatal(err)
	}
	return askPath(ctx, "/bin/sh")
}

func TestLoginPathSurvivesANoisyProfile(t *testing.T) {
	path, err := loginWith(t.Context(), t, "printf 'Welcome!'; read answer; sleep 100 &\nPATH=\"/my tools/bin:$PATH\"\n")
	if err != nil || !strings.HasPrefix(path, "/my tools/bin:") {
		t.Errorf("got %q, %v", path, err)
	}
}

func TestLoginPathGivesUpOnAHangingProfile(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if path, err := loginWith(ctx, t, "sleep 1000\n"); err == nil || !strings.Contains(err.Error(), "too long") {
		t.Errorf("got %q, %v", path, err)
	}
}

func TestMergePaths(t *testing.T) {
	got := mergePaths("/venv/bin:/usr/bin:/bin", "/pyenv/shims:/usr/bin:/bin")
	if want := "/venv/bin:/pyenv/shims:/usr/bin:/bin"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
