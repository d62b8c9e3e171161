package workspace_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestWatcherFollowsItsSet(t *testing.T) {
	w := open(t, files{"a/": "", "b/": "", ".git/": ""})
	notices := make(chan struct{}, 100)
	watcher, err := w.Watch(func() { notices <- struct{}{} })
	must(t, err)

	watcher.Set([]string{"a"})
	watcher.Set([]string{"b", "gone", ".git", ".."})
	write(t, w.Root(), files{"a/unwatched": "", ".git/secret": "", "../outside": ""})
	select {
	case <-notices:
		t.Error("a folder that is not watched gave a notice")
	case <-time.After(400 * time.Millisecond):
	}

	write(t, w.Root(), files{"b/new": ""})
	select {
	case <-notices:
	case <-time.After(time.Minute):
		t.Error("a new file gave no notice")
	}
	must(t, watcher.Close())
}

func TestAWatchedFolderCanBeRenamedAndDeleted(t *testing.T) {
	w := open(t, files{"a/b/c/file": "", "d/e/file": ""})
	notices := make(chan struct{}, 100)
	watcher, err := w.Watch(func() { notices <- struct{}{} })
	must(t, err)
	watcher.Set([]string{".", "a", "a/b", "a/b/c", "d", "d/e"})

	must(t, os.Rename(filepath.Join(w.Root(), "a"), filepath.Join(w.Root(), "renamed")))
	must(t, os.RemoveAll(filepath.Join(w.Root(), "d")))
	must(t, os.Mkdir(filepath.Join(w.Root(), "d"), 0o755)) // fails while its deletion is held up
	select {
	case <-notices:
	case <-time.After(time.Minute):
		t.Error("no notice came")
	}
	must(t, watcher.Close())
}
