package smoke

import (
	_ "embed" // for the script
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator/admin"
)

//go:embed testdata/use.ps1
var useScript []byte

// An app is the installed program, with its window open on a project.
type app struct {
	t              *testing.T
	cmd            *exec.Cmd
	project, state string
	agent          *hosttest.Agent
}

func open(t *testing.T, programs string) *app {
	t.Helper()
	scratch := filepath.Join(filepath.Dir(programs), t.Name()) // not the subtest's own: WebView2 lets go of its files late
	a := &app{t: t, project: filepath.Join(scratch, "my 项目"), state: filepath.Join(scratch, "state")}
	writeFiles(t, filepath.Join(a.project, "outer", "inner"), "file.txt")
	writeFiles(t, a.state)
	settings := `{"language": "en", "tunnel": {"via": "external"}, "local_tier": "exec", "local_commands": "open", "shell": "powershell"}`
	check(t, os.WriteFile(filepath.Join(a.state, "settings.json"), []byte(settings), 0o600))
	check(t, os.WriteFile(filepath.Join(a.state, "use.ps1"), useScript, 0o600))

	a.cmd = exec.Command(filepath.Join(programs, "arenabridge.exe"), "--state", a.state, "open", a.project)
	check(t, a.cmd.Start())
	t.Cleanup(func() {
		_ = a.cmd.Process.Kill() // it has usually gone
		_ = a.cmd.Wait()
	})
	a.use("see", "Connect")
	local, err := admin.NewClient(t.Context(), a.state).LocalMCP()
	check(t, err)
	a.agent = hosttest.NewAgent(t, local.URL, local.Token)
	return a
}

// use works the window through UI Automation, as a screen reader would.
func (a *app) use(verb, name string) string {
	a.t.Helper()
	said, err := exec.CommandContext(a.t.Context(), "powershell", "-NoProfile", "-STA", "-ExecutionPolicy", "Bypass",
		"-File", filepath.Join(a.state, "use.ps1"), strconv.Itoa(a.cmd.Process.Pid), verb, name).CombinedOutput()
	if err != nil {
		a.t.Fatalf("%s %q: %v\n%s", verb, name, err, said)
	}
	return string(said)
}

func (a *app) expect(want string, arguments hosttest.Args) string {
	a.t.Helper()
	result := a.agent.Call("run_command", arguments)
	text := result.Text
	eventually(a.t, "the command", func() bool {
		if !strings.Contains(text, want) && !result.Status.Finished() {
			result = a.agent.Call("wait_for", hosttest.Args{"id": result.ID, "wait": 1})
			text += result.Text
			return false
		}
		return true
	})
	if !strings.Contains(text, want) {
		a.t.Fatalf("%v gave %q, want %q", arguments, text, want)
	}
	return text
}

// startGrandchild leaves a command running, and returns a handle on a process that it detached.
func (a *app) startGrandchild() windows.Handle {
	a.t.Helper()
	said := a.expect("=end", hosttest.Args{"wait": 2, "command": `$p = Start-Process powershell -ArgumentList '-Command', 'Start-Sleep 600' -WindowStyle Hidden -PassThru; ` +
		`'pid=' + $p.Id + '=' + 'end'; Start-Sleep 600`})
	pid, err := strconv.ParseUint(append(regexp.MustCompile(`pid=(\d+)`).FindStringSubmatch(said), "", "")[1], 10, 32)
	check(a.t, err)
	return handleOf(a.t, uint32(pid))
}

func handleOf(t *testing.T, pid uint32) windows.Handle {
	t.Helper()
	handle, err := windows.OpenProcess(windows.SYNCHRONIZE, false, pid)
	check(t, err)
	t.Cleanup(func() { _ = windows.CloseHandle(handle) })
	return handle
}

func endsWithin(process windows.Handle, limit time.Duration) bool {
	event, _ := windows.WaitForSingleObject(process, uint32(limit.Milliseconds())) // a failure is not an end
	return event == windows.WAIT_OBJECT_0
}

func TestTheInstalledApp(t *testing.T) {
	root, err := os.MkdirTemp("", "smoke") //nolint:usetesting // WebView2 may still hold files in it when the test ends.
	check(t, err)
	defer os.RemoveAll(root)
	programs := filepath.Join(root, "ArenaBridge")
	install(t, programs, 0)
	defer uninstall(t, programs)

	t.Run("it copies the prompt, and asks before it closes", func(t *testing.T) {
		a := open(t, programs)
		a.use("press", "Connect")
		a.use("press", "I understand, connect")
		eventually(t, "the prompt on the clipboard", func() bool { return strings.Contains(a.use("paste", "text"), "client.py pair") })

		self, grandchild := handleOf(t, uint32(a.cmd.Process.Pid)), a.startGrandchild()
		a.use("close", "window")
		a.use("see", "Close and stop")
		if endsWithin(self, 5*time.Second) {
			t.Fatal("it closed without waiting for the answer")
		}
		a.use("press", "Close and stop")
		if closed, ended := endsWithin(self, patience), endsWithin(grandchild, patience); !closed || !ended {
			t.Errorf("closed: %t, and its command's child ended: %t; want both", closed, ended)
		}
	})

	t.Run("commands work, and a kill ends them", func(t *testing.T) {
		a := open(t, programs)
		a.expect("redirected=False", hosttest.Args{"terminal": true, "command": `'redirected=' + [Console]::IsOutputRedirected`})

		check(t, os.WriteFile(filepath.Join(a.project, "in.txt"), []byte("你好 é\n"), 0o644))
		a.expect("你好 é", hosttest.Args{"command": `Get-Content in.txt | Set-Content out.txt; Get-Content out.txt`})
		if got, err := os.ReadFile(filepath.Join(a.project, "out.txt")); !strings.Contains(string(got), "你好 é") {
			t.Errorf("Windows PowerShell wrote %q (%v), want UTF-8", got, err)
		}

		check(t, admin.NewClient(t.Context(), a.state).WatchFolders([]string{".", "outer", "outer/inner"}))
		check(t, os.Rename(filepath.Join(a.project, "outer"), filepath.Join(a.project, "renamed")))

		grandchild := a.startGrandchild()
		check(t, a.cmd.Process.Kill())
		if !endsWithin(grandchild, patience) {
			t.Error("a command's child outlived the kill")
		}
	})
}
