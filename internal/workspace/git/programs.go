package git

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"arenabridge/internal/workspace/git/gitdir"
)

// commitHooks are the hooks that a commit runs, in their order.
var commitHooks = []string{"pre-commit", "prepare-commit-msg", "commit-msg", "reference-transaction", "post-commit"}

// Programs are what making a commit runs besides git, with all the user's rights.
type Programs struct {
	Hooks   []Hook   `json:"hooks,omitempty"`
	Filters []string `json:"filters,omitempty"` // such as "lfs"
	Signs   bool     `json:"signs"`             // with gpg or ssh
	// Digest changes when any of them does: a hook's own file, or a setting that names one.
	Digest string `json:"digest"`
}

// A Hook is a program that git runs at one step of a commit.
type Hook struct {
	Name string `json:"name"` // such as "pre-commit"
	Runs string `json:"runs"` // its file, or the command that a setting gives
}

func (r *repository) programs(ctx context.Context, files []File) (Programs, error) {
	settings, err := r.settings(ctx, `^(hook\.|filter\.|gpg\.|commit\.gpgsign$|core\.hookspath$)`)
	if err != nil {
		return Programs{}, err
	}
	folder, err := r.must(ctx, command{args: []string{"rev-parse", "--git-path", "hooks"}, asUser: true})
	if err != nil {
		return Programs{}, err
	}
	signs, set := settings["commit.gpgsign"]
	p, state := Programs{Signs: set && !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(signs))}, fmt.Sprint(settings)
	for _, name := range commitHooks {
		for _, key := range slices.Sorted(maps.Keys(settings)) { // newer gits take hooks from settings too
			if hook, ok := strings.CutSuffix(key, ".event"); ok && slices.Contains(strings.Split(settings[key], "\n"), name) {
				p.Hooks = append(p.Hooks, Hook{name, cmp.Or(settings[hook+".command"], hook)})
			}
		}
		if shown, content, ok := r.hookFile(filepath.Join(strings.TrimSuffix(folder, "\n"), name)); ok {
			p.Hooks, state = append(p.Hooks, Hook{name, shown}), state+shown+string(content)
		}
	}
	for _, file := range files {
		if file.filter != "" && !slices.Contains(p.Filters, file.filter) {
			p.Filters = append(p.Filters, file.filter)
		}
	}
	p.Digest = fmt.Sprintf("%x", sha256.Sum256([]byte(state)))
	return p, nil
}

// hookFile looks for a hook as git does. Its name is absolute, or starts from the top.
func (r *repository) hookFile(name string) (shown string, content []byte, runs bool) {
	const onWindows = runtime.GOOS == "windows"
	for _, suffix := range []string{"", ".exe"} {
		file := name + suffix
		if !filepath.IsAbs(file) {
			file = filepath.Join(r.Top, file)
		}
		if info, err := os.Stat(file); err == nil && !info.IsDir() && (onWindows || suffix == "" && info.Mode()&0o111 != 0) {
			return filepath.ToSlash(name + suffix), gitdir.ReadSmall(file), true
		}
	}
	return "", nil, false
}
