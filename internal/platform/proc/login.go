package proc

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"arenabridge/internal/platform/fault"
)

// The time that start-up files get: first as in a terminal, and if that fails, with nobody at the keyboard.
const (
	interactiveLimit = 7 * time.Second
	plainLimit       = 3 * time.Second
)

// maxLoginOutput bounds what is read of a login shell, its files' chatter included.
const maxLoginOutput = 8 << 20

var (
	errLoginSlow   = fault.DefineReason("proc.login_slow", "{shell} took too long to start")
	errLoginSilent = fault.DefineReason("proc.login_silent", "{shell} ended without reporting its variables")

	// sessionVariable matches what describes the shell that was asked, and would be false in any other.
	sessionVariable = regexp.MustCompile(`^(_|PWD|OLDPWD|SHLVL|PS[0-4]|PROMPT_COMMAND|LINES|COLUMNS|GPG_TTY|BASH_ENV|SHELLOPTS|BASHOPTS|(?i:PSModulePath))=`)
)

// A Profile is what the user's start-up files give a terminal, and a program that is started from an icon lacks.
type Profile struct {
	Env []string // the variables that they export or change, as NAME=value
	// Definitions are the rest, if the login shell is bash. No other shell's can be used by a command.
	Definitions []Definition
	Err         error // why some or all of it is missing
}

// A Definition is a function, an alias, or a variable that is not exported.
type Definition struct {
	Kind  DefinitionKind
	Name  string
	Code  string // defines it in bash
	Value string // of a variable
}

// A DefinitionKind says what a [Definition] defines.
type DefinitionKind string

// The kinds of definition.
const (
	Function DefinitionKind = "function"
	Alias    DefinitionKind = "alias"
	Variable DefinitionKind = "variable"
)

var login struct {
	once    sync.Once
	done    chan struct{}
	profile Profile
}

// ReadProfile begins to read the user's start-up files, the first time that
// it is called. The channel is closed once [Login] no longer has to wait.
func ReadProfile() <-chan struct{} {
	login.once.Do(func() {
		login.done = make(chan struct{})
		go func() {
			defer close(login.done)
			if shell := loginShell(); shell != "" {
				login.profile = CaptureProfile(shell)
			}
		}()
	})
	return login.done
}

// Login returns the user's profile. The first call may wait some seconds for it.
func Login() Profile {
	<-ReadProfile()
	return login.profile
}

// loginShell returns the shell that the user's terminal runs, or "" if none is known.
func loginShell() string {
	if runtime.GOOS != "windows" {
		return os.Getenv("SHELL")
	}
	for _, name := range []string{"pwsh", "powershell"} {
		if path, err := LookPath(name, os.Environ()); err == nil {
			return path
		}
	}
	return ""
}

// CaptureProfile runs a shell's start-up files, and returns what they set up. All that they start is ended.
func CaptureProfile(shell string) Profile { return capture(shell, interactiveLimit, plainLimit) }

func capture(shell string, interactive, plain time.Duration) Profile {
	home, _ := os.UserHomeDir() // without one, our own folder will do
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(shell)), ".exe")
	if name == "pwsh" || name == "powershell" {
		return ask(home, interactive, shell, "-NoLogo", "-NonInteractive", "-Command", powerShellReport)
	}
	before, report := "", posixReport
	if name == "bash" {
		before, report = missingBashrc(home), bashReport
	}
	// nvm and its kin live in the files that only an interactive shell reads. Those are
	// also the ones that wait for a key, or hand over to tmux or to another shell.
	profile := ask(home, interactive, shell, "-l", "-i", "-c", before+report)
	if failure := profile.Err; failure != nil {
		profile = ask(home, plain, shell, "-l", "-c", report)
		profile.Err = failure
	}
	return profile
}

// missingBashrc returns code that reads .bashrc, as a terminal on Linux does, unless the login file sees to that.
func missingBashrc(home string) string {
	for _, name := range []string{".bash_profile", ".bash_login", ".profile"} {
		if text, err := os.ReadFile(filepath.Join(home, name)); err == nil {
			if bytes.Contains(text, []byte(".bashrc")) {
				return ""
			}
			break
		}
	}
	return "[ -r ~/.bashrc ] && . ~/.bashrc\n"
}

// A report is records that each end in a NUL. Start-up files print what they like, so two marks enclose it.
// A record is a variable, NAME=value, or a definition, whose kind, name and code are on lines of their own.
const (
	reportBegins = "arenabridge-report-begins"
	reportEnds   = "arenabridge-report-ends"

	posixBegin  = `/usr/bin/printf '\000%s\000' ` + reportBegins + `; /usr/bin/env -0; `
	posixEnd    = `/usr/bin/printf '%s\000' ` + reportEnds
	posixReport = posixBegin + posixEnd

	// The backslashes and `builtin` get past the user's own aliases and functions.
	bashReport = `\builtin set +eu; \builtin trap - DEBUG ERR; IFS=$'\n'; ` + posixBegin + `
for _ab in $(\builtin compgen -A function); do \builtin printf '\nfunction\n%s\n' "$_ab"; \builtin declare -f -- "$_ab"; \builtin printf '\0'; done
for _ab in $(\builtin compgen -a); do \builtin printf '\nalias\n%s\n' "$_ab"; \builtin alias -- "$_ab"; \builtin printf '\0'; done
for _ab in $(\builtin compgen -v); do \builtin printf '\nvariable\n%s\n' "$_ab"; \builtin declare -p "$_ab"; \builtin printf '\001%s\0' "${!_ab}"; done
` + posixEnd

	// Bytes, because the console's code page may not hold every value.
	powerShellReport = `$ab = @('', '` + reportBegins + `') + @(Get-ChildItem env: | ForEach-Object { $_.Name + '=' + $_.Value }) + @('` + reportEnds + `', ''); ` +
		`$ab = [Text.Encoding]::UTF8.GetBytes($ab -join [char]0); $abOut = [Console]::OpenStandardOutput(); $abOut.Write($ab, 0, $ab.Length); $abOut.Flush()`
)

// ask runs a shell that prints a report.
func ask(dir string, limit time.Duration, argv ...string) Profile {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	own := withoutOurs(os.Environ(), nil)
	tree, err := Start(ctx, Spec{Argv: argv, Dir: dir, Env: own})
	if err != nil {
		return Profile{Err: err}
	}
	defer tree.Close()
	defer context.AfterFunc(ctx, tree.Close)() // a process that escaped could hold the pipe open
	go func() { _, _ = io.Copy(io.Discard, tree.Stderr) }()
	if records, whole := readReport(tree.Stdout); whole {
		return parseReport(records, own)
	}
	if ctx.Err() != nil {
		return Profile{Err: errLoginSlow.With("shell", argv[0])}
	}
	return Profile{Err: errLoginSilent.With("shell", argv[0])}
}

func readReport(output io.Reader) (records []string, whole bool) {
	reader, begun := bufio.NewReader(io.LimitReader(output, maxLoginOutput)), false
	for {
		record, err := reader.ReadString(0)
		switch record = strings.TrimSuffix(record, "\x00"); {
		case err != nil:
			return nil, false
		case record == reportEnds:
			return records, begun
		case begun:
			records = append(records, record)
		case record == reportBegins:
			begun = true
		}
	}
}

// parseReport keeps of a report what differs from own, the environment that the shell was given.
func parseReport(records, own []string) (profile Profile) {
	for _, record := range records {
		if lines := strings.SplitN(record, "\n", 4); len(lines) == 4 && lines[0] == "" {
			d := Definition{Kind: DefinitionKind(lines[1]), Name: lines[2], Code: lines[3]}
			if d.Kind == Variable {
				d.Code, d.Value, _ = strings.Cut(d.Code, "\n\x01")
			}
			profile.Definitions = append(profile.Definitions, d)
		} else if strings.Index(record, "=") > 0 && !slices.Contains(own, record) && !sessionVariable.MatchString(record) {
			profile.Env = append(profile.Env, record)
		}
	}
	if Getenv(profile.Env, "SSH_AGENT_PID") != "" { // the files started that agent, so it has been ended
		profile.Env = withoutOurs(profile.Env, []string{"SSH_AGENT_PID", "SSH_AUTH_SOCK"})
	}
	profile.Definitions = usefulDefinitions(profile.Definitions)
	return profile
}

var (
	// bashVariable matches what bash sets itself, or reads to decide how it behaves.
	bashVariable = regexp.MustCompile(`^(_|_ab|BASH\w*|COMP\w*|HIST\w*|PS\d|PROMPT_\w+|OPT(ARG|ERR|IND)|(HOST|MACH|OS)TYPE|HOSTNAME|IFS|E?UID|PPID|GROUPS|` +
		`S?RANDOM|SECONDS|EPOCH\w+|LINENO|LINES|COLUMNS|FUNCNAME|DIRSTACK|PIPESTATUS|SHELLOPTS|MAILCHECK|TMOUT|CDPATH|GLOBIGNORE|PATH|SHELL|TERM)$`)
	exportedOrFixed = regexp.MustCompile(`^declare -\w*[xr]`)
	identifier      = regexp.MustCompile(`\w+`)
)

// usefulDefinitions leaves out the handler that offers to install a missing program,
// and every variable but those that only the functions and aliases can have needed.
func usefulDefinitions(all []Definition) []Definition {
	mentioned := map[string]bool{}
	for _, d := range all {
		if d.Kind != Variable {
			for _, word := range identifier.FindAllString(d.Code, -1) {
				mentioned[word] = true
			}
		}
	}
	return slices.DeleteFunc(all, func(d Definition) bool {
		if d.Kind == Variable {
			return !mentioned[d.Name] || bashVariable.MatchString(d.Name) || exportedOrFixed.MatchString(d.Code)
		}
		return d.Name == "command_not_found_handle"
	})
}
