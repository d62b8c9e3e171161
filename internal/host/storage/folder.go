package storage

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Measure returns the size of the files in a folder, and of those written in
// the last day. It follows no link, and passes over the folders in except.
func Measure(dir string, except ...string) (bytes, recent int64) {
	since := time.Now().Add(-Spared)
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // what is gone or can't be read counts for nothing
		}
		if entry.IsDir() && slices.Contains(except, path) {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			if bytes += info.Size(); info.ModTime().After(since) {
				recent += info.Size()
			}
		}
		return nil
	})
	return bytes, recent
}

// CachePart is a folder whose content can all be made again. As its files may
// depend on each other, it goes whole or not at all, and never while inUse.
func CachePart(dir string, inUse func() bool) Part {
	spent := dir + ".spent"
	bytes, _ := Measure(dir)
	left, _ := Measure(spent) // by a removal that was cut short
	part := Part{Kind: Cache, Bytes: bytes + left, Counted: bytes + left}
	if !inUse() {
		part.Freeable = part.Bytes
	}
	part.Free = func() error {
		if err := remove(spent); err != nil || inUse() {
			return err
		}
		// Whoever needs it next finds it gone at once, and not half gone.
		if err := os.Rename(dir, spent); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return remove(spent)
	}
	part.Prune = func(_ time.Duration, maxBytes int64) error {
		if part.Counted <= maxBytes {
			return nil
		}
		return part.Free()
	}
	return part
}

// remove deletes a tree, even if its folders are read-only, as those of Go's modules are.
func remove(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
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
	return errors.Join(root.Close(), os.RemoveAll(dir))
}
