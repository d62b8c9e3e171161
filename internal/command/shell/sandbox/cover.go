package sandbox

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// A cover lays mounts over the protected names in a workspace.
type cover struct {
	*Cell
	root     *os.Root
	masks    string // a folder for the files that stand in for others
	writable bool

	frozen     []string // paths made read-only
	freezeArgs []string
	maskArgs   []string
	err        error // the first failure, after which nothing more is covered
}

// cover returns the arguments that mount the workspace.
func (s *Sandbox) cover(cell *Cell, plan Plan, masks string) ([]string, error) {
	root, err := os.OpenRoot(s.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	s.covering.Lock()
	defer s.covering.Unlock()
	c := &cover{Cell: cell, root: root, masks: masks, writable: plan.Writable}

	s.coverRepository(c)
	for _, name := range plan.Sensitive {
		c.freeze(name)
	}
	for _, link := range plan.Obeyed {
		target, inside := c.relative(resolve(c.abs(link)))
		if inside && !slices.ContainsFunc(plan.Secret, func(secret string) bool { return within(secret, target) }) {
			c.freeze(target)
		}
	}
	for _, name := range plan.Secret {
		switch {
		case name == ".git":
		case path.Base(name) == ".git":
			c.coverGit(name)
		default:
			c.mask(name)
		}
	}
	c.hideSecretDiffs(plan.Secret)
	bind := []string{"--ro-bind", s.root, s.root}
	if plan.Writable {
		bind[0] = "--bind"
		if pins := c.pins(); len(pins) > 0 {
			bind = slices.Concat(bind, pins, bind)
		}
	}
	return slices.Concat(bind, c.freezeArgs, c.maskArgs), c.err
}

func (c *cover) fail(err error) { c.err = cmp.Or(c.err, err) }

func (c *cover) abs(name string) string { return filepath.Join(c.root.Name(), name) }

// pins keeps the folders above protected names from being renamed. Otherwise a
// command could move .github aside and write new workflows, or move a secret to
// where the next command finds it uncovered. Linux won't rename a mount point,
// even a buried one; so these mounts are buried under the workspace's own, and
// leave it one file system in which everything else can be renamed.
func (c *cover) pins() (args []string) {
	parents := map[string]bool{}
	for _, f := range c.footings {
		for dir := path.Dir(f.name); dir != "."; dir = path.Dir(dir) {
			parents[dir] = true
		}
	}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(parents))) {
		if !c.isFrozen(dir) {
			args = append(args, "--tmpfs", c.abs(dir))
		}
	}
	return args
}

func (c *cover) isFrozen(name string) bool {
	return slices.ContainsFunc(c.frozen, func(dir string) bool { return within(dir, name) })
}

// mountable returns name's type, and false if it is gone or is a link. A link
// can't be mounted on.
func (c *cover) mountable(name string) (fs.FileMode, bool) {
	if len(c.footings) > maxProtected {
		c.fail(errTooManyProtected)
	}
	info, err := c.root.Lstat(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.fail(err)
	}
	if err != nil || c.err != nil {
		return 0, false
	}
	return info.Mode().Type(), info.Mode()&fs.ModeSymlink == 0
}

// freeze makes a path read-only. bubblewrap is given an open file, because
// another command could swap the path for a link to something outside.
func (c *cover) freeze(name string) {
	if !c.writable || c.isFrozen(name) {
		return
	}
	if kind, ok := c.mountable(name); !ok || !kind.IsDir() && !kind.IsRegular() {
		return
	}
	file, err := c.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		c.fail(err)
		return
	}
	c.Files = append(c.Files, file)
	if opened, _ := os.Readlink(fmt.Sprint("/proc/self/fd/", file.Fd())); opened != c.abs(name) {
		c.fail(errMoved.With("name", name))
	}
	c.freezeArgs = append(c.freezeArgs, "--ro-bind-fd", strconv.Itoa(2+len(c.Files)), c.abs(name))
	c.frozen = append(c.frozen, name)
	c.standOn(name)
}

// mask puts an empty, read-only file or folder in a path's place.
func (c *cover) mask(name string) {
	kind, ok := c.mountable(name)
	if !ok || slices.ContainsFunc(c.masked, func(dir string) bool { return within(dir, name) }) {
		return
	}
	c.masked = append(c.masked, name)
	c.standOn(name)
	if kind.IsDir() {
		c.maskFolder(c.abs(name))
	} else {
		c.fail(c.replace(c.abs(name), ""))
	}
}

func (c *cover) maskFolder(path string) {
	c.maskArgs = append(c.maskArgs, "--tmpfs", path, "--remount-ro", path)
}

// replace shows content in place of the file at path.
func (c *cover) replace(path, content string) error {
	// Named by their content, these files never change under a running command.
	standIn := filepath.Join(c.masks, fmt.Sprintf("%x", sha256.Sum256([]byte(content))))
	c.maskArgs = append(c.maskArgs, "--ro-bind", standIn, path)
	if exists(standIn) {
		return nil
	}
	draft, err := os.CreateTemp(c.masks, "draft")
	if err != nil {
		return err
	}
	_, err = draft.WriteString(content)
	if err = errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), standIn)
}

// relative returns the workspace's name for an absolute path with no links in it.
func (c *cover) relative(path string) (string, bool) {
	return strings.CutPrefix(path, c.root.Name()+"/")
}
