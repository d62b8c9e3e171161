package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// A Disk makes every change to the store's folder, so that a test can fail each in turn.
type Disk interface {
	// Open opens a private file for writing, and creates it if need be.
	Open(name string) (File, error)
	Rename(from, to string) error
	Remove(name string) error
	SyncDir(dir string) error
	// Free returns how many more bytes the drive that holds dir can take.
	Free(dir string) (int64, error)
}

// A File is the part of an [os.File] that is written through.
type File interface {
	io.WriterAt
	io.Closer
	Truncate(size int64) error
	Sync() error
}

// OS is the real disk.
type OS struct{}

// Open implements [Disk].
func (OS) Open(name string) (File, error) { return os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o600) }

// Rename implements [Disk].
func (OS) Rename(from, to string) error { return os.Rename(from, to) }

// Remove implements [Disk].
func (OS) Remove(name string) error { return os.Remove(name) }

// SyncDir implements [Disk].
func (OS) SyncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // NTFS journals its folders
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	if err = folder.Sync(); errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		err = nil // some file systems can't sync a folder
	}
	return errors.Join(err, folder.Close())
}

// Extend durably replaces all of a file after offset by content, and returns its new length.
func Extend(disk Disk, name string, offset int64, content io.WriterTo) (int64, error) {
	file, err := disk.Open(name)
	if err != nil {
		return offset, err
	}
	var written int64
	if err = file.Truncate(offset); err == nil {
		written, err = content.WriteTo(io.NewOffsetWriter(file, offset))
	}
	if err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return offset, err
	}
	return offset + written, nil
}

// Replace durably gives a file new content, all at once.
func Replace(disk Disk, name string, content io.WriterTo) error {
	draft := name + ".draft"
	_, err := Extend(disk, draft, 0, content)
	if err == nil {
		err = disk.Rename(draft, name)
	}
	if err != nil {
		_ = disk.Remove(draft) // else the next one overwrites it
		return err
	}
	return disk.SyncDir(filepath.Dir(name))
}
