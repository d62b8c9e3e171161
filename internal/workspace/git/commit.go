package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace/git/gitdir"
)

const (
	commitTime = 15 * time.Minute
	// indexTries is how often we try an index that an editor's own git has locked.
	indexTries, indexPause = 10, 200 * time.Millisecond
)

var (
	errMoved = fault.Define(fault.Conflict, "git.moved",
		"The branch, the author or the last commit of these files has changed since this was proposed, so nothing was committed.", "Propose the commit again.")
	errProgramsChanged = fault.Define(fault.Conflict, "git.programs_changed",
		"The hooks or filters that would run have changed since this was proposed, so nothing was committed.", "Propose the commit again.")
	errHookFailed = fault.Define(fault.Invalid, "git.hook_failed",
		"The {hook} hook failed with exit status {code}, so nothing was committed.", "Mend what it reports, then propose the commit again.")
	errHookChanged = fault.Define(fault.Conflict, "git.hook_changed",
		"A hook changed the files to be committed, as a formatter does, so nothing was committed.", "Propose the commit again, to take the files as they are now.")
	errOldGit = fault.Define(fault.Unavailable, "git.too_old",
		"This repository has hooks, and running them takes Git 2.36 or later.", "Update Git, or commit with your own git.")
	errLocked = fault.Define(fault.Busy, "git.locked",
		"Another git is at work in this repository, so nothing was committed.", "Try again when it has finished. If none runs, delete .git/index.lock.")
	errSlow = fault.Define(fault.Unavailable, "git.commit_slow",
		"The commit's hooks took over 15 minutes, so nothing was committed.", "Commit with your own git.")
)

// A Commit is how far [Draft.Commit] came.
type Commit struct {
	ID      string // "" if none was made
	Message string // as the hooks left it
	Output  string // of the hooks
	// IndexErr says why the user's index still has the old versions, which then look like staged changes.
	IndexErr error
}

// Commit makes the commit as the user, and leaves whatever else they have staged.
//
// It takes the steps of `git commit` one by one, in an index of its own. That
// command would commit whatever a hook adds, which nobody has approved.
func (d *Draft) Commit(ctx context.Context, message string) (Commit, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, commitTime, errSlow)
	defer cancel()
	scratch, err := os.MkdirTemp("", "arenabridge-commit-")
	if err != nil {
		return Commit{}, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	c := committer{Draft: d, repository: d.repository, scratch: scratch, index: []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}}
	c.made.Message = strings.TrimSpace(message) + "\n"
	for _, step := range []func(context.Context) error{c.checkUnchanged, c.store, c.fillIndex, c.runHooks, c.advance} {
		if err := step(ctx); err != nil {
			return c.made, err
		}
	}
	_ = c.hook(ctx, "post-commit") // as in git, it can't fail a commit that is made
	return c.made, nil
}

// A committer holds the state of one call to [Draft.Commit].
type committer struct {
	*Draft
	*repository
	scratch string
	index   []string // the variable that names our index
	parent  string
	entries []string // each file's line for update-index
	tree    string
	made    Commit
}

func (c *committer) checkUnchanged(ctx context.Context) (err error) {
	now := Draft{repository: c.repository}
	if c.parent, err = now.survey(ctx); err != nil {
		return err
	} else if now.Branch != c.Branch || now.Author != c.Author {
		return errMoved
	}
	programs, err := c.programs(ctx, c.Files)
	if err == nil && programs.Digest != c.Programs.Digest {
		err = errProgramsChanged
	}
	return err
}

// store writes the contents that were shown into the repository.
func (c *committer) store(ctx context.Context) error {
	var plain strings.Builder
	for i, file := range c.Files {
		id, name := file.After.ID, filepath.Join(c.scratch, strconv.Itoa(i))
		var err error
		switch {
		case file.After.Mode == 0 || file.After.Mode == ModeSubmodule:
		case file.filter != "" && file.After.Mode != ModeLink:
			id, err = c.must(ctx, command{args: []string{"hash-object", "-w", "--stdin", "--path=" + file.name}, input: string(file.After.Data), asUser: true})
		default:
			err = os.WriteFile(name, file.After.Data, 0o600)
			plain.WriteString(name + "\n")
		}
		if err != nil {
			return err
		}
		c.entries = append(c.entries, fmt.Sprintf("%o %s\t%s", file.After.Mode, strings.TrimSpace(id), file.name))
	}
	_, err := c.must(ctx, command{args: []string{"hash-object", "-w", "--no-filters", "--stdin-paths"}, input: plain.String()})
	return err
}

// fillIndex makes our index the parent commit plus the files. It starts from
// a copy of the user's, whose file times spare the hooks from reading every file.
func (c *committer) fillIndex(ctx context.Context) error {
	own := filepath.Join(c.scratch, "index")
	if info, err := os.Stat(c.IndexFile()); err == nil {
		data, err := os.ReadFile(c.IndexFile())
		if err = cmp.Or(err, os.WriteFile(own, data, 0o600), os.Chtimes(own, time.Time{}, info.ModTime())); err != nil {
			return err
		}
	}
	reset := []string{"read-tree", "--empty"}
	if c.parent != "" {
		reset = []string{"read-tree", "--reset", c.parent}
	}
	if _, err := c.must(ctx, command{args: reset, env: c.index}); err != nil {
		return err
	}
	if _, err := c.must(ctx, command{args: setEntries, env: c.index, input: terminated(c.entries)}); err != nil {
		return err
	}
	// Other commits may have come since. They matter only if they touched these files.
	changes, err := c.compare(ctx, c.parent, c.index)
	if err != nil {
		return err
	}
	for _, file := range c.Files {
		before, differs := changes[file.name]
		if delete(changes, file.name); (differs || file.filter == "") && (before.before.ID != file.Before.ID || before.before.Mode != file.Before.Mode) {
			return errMoved
		}
	}
	if len(changes) > 0 {
		return errMoved
	}
	c.tree, err = c.writeTree(ctx)
	return err
}

var setEntries = []string{"update-index", "-z", "--index-info"}

func (c *committer) writeTree(ctx context.Context) (string, error) {
	tree, err := c.must(ctx, command{args: []string{"write-tree"}, env: c.index})
	return strings.TrimSpace(tree), err
}

// runHooks runs the hooks that may refuse the commit or change its message.
func (c *committer) runHooks(ctx context.Context) error {
	file := filepath.Join(c.scratch, "COMMIT_EDITMSG")
	if err := os.WriteFile(file, []byte(c.made.Message), 0o600); err != nil {
		return err
	}
	for _, hook := range [][]string{{"pre-commit"}, {"prepare-commit-msg", file, "message"}, {"commit-msg", file}} {
		if err := c.hook(ctx, hook[0], hook[1:]...); err != nil {
			return err
		}
	}
	c.made.Message = cmp.Or(string(gitdir.ReadSmall(file)), c.made.Message)
	tree, err := c.writeTree(ctx)
	if err == nil && tree != c.tree {
		err = errHookChanged
	}
	return err
}

// hook runs a hook, if it is among those that the operator was told of.
func (c *committer) hook(ctx context.Context, name string, args ...string) error {
	if !slices.ContainsFunc(c.Programs.Hooks, func(h Hook) bool { return h.Name == name }) {
		return nil
	}
	env := []string{"GIT_EDITOR=:"}
	if c.made.ID == "" {
		env = append(env, c.index...)
	}
	out, err := c.run(ctx, command{args: append([]string{"hook", "run", "--ignore-missing", name, "--"}, args...), env: env, asUser: true})
	c.made.Output += out.text + out.complaint
	switch {
	case err != nil || out.code == 0:
		return err
	case strings.HasPrefix(out.complaint, "git") && strings.Contains(out.complaint, "'hook'"):
		return errOldGit
	}
	return errHookFailed.With("hook", name).With("code", out.code)
}

// advance makes the commit and moves the branch to it, unless that has moved meanwhile.
func (c *committer) advance(ctx context.Context) error {
	args := []string{"commit-tree", c.tree}
	if c.parent != "" {
		args = append(args, "-p", c.parent)
	}
	if c.Programs.Signs {
		args = append(args, "-S")
	}
	id, err := c.must(ctx, command{args: args, input: c.made.Message, asUser: true})
	if err != nil {
		return err
	}
	now := Draft{repository: c.repository}
	if head, err := now.survey(ctx); err != nil || head != c.parent || now.Branch != c.Branch {
		return cmp.Or(err, error(errMoved))
	}
	staged, err := c.compare(ctx, c.parent, nil)
	if err != nil {
		return err
	}
	if patiently(c.checkUnlocked) != nil {
		return errLocked
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// From here on, stopping would leave the branch and the index at odds.
	ctx, cancel := context.WithTimeoutCause(context.WithoutCancel(ctx), readTime, errLocked)
	defer cancel()
	subject, _, _ := strings.Cut(c.made.Message, "\n")
	id = strings.TrimSpace(id)
	if _, err := c.must(ctx, command{args: []string{"update-ref", "-m", fmt.Sprintf("commit: %.200s", subject), "HEAD", id, c.parent}, asUser: true}); err != nil {
		return err
	}
	c.made.ID = id
	var entries []string
	for i, file := range c.Files {
		if staged[file.name].after.ID == c.staged[file.name].after.ID { // or else the user has staged it anew
			entries = append(entries, c.entries[i])
		}
	}
	c.made.IndexErr = patiently(func() error {
		_, err := c.must(ctx, command{args: setEntries, input: terminated(entries)})
		return err
	})
	return nil
}

func (c *committer) checkUnlocked() error {
	if _, err := os.Lstat(c.IndexFile() + ".lock"); err == nil {
		return errLocked
	}
	return nil
}

func patiently(try func() error) error {
	err := try()
	for tries := 1; err != nil && tries < indexTries; tries++ {
		time.Sleep(indexPause)
		err = try()
	}
	return err
}
