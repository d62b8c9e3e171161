package storage

import (
	"io/fs"
	"path/filepath"
	"slices"
	"time"
)

// Measure returns the size of the files in a folder, and of those written in
// the last day. It follows no link, and passes over the folders in except.
func Measure(dir string, except ...string) (bytes, recent int64) {
	return measure(dir, Spared, except...)
}

func measure(dir string, recently time.Duration, except ...string) (bytes, recent int64) {
	since := time.Now().Add(-recently)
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
