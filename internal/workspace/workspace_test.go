package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

type files = map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// write creates files in dir. A name that ends in a slash is a folder.
func write(t testing.TB, dir string, tree files) {
	t.Helper()
	for name, content := range tree {
		parent, base := filepath.Split(name)
		must(t, os.MkdirAll(filepath.Join(dir, parent), 0o750))
		if base != "" {
			must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
		}
	}
}

func openAt(t testing.TB, dir string) *workspace.Workspace {
	t.Helper()
	w, err := workspace.Open(dir, workspace.Policy{})
	must(t, err)
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func open(t testing.TB, tree files) *workspace.Workspace {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "project")
	must(t, os.Mkdir(dir, 0o750))
	write(t, dir, tree)
	return openAt(t, dir)
}

func link(t *testing.T, dir string, links files) {
	t.Helper()
	for name, target := range links {
		name = filepath.Join(dir, name)
		_ = os.Symlink(target, name)
		if _, err := os.Readlink(name); err != nil {
			t.Skip("symbolic links can't be made here: Wine has none, and Windows wants a privilege")
		}
	}
}

func refused(t *testing.T, err error, code fault.Code, words string) {
	t.Helper()
	if fault.CodeOf(err) != code || !strings.Contains(err.Error(), words) || fault.From(err).Hint == "" {
		t.Errorf("got %q (%v), want %s with %q and a hint", fault.CodeOf(err), err, code, words)
	}
}

func TestOpenRefusesUnfitFolders(t *testing.T) {
	top := t.TempDir()
	write(t, top, files{"users/me/project/": "", "users/me/.ssh/keys/": "", "state/backups/": "", "file.txt": ""})
	home := filepath.Join(top, "users", "me")
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	policy := workspace.Policy{SecretPaths: []string{filepath.Join(top, "state")}}
	for dir, key := range map[string]string{
		"":                                  "workspace.missing",
		filepath.Join(top, "gone"):          "workspace.missing",
		filepath.Join(top, "file.txt"):      "workspace.not_folder",
		home:                                "workspace.too_wide",
		filepath.Dir(home):                  "workspace.too_wide",
		filepath.VolumeName(top) + "/":      "workspace.too_wide",
		filepath.Join(home, ".ssh", "keys"): "workspace.secret_root",
		filepath.Join(top, "state"):         "workspace.secret_root",
		filepath.Join(top, "state/backups"): "workspace.secret_root",
	} {
		if _, err := workspace.Open(dir, policy); err == nil || fault.From(err).Key != key {
			t.Errorf("Open(%q) = %v, want %s", dir, err, key)
		}
	}
	if w := openAt(t, filepath.Join(home, "project")); w.Name() != "project" {
		t.Errorf("Name() = %q", w.Name())
	}
}

func TestRootThatIsALink(t *testing.T) {
	top := t.TempDir()
	write(t, top, files{"real/a.txt": "a"})
	link(t, top, files{"shortcut": "real"})
	w := openAt(t, filepath.Join(top, "shortcut"))
	if w.Name() != "real" {
		t.Errorf("Root() = %q", w.Root())
	}
	for _, name := range []string{"a.txt", filepath.Join(top, "shortcut", "a.txt"), filepath.Join(w.Root(), "a.txt")} {
		if file, err := w.Load(name); err != nil || file.Path != "a.txt" || string(file.Data) != "a" {
			t.Errorf("Load(%q) = %+v, %v", name, file, err)
		}
	}
}

func TestNothingOpensAfterClose(t *testing.T) {
	w := open(t, files{"a.txt": "a"})
	must(t, w.Close())
	_, err := w.Load("a.txt")
	refused(t, err, fault.Unavailable, "a.txt")
}
