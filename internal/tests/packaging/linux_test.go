//go:build packages && linux

package packaging

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestLinux(t *testing.T) {
	for name, install := range map[string]func(t *testing.T, root string){
		"tarball": func(t *testing.T, root string) {
			unpacked := t.TempDir()
			run(t, "tar", "-xf", built(t, ".tar.gz"), "-C", unpacked, "--strip-components", "1")
			run(t, filepath.Join(unpacked, "install"), filepath.Join(root, "usr"))
		},
		"deb": func(t *testing.T, root string) { run(t, "dpkg-deb", "--extract", built(t, ".deb"), root) },
	} {
		t.Run(name, func(t *testing.T) {
			root, project := filepath.Join(t.TempDir(), "my 程序"), t.TempDir()
			install(t, root)
			t.Setenv("ARENABRIDGE_STATE", filepath.Join(t.TempDir(), "state"))
			check(t, os.WriteFile(filepath.Join(project, "说明.txt"), []byte("one\n"), 0o644))
			installed := onLinux(t, filepath.Join(root, "usr/bin/arenabridge"))
			defer installed.serve(t, project)()
			patch := installed.mainJob(t)
			mustRead(t, project, "说明.txt", "two\n")
			installed.run("undo", patch)
			mustRead(t, project, "说明.txt", "one\n")
		})
	}
}

func onLinux(t *testing.T, path string) program {
	return program{argv: []string{path}, run: func(args ...string) []byte {
		cmd := exec.CommandContext(t.Context(), path, args...)
		cmd.Stderr = os.Stderr
		printed, err := cmd.Output()
		if err != nil {
			t.Fatalf("%q: got %v, want success\n%s", args, err, printed)
		}
		return printed
	}}
}
