package shell

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"arenabridge/internal/platform/proc"
)

// managerLoaders define the version managers that are shell functions, for a user whose own shell's
// functions bash can't read. Each is loaded at its first use, if the variable that locates it is set.
var managerLoaders = []struct{ variable, code string }{
	{"NVM_DIR", `nvm() { unset -f nvm; . "$NVM_DIR/nvm.sh" --no-use; nvm "$@"; }`},
	{"SDKMAN_DIR", `sdk() { unset -f sdk; . "$SDKMAN_DIR/bin/sdkman-init.sh"; sdk "$@"; }`},
	{"CONDA_EXE", `conda() { unset -f conda; . "${CONDA_EXE%/*/*}/etc/profile.d/conda.sh"; conda "$@"; }`},
}

// managerName matches the functions of version managers, and the settings that sdkman keeps beside its own.
var managerName = regexp.MustCompile(`^_*(nvm|sdk|sdkman|SDKMAN|conda|mamba|micromamba|pyenv|rbenv|nodenv|goenv|jenv|asdf|mise|fnm)([_-]|$)`)

// bashBuiltins are the commands that people wrap in aliases although they are not on PATH.
var bashBuiltins = strings.Fields(`cd pushd popd dirs exit type time source history jobs set export`)

// bashPrelude returns the code that gives a command the functions and aliases of the user's terminal.
// The sandbox gets those of version managers alone, since any other may have a key written into it.
func bashPrelude(profile proc.Profile, env, hidden []string, sandboxed bool) string {
	var lines, aliases []string
	for _, loader := range managerLoaders {
		if proc.Getenv(env, loader.variable) != "" {
			lines = append(lines, loader.code)
		}
	}
	for _, d := range profile.Definitions {
		switch {
		case sandboxed && (!managerName.MatchString(d.Name) || d.Kind == proc.Variable && !strings.HasPrefix(strings.ToLower(d.Name), "sdkman_")):
		case d.Kind == proc.Variable && slices.ContainsFunc(hidden, func(name string) bool { return strings.EqualFold(name, d.Name) }):
		case d.Kind != proc.Alias:
			lines = append(lines, d.Code)
		case !slices.Contains(bashBuiltins, d.Name):
			// An alias may add a command, as python=python3 does, but not change one: with no stdin, rm -i removes nothing.
			if _, err := proc.LookPath(d.Name, env); err != nil {
				aliases = append(aliases, d.Code)
			}
		}
	}
	if len(lines)+len(aliases) == 0 {
		return ""
	}
	// Completion functions can only be parsed with extglob. Aliases come last, so that they change no function.
	return strings.Join(slices.Concat([]string{"shopt -s extglob"}, lines, []string{"builtin shopt -u extglob; builtin shopt -s expand_aliases"}, aliases), "\n")
}

// loadProfile has bash read the user's definitions before the command, which stays as it was
// approved. They are passed in a file with no name, or nil, which the caller closes once bash has started.
func (l *launch) loadProfile(hidden []string) (*os.File, error) {
	if l.shell.name != "bash" || runtime.GOOS == "windows" {
		return nil, nil
	}
	prelude := bashPrelude(l.profile, l.spec.Env, hidden, l.Sandbox)
	if prelude == "" {
		return nil, nil
	}
	if own := proc.Getenv(l.spec.Env, "BASH_ENV"); own != "" {
		prelude += "\nexport BASH_ENV='" + strings.ReplaceAll(own, "'", `'\''`) + `'; [ -r "$BASH_ENV" ] && . "$BASH_ENV"`
	}
	file, err := os.CreateTemp("", "arenabridge-profile-")
	if err != nil {
		return nil, err
	}
	descriptor := 3 + len(l.spec.Files)
	if err = os.Remove(file.Name()); err == nil {
		// Bash has read the whole file before it runs the first line.
		_, err = file.WriteAt(fmt.Appendf(nil, "unset BASH_ENV; exec %d<&-\n%s\n", descriptor, prelude), 0)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	l.spec.Files = append(slices.Clip(l.spec.Files), file)
	l.spec.Env = proc.Setenv(l.spec.Env, fmt.Sprint("BASH_ENV=/dev/fd/", descriptor))
	return file, nil
}

// learnProfile has the keys that a profile sets masked, before any command can print them.
func (r *Runner) learnProfile(profile proc.Profile) {
	if r.config.Known == nil {
		return
	}
	variables := slices.Clone(profile.Env)
	for _, d := range profile.Definitions {
		if d.Kind == proc.Variable {
			variables = append(variables, d.Name+"="+d.Value)
		}
	}
	r.config.Known.AddProfile(variables)
	for _, name := range r.config.Options().Hidden { // these hold keys, whatever they are called
		r.config.Known.Add(proc.Getenv(variables, name))
	}
}
