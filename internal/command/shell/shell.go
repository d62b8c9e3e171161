package shell

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode/utf16"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc"
)

var errNoShell = fault.Define(fault.NotFound, "command.no_shell",
	"The shell {name} was not found.",
	"In Settings, give a shell's name or full path with no arguments, or leave it empty for the default.")

// A shell is the program that interprets commands.
type shell struct {
	path string
	name string // in lower case, with no folder or extension
	// passedOver, if set, is why a better shell that is installed is not used.
	passedOver error
}

// CheckShell reports whether name, a value of the shell setting, can be found.
func CheckShell(name string) error {
	_, err := identifyShell(name)
	return err
}

// identifyShell waits for the login shell's PATH only if our own won't do.
func identifyShell(setting string) (shell, error) {
	if sh, err := findShell(setting, os.Environ()); err == nil {
		return sh, nil
	}
	return findShell(setting, proc.Environ())
}

func findShell(setting string, env []string) (shell, error) {
	// Not $SHELL: models write for bash, whatever the operator types in.
	candidates := []string{"bash", "/bin/sh"}
	switch {
	case setting != "":
		candidates = []string{strings.Trim(setting, `" `)} // Explorer copies a path in quotes
	case runtime.GOOS == "windows":
		system := filepath.Join(proc.Getenv(env, "SystemRoot"), "System32")
		candidates = []string{"pwsh", filepath.Join(system, "WindowsPowerShell", "v1.0", "powershell.exe"), filepath.Join(system, "cmd.exe")}
	}
	return firstUsable(candidates, env)
}

// String tells a model what it must know to write for the shell.
func (s shell) String() string {
	if s.passedOver != nil {
		s.passedOver = nil
		return s.String() + " (the Microsoft Store's pwsh is installed, but can't be started from here)"
	}
	switch s.name {
	case "pwsh":
		return "PowerShell 7 (pwsh): use PowerShell syntax; && and || work"
	case "powershell":
		return "Windows PowerShell 5.1: use PowerShell syntax; there is no && or ||, so write `a; if ($?) { b }`; " +
			"files are read and written as UTF-8, but Set-Content and > add a BOM, so prefer the patch tools; a file in the system's code page needs -Encoding Default"
	case "cmd":
		return "cmd.exe: use cmd syntax, on one line"
	}
	return s.name
}

// check refuses a command that the shell would not receive whole.
func (s shell) check(command string) error {
	length, limit := len(command), 100_000 // Linux passes no argument over 128 KiB
	if runtime.GOOS == "windows" {
		length, limit = len(utf16.Encode([]rune(command))), 30_000
	}
	if s.name == "cmd" {
		if strings.ContainsAny(strings.TrimSpace(command), "\r\n") {
			return fault.Newf(fault.Invalid, "cmd.exe would run only the first line of this command.").Hintf("Join the lines with &&.")
		}
		limit = 8000
	}
	if length > limit {
		return fault.Newf(fault.TooLarge, "The command is %d long, and the limit is %d.", length, limit).
			Hintf("Write a script to a file, and run that.")
	}
	return nil
}

// invoke fills in spec so that the shell runs command. With utf8, it switches
// a Windows console from the system's code page.
func (s shell) invoke(spec *proc.Spec, command string, utf8 bool) {
	switch s.name {
	case "pwsh", "powershell":
		s.invokePowerShell(spec, command, utf8)
	case "cmd":
		command = strings.TrimSpace(command)
		if utf8 {
			command = "chcp 65001>nul & " + command
		}
		// With /s, cmd.exe strips the outer quotes and takes the rest as typed.
		spec.Argv, spec.CmdLine = []string{s.path}, `cmd.exe /d /s /c "`+command+`"`
	default:
		spec.Argv = []string{s.path, "-c", command}
	}
}

// unattended returns the variables that keep programs from waiting for a
// person, or from decorating their output for one.
func unattended(terminal, utf8 bool) []string {
	env := []string{
		"PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "GH_PAGER=cat", "AWS_PAGER=", "SYSTEMD_PAGER=",
		"EDITOR=false", "VISUAL=false", "GIT_EDITOR=false", "GIT_SEQUENCE_EDITOR=false", "GIT_MERGE_AUTOEDIT=no",
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never",
	}
	if runtime.GOOS == "windows" {
		env[0] = "PAGER=" // there is no cat, though git knows the name
	}
	if runtime.GOOS == "windows" && utf8 {
		env = append(env, "PYTHONIOENCODING=utf-8", "WSL_UTF8=1", "DOTNET_CLI_FORCE_UTF8_ENCODING=true")
	}
	if terminal {
		// Python's newer prompt repaints the line for every key.
		return append(env, "TERM=xterm-256color", "PYTHON_BASIC_REPL=1")
	}
	return append(env, "TERM=dumb", "NO_COLOR=1", "PYTHONUNBUFFERED=1")
}
