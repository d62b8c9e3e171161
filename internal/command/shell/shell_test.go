package shell

import (
	"runtime"
	"strings"
	"testing"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc/proctest"
)

func TestTheShellIsASetting(t *testing.T) {
	needUnix(t)
	b := newBench(t, nil)
	b.options.Shell = "sh"
	text, _ := b.run(Request{Command: `echo "$0"`})
	wantText(t, text, "/sh\n")

	b.options.Shell = "no-such-shell"
	if _, err := b.Check(Request{Command: "x"}); fault.CodeOf(err) != fault.NotFound || CheckShell("no-such-shell") == nil || CheckShell("") != nil {
		t.Errorf("got %v", err)
	}
	wantText(t, b.Shell(), "no-such-shell was not found")
}

func TestWindowsPrefersPwsh(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Skip("this is about Windows")
	}
	dir := t.TempDir()
	for _, step := range [][2]string{
		{"System32/cmd.exe", "cmd.exe"}, {"System32/WindowsPowerShell/v1.0/powershell.exe", "no &&"}, {"bin/pwsh.exe", "pwsh"},
	} {
		writeFiles(t, dir, map[string]string{step[0]: ""})
		sh, err := findShell("", []string{"SYSTEMROOT=" + dir, "Path=" + dir + `\bin`})
		if err != nil {
			t.Fatal(err)
		}
		wantText(t, sh.String(), step[1])
	}
}

func TestCmdRefusesLinesThatItWouldDrop(t *testing.T) {
	if err := (shell{name: "cmd"}).check("echo a\necho b"); fault.CodeOf(err) != fault.Invalid {
		t.Errorf("got %v", err)
	}
}

func TestPowerShell(t *testing.T) {
	for _, name := range []string{"pwsh", "powershell"} {
		t.Run(name, func(t *testing.T) {
			need(t, name)
			b := newBench(t, nil)
			b.options.Shell = name
			if text, _ := b.run(Request{Command: "'a' + 'b'"}); name == "powershell" && strings.HasPrefix(text, "Exit code 0") {
				t.Skip("Wine's PowerShell is a stub")
			}
			failing := "& '" + strings.Join(proctest.Argv("exit", "3"), "' '") + "'"
			for _, c := range []struct {
				command, want string
				code          int
			}{
				{"$a = '你好'\n\"$a `\"it's`\" \\\" + '%PATH% & $x' # a comment", `你好 "it's" \%PATH% & $x`, 0},
				{`[pscustomobject]@{Column = 'cell'}; ` + failing, "cell", 3},
				{failing + "; 'recovered'", "recovered", 0},
				{`"[$env:AB_COMMAND]"; exit 5`, "[]", 5},
				{"Get-Item 没有", "没有", 1},
				{"throw 'thrown'", "thrown", 1},
				{"if (", "[stderr]", 1},
				{"Read-Host", "NonInteractive", 1},
			} {
				text, result := b.run(Request{Command: c.command})
				wantNoText(t, text, "CLIXML", "\x1b", "abCode")
				if !strings.Contains(text, c.want) || result.ExitCode != c.code {
					t.Errorf("%s: want %q and code %d, got:\n%s", c.command, c.want, c.code, text)
				}
			}
			p := b.start(t.Context(), Request{Command: `"hello $(Read-Host name)"`, Terminal: true})
			_, next := awaitText(t, p, 0, "name:")
			p.mustWrite(t, "world\n")
			awaitText(t, p, next, "hello world")
		})
	}
}
