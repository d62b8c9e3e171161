//go:build packages && linux

package packaging

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const webView2Key = `HKCU\Software\Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}`

// TestWindows is one user's life with the packages, in a new Wine prefix.
func TestWindows(t *testing.T) {
	profile := newPrefix(t)
	programs := filepath.Join(profile, "AppData/Local/Programs/ArenaBridge")
	console := filepath.Join(programs, "arenabridge-cli.exe")
	state := filepath.Join(profile, "AppData/Local/arenabridge")
	entry := filepath.Join(profile, "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/ArenaBridge.lnk")
	setup := built(t, "-setup.exe")

	// This comes first: it leaves WebView2 registered, so the real installer stays off the network.
	fetchWebView2FromStandIn(t)

	stick := filepath.Join(t.TempDir(), "U 盘")
	run(t, "unzip", "-q", built(t, ".zip"), "-d", stick)
	portable := filepath.Join(stick, "ArenaBridge/arenabridge-cli.exe")
	stop := onWine(t, portable).serve(t, t.TempDir())
	stop()
	mustExist(t, true, filepath.Join(stick, "ArenaBridge/data/ledger.db"))
	mustExist(t, false, state)

	wine(t, 0, setup, "/S")
	mustExist(t, true, entry)
	mustHoldOnly(t, programs, append(windowsFiles, "uninstall.exe"))

	project := t.TempDir()
	check(t, os.WriteFile(filepath.Join(project, "说明.txt"), []byte("one\r\n"), 0o644))
	stop = onWine(t, console).serve(t, project)
	patch := onWine(t, console).mainJob(t)
	mustRead(t, project, "说明.txt", "two\r\n")
	wine(t, 3, setup, "/S") // not over a running program
	stop()

	check(t, os.WriteFile(filepath.Join(programs, "arenabridge.exe"), []byte("an older release"), 0o755))
	wine(t, 0, setup, "/S")
	mustHoldOnly(t, programs, append(windowsFiles, "uninstall.exe"))
	stop = onWine(t, console).serve(t, project)
	wine(t, 0, console, "undo", patch)
	mustRead(t, project, "说明.txt", "one\r\n")
	stop()

	wine(t, 0, filepath.Join(programs, "uninstall.exe"), "/S")
	// The uninstaller hands over to a copy of itself, and returns at once.
	for deadline := time.Now().Add(time.Minute); exists(entry) && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	mustExist(t, false, entry)
	mustExist(t, false, programs)
	mustExist(t, true, filepath.Join(state, "ledger.db"))

	shared := t.TempDir()
	check(t, os.WriteFile(filepath.Join(shared, "README.txt"), []byte("mine"), 0o644))
	wine(t, 0, setup, "/S", "/D=Z:"+strings.ReplaceAll(shared, "/", `\`))
	mustExist(t, true, filepath.Join(shared, "ArenaBridge/arenabridge.exe"))
	mustRead(t, shared, "README.txt", "mine")
}

// newPrefix prepares Wine as build/wine/test does, and returns the user's profile.
func newPrefix(t *testing.T) string {
	prefix := t.TempDir()
	for name, value := range map[string]string{
		"WINEPREFIX": prefix, "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
		"LC_ALL": "C.UTF-8", "DISPLAY": "", "WAYLAND_DISPLAY": "", "ARENABRIDGE_STATE": "", "http_proxy": "", "HTTP_PROXY": "",
	} {
		t.Setenv(name, value)
	}
	check(t, exec.Command("wineserver", "--persistent=60").Run())
	t.Cleanup(func() { _ = exec.Command("sh", "-c", "wineserver --kill; wineserver --wait").Run() }) // this prefix's alone
	wine(t, 0, "wineboot", "--init")
	run(t, "x86_64-w64-mingw32-ld", "--shared", "-e", "0", "../../../build/wine/bcryptprimitives.def",
		"-o", filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll"))
	profiles, _ := filepath.Glob(filepath.Join(prefix, "drive_c/users/*/AppData"))
	return filepath.Dir(profiles[0])
}

// wine runs a program that must end with the status. Its output goes to a
// file, since Wine's services would keep a pipe open.
func wine(t *testing.T, status int, args ...string) []byte {
	t.Helper()
	output, err := os.CreateTemp(t.TempDir(), "")
	check(t, err)
	defer output.Close()
	complaint, err := os.CreateTemp(t.TempDir(), "")
	check(t, err)
	defer complaint.Close()
	cmd := exec.CommandContext(t.Context(), "wine", args...)
	cmd.Stdout, cmd.Stderr = output, complaint
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%q: want status %d, got %v\n%s%s", args, status, err, read(t, output.Name()), read(t, complaint.Name()))
	}
	return read(t, output.Name())
}

// fetchWebView2FromStandIn runs our installer script, compiled with a loopback address for Microsoft's.
func fetchWebView2FromStandIn(t *testing.T) {
	dir, files := t.TempDir(), t.TempDir()
	check(t, os.WriteFile(filepath.Join(files, "arenabridge.exe"), nil, 0o644))
	run(t, "makensis", "-XTarget amd64-unicode", "-XRequestExecutionLevel user", "-XOutFile "+dir+"/bootstrapper.exe",
		"-XSilentInstall silent", "-XSection", "-XWriteRegStr HKCU "+strings.TrimPrefix(webView2Key, `HKCU\`)+" pv 120.0.0.1", "-XSectionEnd")
	var fetches atomic.Int32
	standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fetches.Add(1) == 1 {
			http.NotFound(w, r)
			return
		}
		http.ServeFile(w, r, dir+"/bootstrapper.exe")
	}))
	defer standIn.Close()
	run(t, "convert", "-size", "16x16", "xc:black", dir+"/icon.ico")
	run(t, "makensis", "-INPUTCHARSET", "UTF8", "-DVERSION=0", "-DNUMBERS=0.0.0.0", "-DFILES="+files, "-DICON="+dir+"/icon.ico",
		"-DOUTPUT="+dir+"/setup.exe", "-DWEBVIEW2_URL="+standIn.URL+"/runtime", "../../../build/package/windows/installer.nsi")

	wine(t, 4, dir+"/setup.exe", "/S") // the download fails, and it says so
	wine(t, 0, dir+"/setup.exe", "/S")
	wine(t, 0, dir+"/setup.exe", "/S")
	if fetches.Load() != 2 {
		t.Fatalf("%d fetches, want one that failed, one that worked, and none once it is there", fetches.Load())
	}
}

// onWine returns a Windows console program.
func onWine(t *testing.T, path string) program {
	return program{
		argv: []string{"wine", path}, drive: "Z:",
		run: func(args ...string) []byte { return wine(t, 0, append([]string{path}, args...)...) },
	}
}

func mustRead(t *testing.T, dir, name, want string) {
	t.Helper()
	if got := read(t, dir, name); string(got) != want {
		t.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func mustExist(t *testing.T, want bool, path string) {
	t.Helper()
	if exists(path) != want {
		t.Errorf("%s exists: %t, want %t", path, !want, want)
	}
}
