// Package gitdir reads a few facts from a repository's own files: where it is,
// its branch, its settings and which files it tracks.
//
// It starts no process, so it is quick enough for every walk, and works where
// git is not installed. What can't be read counts as absent. No guard relies
// on it: package git asks git itself which programs a repository names.
package gitdir

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// maxSmallFile bounds a file of settings or of ignore rules.
const maxSmallFile = 1 << 20

// A Repository is where a working tree and its history lie. All paths are absolute.
type Repository struct {
	Top    string // the working tree's top folder
	Dir    string // holds this working tree's HEAD and index: usually Top/.git
	Common string // holds what linked worktrees share; else the same as Dir
}

// Find returns the repository that an absolute folder lies in.
func Find(dir string) (Repository, bool) {
	for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
		if r, ok := At(dir); ok {
			return r, true
		}
	}
	return Repository{}, false
}

// At returns the repository whose top folder is dir.
func At(dir string) (Repository, bool) {
	r := Repository{Top: dir, Dir: filepath.Join(dir, ".git")}
	if to, ok := strings.CutPrefix(firstLine(r.Dir), "gitdir: "); ok {
		r.Dir = locate(dir, to)
	}
	if r.Dir == "" || firstLine(filepath.Join(r.Dir, "HEAD")) == "" {
		return Repository{}, false
	}
	r.Common = locate(r.Dir, firstLine(filepath.Join(r.Dir, "commondir")))
	return r, r.Common != ""
}

// Branch returns the checked-out branch, or a short commit id if there is
// none. It returns "" for a repository that keeps its branches in a reftable.
func (r Repository) Branch() string {
	head := firstLine(filepath.Join(r.Dir, "HEAD"))
	ref, onBranch := strings.CutPrefix(head, "ref: ")
	switch {
	case !onBranch:
		return head[:min(len(head), 8)]
	case ref == "refs/heads/.invalid":
		return ""
	}
	return strings.TrimPrefix(ref, "refs/heads/")
}

// HooksFolder returns the folder whose hooks git runs, which need not exist.
func (r Repository) HooksFolder() string {
	if named := r.Config()["core.hookspath"]; named != "" {
		return locate(r.Top, named)
	}
	return filepath.Join(r.Common, "hooks")
}

// Excludes returns the ignore rules that lie outside the working tree, the
// weakest first: the user's own, then the repository's.
func (r Repository) Excludes(config Config) [][]byte {
	own, named := config["core.excludesfile"]
	if !named {
		own = filepath.Join(userFolder(), "ignore")
	}
	return [][]byte{ReadSmall(locate(r.Top, own)), ReadSmall(filepath.Join(r.Common, "info", "exclude"))}
}

// IsLinkedWorktree reports whether the repository itself lists Top as one of its worktrees.
func (r Repository) IsLinkedWorktree() bool {
	listed, err := os.Stat(locate(r.Dir, firstLine(filepath.Join(r.Dir, "gitdir"))))
	if err != nil || filepath.Dir(filepath.Dir(r.Dir)) != r.Common {
		return false
	}
	own, err := os.Stat(filepath.Join(r.Top, ".git"))
	return err == nil && os.SameFile(listed, own)
}

// ReadSmall returns a regular file of up to 1 MiB, or else nothing.
func ReadSmall(name string) []byte { return readRegular(name, maxSmallFile) }

func readRegular(name string, limit int64) []byte {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil
	}
	data, _ := os.ReadFile(name)
	return data
}

func firstLine(name string) string {
	line, _, _ := strings.Cut(string(ReadSmall(name)), "\n")
	return strings.TrimSpace(line)
}

// locate makes a path absolute that git keeps relative to dir or to "~". It
// returns "" for another computer's share, since Windows would send the user's
// login there at the first look.
func locate(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(home(), rest)
	}
	if name = filepath.Clean(name); !filepath.IsAbs(name) {
		return filepath.Join(dir, name)
	}
	if volume := filepath.VolumeName(name); len(volume) > len("C:") && !strings.EqualFold(volume, filepath.VolumeName(dir)) {
		return ""
	}
	return name
}

// home is the user's folder as git sees it: on Windows too, HOME comes first.
func home() string {
	own, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("HOME"), own)
}

func userFolder() string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home(), ".config")), "git")
}
