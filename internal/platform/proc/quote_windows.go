package proc

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"

	"arenabridge/internal/platform/fault"
)

var errBatchLineBreak = fault.DefineReason("proc.batch_line_break", "a batch file can't take an argument with a line break")

// commandLine returns the program to run and its command line. A batch file,
// such as npx.cmd, is run by cmd.exe, which has quoting rules of its own.
func commandLine(path string, spec Spec) (program, line string, err error) {
	if spec.CmdLine != "" {
		return path, spec.CmdLine, nil
	}
	argv := append([]string{path}, spec.Argv[1:]...)
	if ext := strings.ToLower(filepath.Ext(path)); ext != ".cmd" && ext != ".bat" {
		return path, windows.ComposeCommandLine(argv), nil
	}
	for i, arg := range argv {
		if strings.ContainsAny(arg, "\r\n") {
			return "", "", errBatchLineBreak
		}
		argv[i] = quoteForBatch(arg)
	}
	system, err := windows.GetSystemDirectory()
	return filepath.Join(system, "cmd.exe"), `cmd.exe /d /e:on /v:off /s /c "` + strings.Join(argv, " ") + `"`, err
}

// quoteForBatch quotes arg for cmd.exe and for the program that a batch file
// hands it on to.
func quoteForBatch(arg string) string {
	if arg != "" && !strings.ContainsAny(arg, " \t\"%&|<>^(),;=!") {
		return arg
	}
	// Every program understands \", but cmd.exe takes it to end the quoted text.
	// Where that would matter, a doubled quote is safe, and most understand it.
	quote := `\"`
	if strings.ContainsAny(arg, "&|<>^()") || strings.Count(arg, `"`)%2 == 1 {
		quote = `""`
	}
	var quoted strings.Builder
	backslashes := 0
	for _, r := range arg {
		switch r {
		case '"':
			quoted.WriteString(strings.Repeat(`\`, backslashes) + quote)
		case '%':
			// Nothing escapes it, but an empty substring of %cd% keeps it from naming a variable.
			quoted.WriteString("%%cd:~,%")
		default:
			quoted.WriteRune(r)
		}
		if backslashes++; r != '\\' {
			backslashes = 0
		}
	}
	return `"` + quoted.String() + strings.Repeat(`\`, backslashes) + `"`
}
