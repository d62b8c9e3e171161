package proc_test

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/windows"

	"arenabridge/internal/platform/proc"
	"arenabridge/internal/platform/proc/proctest"
)

// batchFile returns a script that hands its arguments on, as npx.cmd does.
func batchFile(t *testing.T) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my tool.cmd")
	if err := os.WriteFile(path, []byte("@"+windows.ComposeCommandLine(proctest.Argv("args"))+" %*\r\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return []string{path}
}

func TestBatchFileArgumentsStayText(t *testing.T) {
	for _, arg := range []string{"plain", "", "a b", "a&echo b", "a|b>c", `C:\my dir\`, `{"a":"b c"}`} {
		wantArgs(t, batchFile(t), []string{arg, "last"})
	}
}

func TestBatchFileArgumentsNameNoVariables(t *testing.T) {
	if windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil {
		t.Skip("Wine's cmd.exe expands variables a second time")
	}
	wantArgs(t, batchFile(t), []string{"%OS%", "100%"})
}

func TestBatchFileRefusesALineBreak(t *testing.T) {
	if tree, err := proc.Start(t.Context(), proc.Spec{Argv: append(batchFile(t), "a\nb")}); err == nil {
		tree.Close()
		t.Error("it started")
	}
}
