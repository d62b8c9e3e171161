//go:build interop && unix

package shell

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"arenabridge/internal/platform/proc/proctest"
)

func TestRealProgressBarsLeaveTheirLastState(t *testing.T) {
	b := newBench(t, map[string]string{"bars.py": `from tqdm import tqdm, trange
for _ in trange(200, desc="one", mininterval=0, colour="green"): pass
for i in trange(3, desc="outer", mininterval=0):
    for _ in trange(20, desc="inner", mininterval=0, leave=False): pass
    tqdm.write(f"epoch {i}")
`})
	for _, terminal := range []bool{false, true} {
		text, _ := b.run(Request{Command: proctest.Program(t, "python") + " bars.py", Terminal: terminal})
		got := strings.Join(regexp.MustCompile(`(one|outer|inner): +\d+%`).FindAllString(text, -1), ", ")
		if want := "one: 100%, outer: 100%"; got != want {
			t.Errorf("with terminal %v: got %q, want %q, in:\n%s", terminal, got, want, text)
		}
		wantText(t, text, "epoch 0", "epoch 2")
		wantNoText(t, text, "\x1b", "\r")
	}
}

// conda activate only works as a shell function, which each shell's start-up file defines in its own way.
func TestRealCondaActivatesWhicheverShellTheUserHas(t *testing.T) {
	conda := proctest.Program(t, "conda")
	root := filepath.Dir(filepath.Dir(conda))
	posix := ". " + root + "/etc/profile.d/conda.sh\n"
	for _, c := range []struct {
		login, file, text, shell string
		sandbox                  bool
	}{
		{login: "bash", file: ".bashrc", text: posix},
		{login: "bash", file: ".bashrc", text: posix, sandbox: true},
		{login: proctest.Program(t, "zsh"), file: ".zshrc", text: posix},
		{
			login: proctest.Program(t, "pwsh"), shell: proctest.Program(t, "pwsh"), file: ".config/powershell/profile.ps1",
			text: "(& '" + conda + "' shell.powershell hook) | Out-String | Invoke-Expression\n",
		},
	} {
		t.Run(filepath.Base(c.login), func(t *testing.T) {
			t.Setenv("DOTNET_ROOT", root+"/lib/dotnet")
			b := newBench(t, nil)
			b.options.Shell = c.shell
			b.logIn(t, c.login, map[string]string{c.file: c.text})
			text, _ := b.run(Request{Command: `conda activate base; python -c 'import sys; print(sys.prefix)'`, Sandbox: c.sandbox})
			wantText(t, text, root+"\nExit code 0")
		})
	}
}

// Windows PowerShell 5.1 exists on Windows only. PowerShell 7 under its name at least runs the same preamble.
func TestRealPowerShellSetsItsFileCmdletsToUTF8(t *testing.T) {
	pwsh := proctest.Program(t, "pwsh")
	t.Setenv("DOTNET_ROOT", filepath.Join(pwsh, "../../lib/dotnet"))
	b := newBench(t, map[string]string{"in.txt": "你好\n"})
	b.options.Shell = filepath.Join(t.TempDir(), "powershell")
	if err := os.WriteFile(b.options.Shell, []byte("#!/bin/sh\nexec "+pwsh+` "$@"`), 0o755); err != nil {
		t.Fatal(err)
	}
	text, _ := b.run(Request{Command: `Get-Content in.txt > a.txt; Add-Content a.txt '再见'; cat a.txt; 'Get-Content', 'Out-File' | % { $PSDefaultParameterValues["${_}:Encoding"] }`})
	wantText(t, text, "你好\n再见\nutf8\nutf8\nExit code 0")
}
