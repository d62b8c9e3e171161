package gitdir

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// triggerPatterns match the files of a repository that can make git run a program.
var triggerPatterns = strings.Fields(`config config.worktree commondir info/attributes hooks/*
	modules/*/config modules/*/hooks/* worktrees/*/config.worktree`)

// Triggers lists the hooks and settings in a repository's own folder, by their paths from there.
func Triggers(dir string) (names []string) {
	for _, pattern := range triggerPatterns {
		found, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well formed
		names = append(names, found...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, ".sample") })
}

// hookNames are the hooks that a person's own use of git runs.
var hookNames = strings.Fields(`applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg
	commit-msg post-commit pre-rebase post-checkout post-merge pre-push reference-transaction pre-auto-gc post-rewrite
	sendemail-validate post-index-change`)

// Obeyed returns the absolute paths, existing or not, that git runs or obeys
// here besides its own settings: the folder of hooks, what hooks link to, and
// included settings.
func (r Repository) Obeyed() []string {
	paths, folder := r.readConfig().included, r.HooksFolder()
	if folder == "" {
		return paths
	} else if folder != r.Top { // where the rest of the project is no hook
		paths = append(paths, folder)
	}
	for _, name := range hookNames {
		hook := filepath.Join(folder, name)
		if target, err := os.Readlink(hook); err == nil {
			paths = append(paths, hook, locate(folder, target))
		} else if folder == r.Top {
			paths = append(paths, hook)
		}
	}
	return paths
}
