package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Package command tests the sandbox with real commands. These tests cover
// machines that are set up unlike the one that runs them.

func scratch(t *testing.T, files map[string]string) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has a sandbox")
	}
	dir := resolve(t.TempDir())
	for name, content := range files {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			err = errors.Join(err, os.Symlink(filepath.Join(dir, target), path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o755))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestProbeGivesTheReason(t *testing.T) {
	dir := scratch(t, map[string]string{"bwrap": "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1"})
	if _, err := probe([]string{"PATH=" + dir + "/nothing"}); !errors.Is(err, errMissing) {
		t.Errorf("with no bubblewrap: %v", err)
	}
	if _, err := probe([]string{"PATH=" + dir}); !errors.Is(err, errBroken) || !strings.Contains(err.Error(), "uid map") {
		t.Errorf("with one that is forbidden: %v", err)
	}
}

func TestToolchainsUnderHome(t *testing.T) {
	shown := []string{
		".nvm/versions/node/v22/lib/node_modules/npm/index.js", "py/shims/python3", "py/versions/3.13/bin/python3",
		"tools/node/bin/node", "tools/node/include/node/node.h", "conda/bin/conda", "conda/conda-meta/history",
		"mods/golang.org/toolchain/bin/go", ".cargo/registry/index", "project/bin/script",
	}
	unseen := []string{".npmrc", ".cargo/credentials.toml", ".m2/settings.xml", "project/main.c", "documents/letter", "run/bus"}
	files := map[string]string{"bin/node": "-> tools/node/bin/node", "workspace/bin": "-> documents", "alias": "-> workspace"}
	for _, name := range append(shown, unseen...) {
		files[name] = ""
	}
	home := scratch(t, files)
	goEnv := scratch(t, map[string]string{"env": "GOPROXY=https://user:password@example.invalid\nGOMODCACHE=" + home + "/mods\n"})
	outside := []string{
		"HOME=" + home, "GOENV=" + goEnv + "/env", "XDG_RUNTIME_DIR=" + home + "/run",
		strings.ReplaceAll("PATH=~:~/bin:~/py/shims:~/conda/bin:~/project/bin:~/workspace/bin:~/alias/bin:~/run:.", "~", home),
	}
	v := newView(home+"/workspace", "", outside)
	env := strings.Join(v.showToolchains("/bin/sh", outside), "\n")
	for _, name := range shown {
		if !v.shows(filepath.Join(home, name)) {
			t.Errorf("%s is hidden", name)
		}
	}
	for _, name := range unseen {
		if v.shows(filepath.Join(home, name)) {
			t.Errorf("%s is shown", name)
		}
	}
	if !strings.Contains(env, "GOMODCACHE="+home+"/mods") || strings.Contains(env, "password") {
		t.Errorf("got\n%s", env)
	}
}

func TestExplainsAMissingNetwork(t *testing.T) {
	cell := &Cell{view: &view{}}
	for _, output := range []string{
		"npm error code EAI_AGAIN", "curl: (6) Could not resolve host: example.invalid", "go: module lookup disabled by GOPROXY=off",
	} {
		if notes, remarks := cell.Explain("x", output, true); len(notes) != 1 || len(remarks) != 1 || strings.Contains(remarks[0].String(), "unsandboxed") || !strings.Contains(notes[0], "no network") {
			t.Errorf("%s: got %q", output, notes)
		}
	}
	if notes, _ := cell.Explain("x", "--- FAIL: TestSum", true); len(notes) > 0 {
		t.Errorf("an ordinary failure: got %q", notes)
	}
}
