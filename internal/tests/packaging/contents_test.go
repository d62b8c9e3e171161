//go:build packages && linux

// Package packaging checks what build/task package left in build/dist.
package packaging

import (
	"bytes"
	"debug/buildinfo"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const dist = "../../../build/dist"

var (
	papers       = []string{"THIRD_PARTY_NOTICES.txt", "sbom.cdx.json"}
	windowsFiles = []string{"LICENSE.txt", "README.txt", "arenabridge.exe", "arenabridge-cli.exe"}
	linuxFiles   = []string{"arenabridge", "arenabridge.desktop", "arenabridge.svg"}

	guideHeadings = []string{"# Your first patch", "# 第一个补丁"}

	privateKey = regexp.MustCompile(`PRIVATE KEY-----\r?\n[A-Za-z0-9+/]{40}`)
	testHooks  = []string{"ARENABRIDGE_TEST_", "/edgetest", "/hosttest", "/proctest", "/secretstest"}
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return data
}

func run(t *testing.T, name string, args ...string) {
	t.Helper()
	if said, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s %q: %v\n%s", name, args, err, said)
	}
}

// built returns the package whose name ends so.
func built(t *testing.T, ending string) string {
	t.Helper()
	dir, err := filepath.Abs(dist)
	check(t, err)
	found, _ := fs.Glob(os.DirFS(dir), "*"+ending)
	if len(found) != 1 {
		t.Fatalf("want one *%s, found %q: run build/task package", ending, found)
	}
	return filepath.Join(dir, found[0])
}

func TestChecksumsCoverEveryFile(t *testing.T) {
	run(t, "env", "--chdir", dist, "sha256sum", "--check", "--strict", "SHA256SUMS")
	files, err := os.ReadDir(dist)
	check(t, err)
	if sums := bytes.Count(read(t, dist, "SHA256SUMS"), []byte("\n")); sums != len(files)-1 {
		t.Errorf("%d checksums for %d files", sums, len(files)-1)
	}
}

func TestContents(t *testing.T) {
	zip, tarball, deb := t.TempDir(), t.TempDir(), t.TempDir()
	run(t, "unzip", "-q", built(t, ".zip"), "-d", zip)
	run(t, "tar", "-xf", built(t, ".tar.gz"), "-C", tarball)
	run(t, "dpkg-deb", "--extract", built(t, ".deb"), deb)
	mustHoldOnly(t, zip, append(windowsFiles, "portable.txt"))
	mustHoldOnly(t, tarball, append(linuxFiles, "LICENSE.txt", "install"))
	mustHoldOnly(t, deb, append(linuxFiles, "copyright"))
}

// mustHoldOnly names every file of a package, so that no token, skill or state can ride along.
func mustHoldOnly(t *testing.T, dir string, want []string) {
	t.Helper()
	var names []string
	files := map[string][]byte{}
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names, files[entry.Name()] = append(names, entry.Name()), read(t, path)
		}
		return err
	}))
	want = slices.Concat(want, papers)
	slices.Sort(want)
	if slices.Sort(names); !slices.Equal(names, want) {
		t.Fatalf("the package holds %q, want %q", names, want)
	}

	var bill struct{ Components []struct{ Name string } }
	check(t, json.Unmarshal(files["sbom.cdx.json"], &bill))
	listed := map[string]bool{}
	for _, component := range bill.Components {
		listed[component.Name] = true
		if !bytes.Contains(files["THIRD_PARTY_NOTICES.txt"], []byte("=\n"+component.Name+" ")) {
			t.Errorf("%s has no notice", component.Name)
		}
	}
	if !listed["svelte"] || listed["eslint"] || listed["pgregory.net/rapid"] {
		t.Errorf("the bill of materials is not of what ships: %v", listed)
	}

	// cloudflared's demonstration server has a key in its public source. It guards nothing of ours.
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/cloudflare/cloudflared").Output()
	check(t, err)
	published := read(t, strings.TrimSpace(string(module)), "tlsconfig/hello_ca.go")
	for name, data := range files {
		for _, key := range privateKey.FindAll(data, -1) {
			if !bytes.Contains(published, key) {
				t.Errorf("%s holds a private key", name)
			}
		}
		for _, hook := range testHooks {
			if bytes.Contains(data, []byte(hook)) {
				t.Errorf("%s holds the test hook %s", name, hook)
			}
		}
		if name == "arenabridge" || strings.HasPrefix(name, "arenabridge") && strings.HasSuffix(name, ".exe") {
			mustBeRelease(t, name, data, listed)
			for _, heading := range guideHeadings {
				if !bytes.Contains(data, []byte(heading)) {
					t.Errorf("%s lacks the guide's page %q", name, heading)
				}
			}
		}
	}
}

func mustBeRelease(t *testing.T, name string, program []byte, listed map[string]bool) {
	t.Helper()
	info, err := buildinfo.Read(bytes.NewReader(program))
	check(t, err)
	for _, module := range info.Deps {
		if ours := module.Replace != nil && strings.HasPrefix(module.Replace.Path, "./"); !ours && !listed[module.Path] {
			t.Errorf("%s links %s, which the bill of materials omits", name, module.Path)
		}
	}
	for _, setting := range info.Settings {
		if setting.Key == "-tags" && regexp.MustCompile(`e2e|dev|debug`).MatchString(setting.Value) {
			t.Errorf("%s was built with %s", name, setting.Value)
		}
	}
	// Only the code that closes the inspector's port knows this name.
	if name != "arenabridge-cli.exe" && !bytes.Contains(program, []byte("WEBKIT_INSPECTOR_HTTP_SERVER")) {
		t.Errorf("%s leaves the inspector's port open", name)
	}
	if strings.HasSuffix(name, ".exe") && !bytes.Contains(program, []byte(`level="asInvoker"`)) {
		t.Errorf("%s has no manifest", name)
	}
}
