// Package gittest makes real repositories for tests, with the real git.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Isolate hides the git settings of whoever runs the test, and names an
// author. It returns the new home folder, or skips the test if there is no git.
func Isolate(t testing.TB) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed, as under Wine")
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	Write(t, home, map[string]string{".gitconfig": "[user]\nname = Operator\nemail = operator@example.com\n[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n[maintenance]\nauto = false\n"})
	return home
}

// Run runs git in dir, and returns what it printed. A failure ends the test.
func Run(t testing.TB, dir string, arguments ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "git", arguments...)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %q: %v\n%s", arguments, err, out)
	}
	return string(out)
}

// Write creates files in dir. One that begins with "#!" can be run.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		name, mode := filepath.Join(dir, name), os.FileMode(0o644)
		if len(content) > 2 && content[:2] == "#!" {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), mode); err != nil {
			t.Fatal(err)
		}
	}
}

// Commit writes files and commits all that dir holds, making it a repository if it is none.
func Commit(t testing.TB, dir, message string, files map[string]string) {
	t.Helper()
	Write(t, dir, files)
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil {
		Run(t, dir, "init", "--quiet", "--template=")
	}
	Run(t, dir, "add", "--all")
	Run(t, dir, "commit", "--quiet", "--allow-empty", "--message", message)
}
