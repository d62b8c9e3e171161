package storage

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// A cache that is set aside gets this ending, and then the time in nanoseconds.
	spentEnding = ".spent"
	// quietTime is how long after its last write a cache is taken from a program that still runs, such as a terminal's shell.
	quietTime = 10 * time.Minute
)

// Users says what still runs, of all that may use a cache and started before some time.
type Users int

// A language server makes again what it misses, so its cache may be emptied at any time. A command might fail.
const (
	Nobody Users = iota
	OnlyServers
	Commands
)

// A cache is a folder whose content can all be made again. As its files may
// depend on each other, it goes whole. While it is in use it is first set aside:
// a sandbox keeps the folder that it started with under any name, and the next gets an empty one.
type cache struct {
	dir   string
	users func(before time.Time) Users
}

// CachePart describes the cache in dir.
func CachePart(dir string, users func(before time.Time) Users) Part {
	c, part := cache{dir, users}, Part{Kind: Cache}
	folders := c.spent()
	folders[dir] = time.Now()
	for folder, until := range folders {
		bytes, recent := measure(folder, quietTime)
		if part.Bytes += bytes; recent == 0 || users(until) != Commands {
			part.Freeable += bytes
		}
	}
	part.Counted = part.Bytes
	part.Free = func() error { return errors.Join(c.setAside(), c.sweep()) }
	part.Prune = func(_ time.Duration, maxBytes int64) error {
		if err := c.sweep(); err != nil || part.Counted <= maxBytes {
			return err
		}
		// What is over may be only what was set aside, and a fresh cache would then never last.
		if current, _ := Measure(dir); current <= maxBytes/2 {
			return nil
		}
		return part.Free()
	}
	return part
}

// spent returns the folders that were set aside, and when.
func (c cache) spent() map[string]time.Time {
	folders := map[string]time.Time{}
	entries, _ := os.ReadDir(filepath.Dir(c.dir)) // there may be no cache yet
	for _, entry := range entries {
		if ending, ok := strings.CutPrefix(entry.Name(), filepath.Base(c.dir)+spentEnding); ok {
			nanoseconds, _ := strconv.ParseInt(ending, 10, 64) // with none, it was long ago
			folders[filepath.Join(filepath.Dir(c.dir), entry.Name())] = time.Unix(0, nanoseconds)
		}
	}
	return folders
}

func (c cache) setAside() error {
	err := os.Rename(c.dir, c.dir+spentEnding+strconv.FormatInt(time.Now().UnixNano(), 10))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return os.MkdirAll(c.dir, 0o700) // a sandbox that is starting has made it already
}

// sweep removes what was set aside and is no longer needed.
func (c cache) sweep() (err error) {
	for folder, when := range c.spent() {
		if users := c.users(when); users == Nobody {
			err = errors.Join(err, empty(folder), os.Remove(folder))
		} else if _, recent := measure(folder, quietTime); recent == 0 || users == OnlyServers {
			err = errors.Join(err, empty(folder)) // its user can go on writing there
		}
	}
	return err
}

// empty deletes all in a folder, even if its folders are read-only, as those of Go's modules are.
func empty(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	_ = fs.WalkDir(root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = root.Chmod(path, 0o700) // if this fails, so does the removal
		}
		return nil
	})
	entries, err := fs.ReadDir(root.FS(), ".")
	for _, entry := range entries {
		err = errors.Join(err, root.RemoveAll(entry.Name()))
	}
	return errors.Join(err, root.Close())
}
