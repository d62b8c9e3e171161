package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// A footing is the file or folder that a mount sits on. When that is replaced
// from outside, as an editor does to save, Linux drops the mount.
type footing struct {
	name string
	info fs.FileInfo
	held *os.File // keeps its inode's number from being used again; nil if it can't be opened
}

// standOn records that name is about to get a mount.
func (c *cover) standOn(name string) {
	info, err := c.root.Lstat(name)
	if err != nil {
		c.fail(err)
		return
	}
	f := footing{name: name, info: info}
	if info.IsDir() || info.Mode().IsRegular() {
		f.held, _ = c.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	}
	c.footings = append(c.footings, f)
}

// Replaced returns the protected paths that the cell no longer covers, because
// something outside has put another file in their place.
func (c *Cell) Replaced() (names []string) {
	for _, f := range c.footings {
		if now, err := os.Lstat(filepath.Join(c.view.root, f.name)); err == nil && !os.SameFile(f.info, now) {
			names = append(names, f.name)
		}
	}
	return names
}
