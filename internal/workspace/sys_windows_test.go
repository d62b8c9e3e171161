package workspace_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"arenabridge/internal/platform/fault"
)

func TestWindowsSpellings(t *testing.T) {
	w := open(t, files{"Src/Main.go": ""})
	resolves(t, w, files{
		"SRC/main.GO": "Src/Main.go", "src/New.go": "Src/New.go",
		strings.ToLower(w.Root()) + `\src`: "Src", `\\?\` + w.Root() + `\src`: "Src",
	})
	for _, name := range []string{`C:a`, `\a`, filepath.VolumeName(w.Root()) + `\`} {
		_, err := w.Resolve(name)
		refused(t, err, fault.Forbidden, "outside")
	}
	_, err := w.Resolve("Src/*.go")
	refused(t, err, fault.Invalid, "Windows forbids")
}

func TestShortNamesAreResolved(t *testing.T) {
	w := open(t, files{"a long name.text": "", ".git-credentials": ""})
	short := func(name string) string {
		buffer := make([]uint16, windows.MAX_LONG_PATH)
		_, err := windows.GetShortPathName(windows.StringToUTF16Ptr(filepath.Join(w.Root(), name)), &buffer[0], windows.MAX_LONG_PATH)
		alias := filepath.Base(windows.UTF16ToString(buffer))
		if err != nil || alias == name {
			t.Skip("this volume makes no 8.3 names")
		}
		return alias
	}
	resolves(t, w, files{short("a long name.text"): "a long name.text"})
	_, err := w.Load(short(".git-credentials"))
	refused(t, err, fault.Forbidden, "secret")
}

func TestJunctions(t *testing.T) {
	w := open(t, files{"src/a.go": "", ".git/config": "", "../outside/a.go": ""})
	for name, target := range (files{"lib": "src", "git": ".git", "out": `..\outside`}) {
		name = filepath.Join(w.Root(), name)
		_ = exec.CommandContext(t.Context(), "cmd", "/c", "mklink", "/j", name, filepath.Join(w.Root(), target)).Run()
		if _, err := os.Readlink(name); err != nil {
			t.Skip("junctions can't be made here: Wine has none")
		}
	}
	resolves(t, w, files{"lib/a.go": "src/a.go"})
	for name, words := range (files{"git/config": "secret", "out/a.go": "outside"}) {
		_, err := w.Load(name)
		refused(t, err, fault.Forbidden, words)
	}
	if w.Mkdir("git/hooks", 0o777) == nil {
		t.Error("a write went through a junction")
	}
	if root := openAt(t, filepath.Join(w.Root(), "lib")).Root(); root != filepath.Join(w.Root(), "src") {
		t.Errorf("a root that is a junction became %q", root)
	}
}

func TestRenameWaitsForAFileThatIsHeldOpen(t *testing.T) {
	w := open(t, files{"old": "old", "new": "new"})
	held, err := os.Open(filepath.Join(w.Root(), "old")) // which doesn't share the right to delete
	must(t, err)
	if w.Rename("new", "old") == nil {
		t.Fatal("a held file was replaced")
	}
	time.AfterFunc(20*time.Millisecond, func() { _ = held.Close() })
	must(t, w.Rename("new", "old"))
}

func TestAWriterIsNoticedThatLetsItsFileBeMoved(t *testing.T) {
	w := open(t, files{"log": "a"})
	for access, wantGone := range map[uint32]bool{windows.GENERIC_READ: true, windows.FILE_APPEND_DATA: false} {
		const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
		held, err := windows.CreateFile(windows.StringToUTF16Ptr(filepath.Join(w.Root(), "log")), access, shareAll, nil, windows.OPEN_EXISTING, 0, 0)
		must(t, err)
		if got := w.AwaitWriters("log"); got != wantGone {
			t.Errorf("held with the access %#x: got %t, want %t", access, got, wantGone)
		}
		must(t, windows.CloseHandle(held))
	}
}
