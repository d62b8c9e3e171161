package sandbox

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"arenabridge/internal/platform/proc"
)

// harmlessSettings are those that git needs to read a repository aright. The
// rest of a config may hold credentials, as a remote's URL often does.
var harmlessSettings = strings.Fields(`
	core.repositoryformatversion core.bare core.worktree core.filemode core.symlinks core.ignorecase
	core.precomposeunicode core.autocrlf core.eol core.sparsecheckout core.sparsecheckoutcone index.sparse
	extensions.objectformat extensions.refstorage extensions.worktreeconfig extensions.relativeworktrees`)

// coverRepository protects the workspace's own .git, whatever form it takes.
func (s *Sandbox) coverRepository(c *cover) {
	dotGit := c.abs(".git")
	kind, ok := c.mountable(".git")
	switch {
	case kind == fs.ModeSymlink && c.writable:
		c.fail(errGitLink)
	case c.writable && (!ok || isPlaceholder(dotGit)):
		s.reserveGit(c, dotGit)
	case ok && kind.IsRegular():
		c.freeze(".git")
		c.followGitFile(dotGit)
	default:
		c.coverGit(".git")
	}
}

// followGitFile shows the repository of a worktree or a submodule, whose .git
// is a file that names it. The repository must name the workspace in return,
// because the file may have come in a download.
func (c *cover) followGitFile(dotGit string) {
	root := c.root.Name()
	gitDir := follow(root, strings.TrimPrefix(readSmall(dotGit), "gitdir:"))
	if gitDir == "" {
		return
	}
	common := cmp.Or(follow(gitDir, readSmall(gitDir+"/commondir")), gitDir)
	if name, inside := c.relative(common); inside {
		c.coverGit(name)
		return
	}
	_, settings := readConfig(gitDir + "/config")
	mutual := follow(gitDir, readSmall(gitDir+"/gitdir")) == dotGit || follow(gitDir, settings["core.worktree"]) == root
	if mutual && within(common, gitDir) && exists(common+"/HEAD") && c.view.show(common) == nil {
		c.fail(c.maskRecords(common))
	}
}

// reserveGit keeps a command from creating a repository where there is none,
// with hooks and settings that the operator's editor would then obey. A mount
// needs something to sit on, so an empty .git exists while such commands run.
func (s *Sandbox) reserveGit(c *cover, dotGit string) {
	if err := os.Mkdir(dotGit, 0o777); errors.Is(err, syscall.EROFS) {
		return
	} else if err != nil && !errors.Is(err, fs.ErrExist) {
		c.fail(err)
		return
	}
	s.placeholders++
	c.release = func() {
		s.covering.Lock()
		defer s.covering.Unlock()
		if s.placeholders--; s.placeholders == 0 {
			_ = syscall.Rmdir(dotGit) // fails if the operator has run git init meanwhile
		}
	}
	c.maskFolder(dotGit)
	// Go would take the folder for a broken repository, and refuse to build.
	c.Env = proc.Setenv(c.Env, strings.TrimSpace("GOFLAGS=-buildvcs=false "+proc.Getenv(c.Env, "GOFLAGS")))
}

// isPlaceholder reports whether dotGit is an empty folder, such as the sandbox
// keeps in a workspace that has no repository.
func isPlaceholder(dotGit string) bool {
	if info, err := os.Lstat(dotGit); err != nil || !info.IsDir() {
		return false
	}
	entries, err := os.ReadDir(dotGit)
	return err == nil && len(entries) == 0
}

// coverGit protects a .git in the workspace. A nested one that is a file is not
// followed, since a command could have written it.
func (c *cover) coverGit(name string) {
	c.freeze(name)
	if kind, _ := c.mountable(name); kind.IsDir() {
		c.fail(c.maskRecords(c.abs(name)))
	}
}

// maskRecords reduces the configs of a repository, and of its worktrees and
// submodules, to their harmless settings, and hides their private history.
func (c *cover) maskRecords(gitDir string) error {
	return filepath.WalkDir(gitDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		parent := filepath.Dir(path)
		inRepository := func() bool { return parent == gitDir || exists(parent+"/HEAD") }
		if path != gitDir && inRepository() {
			c.fail(c.hideHistory(parent, entry))
		}
		switch name := entry.Name(); {
		case entry.IsDir() && path != gitDir && name != "modules" && name != "worktrees" && inRepository():
			return fs.SkipDir
		case entry.Type().IsRegular() && (name == "config" || name == "config.worktree"):
			harmless, _ := readConfig(path)
			return c.replace(path, harmless)
		}
		return nil
	})
}

// readConfig returns a git config with only its harmless settings, and all of
// its settings by name. It reads the plain form in which git writes them.
func readConfig(path string) (harmless string, settings map[string]string) {
	var kept strings.Builder
	settings = map[string]string{}
	section := ""
	for line := range strings.Lines(strings.TrimPrefix(readSmall(path), "\ufeff")) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			section, line, _ = strings.Cut(header, "]")
		}
		key, value, _ := strings.Cut(line, "=")
		name := strings.ToLower(section + "." + strings.TrimSpace(key))
		settings[name] = strings.Trim(value, " \t\"")
		if slices.Contains(harmlessSettings, name) {
			kept.WriteString("[" + section + "]\n\t" + line + "\n")
		}
	}
	return kept.String(), settings
}

const maxSmall = 16 << 20

// readSmall returns the start of a regular file, or "".
func readSmall(path string) string {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := io.ReadAll(io.LimitReader(file, maxSmall))
	return string(content)
}

// follow resolves a path that git stored, which may be relative to dir.
func follow(dir, stored string) string {
	if stored = strings.TrimSpace(stored); stored != "" && dir != "" && !filepath.IsAbs(stored) {
		stored = filepath.Join(dir, stored)
	}
	return resolve(stored)
}
