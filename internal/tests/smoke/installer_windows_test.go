package smoke

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/windows/registry"
)

const (
	patience = time.Minute

	folderInUse  = 5 // the installer's exit status
	uninstallKey = `Software\Microsoft\Windows\CurrentVersion\Uninstall\ArenaBridge`
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func exists(parts ...string) bool {
	_, err := os.Stat(filepath.Join(parts...))
	return !errors.Is(err, fs.ErrNotExist)
}

// install runs the installer silently, into folder, and wants it to end with the status.
func install(t *testing.T, folder string, status int) {
	t.Helper()
	setup := os.Getenv("ARENABRIDGE_SMOKE_SETUP")
	if setup == "" {
		t.Skip("it installs ArenaBridge: set ARENABRIDGE_SMOKE_SETUP on a machine that can be spared")
	}
	cmd := exec.CommandContext(t.Context(), setup)
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `"` + setup + `" /S /D=` + folder} // NSIS takes the folder with no quotes
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("installing into %s: got %v, want status %d", folder, err, status)
	}
}

func uninstall(t *testing.T, folder string) {
	t.Helper()
	check(t, exec.Command(filepath.Join(folder, "uninstall.exe"), "/S").Run())
	// It hands over to a copy of itself, whose last step is this.
	eventually(t, "the uninstaller", func() bool {
		key, err := registry.OpenKey(registry.CURRENT_USER, uninstallKey, registry.READ)
		if err == nil {
			_ = key.Close()
		}
		return err != nil
	})
}

func writeFiles(t *testing.T, folder string, names ...string) {
	t.Helper()
	check(t, os.MkdirAll(folder, 0o755))
	for _, name := range names {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte("mine"), 0o644))
	}
}

func TestTheInstallerNeitherNestsNorTakesOver(t *testing.T) {
	wantIn := func(folder string) {
		t.Helper()
		if here, nested := exists(folder, "uninstall.exe"), exists(folder, "ArenaBridge"); !here || nested {
			t.Fatalf("in %s: installed %t, nested %t; want it installed and not nested", folder, here, nested)
		}
	}
	wantMine := func(parts ...string) {
		t.Helper()
		if got, err := os.ReadFile(filepath.Join(parts...)); string(got) != "mine" {
			t.Fatalf("%s holds %.40q (%v), want the user's own text", filepath.Join(parts...), got, err)
		}
	}

	own := filepath.Join(t.TempDir(), "我的 程序")
	install(t, own, 0)
	writeFiles(t, own, "notes.txt")
	check(t, os.Remove(filepath.Join(own, "arenabridge.exe"))) // as an antivirus may
	install(t, own, 0)
	wantIn(own)
	uninstall(t, own)
	install(t, own, 0)
	wantIn(own)
	uninstall(t, own)
	wantMine(own, "notes.txt")

	downloads := t.TempDir()
	writeFiles(t, downloads, "README.txt", "arenabridge.exe")
	for range 2 {
		install(t, downloads, 0)
		wantIn(filepath.Join(downloads, "ArenaBridge"))
	}
	uninstall(t, filepath.Join(downloads, "ArenaBridge"))
	wantMine(downloads, "README.txt")
	wantMine(downloads, "arenabridge.exe")

	project := filepath.Join(t.TempDir(), "ArenaBridge")
	writeFiles(t, project, "LICENSE.txt")
	install(t, project, folderInUse)
	install(t, filepath.Dir(project), folderInUse)
	if entries, _ := os.ReadDir(project); len(entries) != 1 {
		t.Errorf("the user's folder now holds %v", entries)
	}
	wantMine(project, "LICENSE.txt")
}
