package workspace_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"arenabridge/internal/workspace"
)

func TestWriteSteps(t *testing.T) {
	w := open(t, files{"old.txt": "old"})
	must(t, w.Mkdir("a", 0o777))
	must(t, w.Mkdir("a/b", 0o777))
	must(t, w.CreateSynced("a/b/draft", strings.NewReader("new"), workspace.Traits{Mode: 0o777}))
	if err := w.CreateSynced("a/b/draft", strings.NewReader(""), workspace.Traits{Mode: 0o600}); !errors.Is(err, fs.ErrExist) {
		t.Errorf("creating over a file: %v", err)
	}
	must(t, w.Rename("a/b/draft", "a/b/final"))
	must(t, w.Rename("a/b/final", "old.txt"))
	must(t, w.SyncDir("a/b"))
	must(t, w.SyncDir("."))
	file, err := w.Load("old.txt")
	if must(t, err); string(file.Data) != "new" || runtime.GOOS != "windows" && file.Mode != 0o777 {
		t.Errorf("got %q with mode %v", file.Data, file.Mode)
	}
	if w.Remove("a") == nil {
		t.Error("a folder that is not empty was removed")
	}
	must(t, w.Remove("a/b"))
	for _, gone := range []string{"a/b", "a/b/c/d"} {
		if _, err := w.Lstat(gone); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("Lstat(%q): %v", gone, err)
		}
	}
}

func TestWriteStepsFollowNoLink(t *testing.T) {
	w := open(t, files{".git/config": "kept", "mine.txt": "mine"})
	link(t, w.Root(), files{"in": ".git", "out": "..", "dangling": "made.txt"})
	for step, err := range map[string]error{
		"create inside":  w.CreateSynced("in/made.txt", strings.NewReader(""), workspace.Traits{Mode: 0o600}),
		"create outside": w.CreateSynced("out/made.txt", strings.NewReader(""), workspace.Traits{Mode: 0o600}),
		"create above":   w.CreateSynced("../made.txt", strings.NewReader(""), workspace.Traits{Mode: 0o600}),
		"create at link": w.CreateSynced("dangling", strings.NewReader(""), workspace.Traits{Mode: 0o600}),
		"rename to":      w.Rename("mine.txt", "in/config"),
		"rename from":    w.Rename("in/config", "made.txt"),
		"remove":         w.Remove("in/config"),
		"mkdir":          w.Mkdir("in/hooks", 0o777),
		"sync":           w.SyncDir("in"),
	} {
		if err == nil {
			t.Errorf("%s went through", step)
		}
	}
	if kept, _ := os.ReadFile(filepath.Join(w.Root(), ".git", "config")); string(kept) != "kept" {
		t.Errorf(".git/config holds %q", kept)
	}
}
