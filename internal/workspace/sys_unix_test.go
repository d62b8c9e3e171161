//go:build unix

package workspace_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"arenabridge/internal/platform/fault"

	"arenabridge/internal/workspace"
)

func TestPipesNeverBlock(t *testing.T) {
	w := open(t, nil)
	must(t, unix.Mkfifo(filepath.Join(w.Root(), "pipe"), 0o600))
	must(t, unix.Mkfifo(filepath.Join(w.Root(), ".gitignore"), 0o600))
	_, err := w.Read(t.Context(), request{Path: "pipe"})
	refused(t, err, fault.Invalid, "a pipe")
	_, err = w.OpenFile("pipe")
	refused(t, err, fault.Invalid, "a pipe")
	if w.Mkdir("pipe/a", 0o777) == nil || w.SyncDir("pipe") == nil {
		t.Error("a pipe passed for a folder")
	}
	if _, entries, err := w.List("."); err != nil || len(entries) != 2 || !entries[1].Special {
		t.Errorf("got %+v, %v", entries, err)
	}
}

func TestLoadKeepsEveryModeBit(t *testing.T) {
	w := open(t, nil)
	for name, mode := range map[string]fs.FileMode{"a": 0o750 | fs.ModeSetuid, "b": 0o444} {
		must(t, w.CreateSynced(name, strings.NewReader(""), workspace.Traits{Mode: mode}))
		if file, err := w.Load(name); err != nil || file.Mode != mode {
			t.Errorf("got %v, %v; want %v", file.Mode, err, mode)
		}
	}
}

func TestReplacedRootIsNamed(t *testing.T) {
	w := open(t, files{"a": "old"})
	must(t, os.Rename(w.Root(), w.Root()+".bak"))
	write(t, w.Root(), files{"a": "new"})
	_, err := w.Load("a")
	refused(t, err, fault.Unavailable, "replaced")
}

func TestFolderSwappedForALinkRedirectsNothing(t *testing.T) {
	w := open(t, files{"folder/config": "public", ".git/config": "private"})
	link(t, w.Root(), files{"link": ".git"})
	ctx, stop := context.WithCancel(t.Context())
	var swapper sync.WaitGroup
	defer swapper.Wait()
	defer stop()
	swapper.Go(func() {
		for ctx.Err() == nil {
			for _, move := range [][2]string{{"folder", "d"}, {"d", "folder"}, {"link", "d"}, {"d", "link"}} {
				_ = os.Rename(filepath.Join(w.Root(), move[0]), filepath.Join(w.Root(), move[1]))
			}
		}
	})
	for range 3000 {
		if file, _ := w.Load("d/config"); string(file.Data) == "private" {
			t.Fatal("a secret was read")
		}
		_ = w.Mkdir("d/hooks", 0o777)
	}
	if _, err := os.Stat(filepath.Join(w.Root(), ".git", "hooks")); err == nil {
		t.Error("a secret folder was written")
	}
}
