package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"arenabridge/internal/platform/fault"
)

var errNotFound = fault.Define(fault.NotFound, "proc.not_found",
	"The program {program} was not found.",
	"Install it, or give its full path.")

// Environ returns the environment for a child, with the user's profile. The
// first call may wait a few seconds for the login shell.
func Environ(hidden ...string) []string { return Login().Environ(hidden...) }

// Environ returns our environment as the profile leaves it, less every
// ARENABRIDGE_* variable and the hidden ones.
func (p Profile) Environ(hidden ...string) []string {
	own := os.Environ()
	env := Setenv(own, p.Env...)
	if login := Getenv(p.Env, "PATH"); login != "" {
		env = Setenv(env, "PATH="+mergePaths(Getenv(own, "PATH"), login))
	}
	return withoutOurs(env, hidden)
}

func withoutOurs(env, hidden []string) []string {
	return slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasPrefix(strings.ToUpper(name), "ARENABRIDGE_") ||
			slices.ContainsFunc(hidden, func(h string) bool { return strings.EqualFold(h, name) })
	})
}

// mergePaths puts first what only we have, such as an activated virtualenv.
// The login shell orders the rest, so that its version managers beat /usr/bin.
func mergePaths(own, login string) string {
	theirs := filepath.SplitList(login)
	extra := slices.DeleteFunc(filepath.SplitList(own), func(dir string) bool { return slices.Contains(theirs, dir) })
	return strings.Join(append(extra, theirs...), string(filepath.ListSeparator))
}

// Getenv returns the value of a variable in env, or "".
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if sets(entry, name) {
			return entry[len(name)+1:]
		}
	}
	return ""
}

// Setenv returns a copy of env with the given NAME=value entries in force.
func Setenv(env []string, entries ...string) []string {
	env = slices.Clone(env)
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry, "=")
		env = append(slices.DeleteFunc(env, func(old string) bool { return sets(old, name) }), entry)
	}
	return env
}

// sets reports whether entry gives a value to name. Windows ignores case.
func sets(entry, name string) bool {
	key, _, ok := strings.Cut(entry, "=")
	return ok && (key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name))
}

// LookPath returns the absolute path of a program, searching env's PATH for a
// bare name. It skips relative entries, which a project could fill.
func LookPath(program string, env []string) (string, error) {
	candidates := []string{program}
	if filepath.Base(program) == program {
		candidates = nil
		for _, dir := range filepath.SplitList(Getenv(env, "PATH")) {
			if filepath.IsAbs(dir) {
				candidates = append(candidates, filepath.Join(dir, program))
			}
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", errNotFound.With("program", program)
}
