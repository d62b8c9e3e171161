package journal

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"syscall"
	"time"
)

// A disk makes the changes to the private folder, each of which may fail.
type disk interface {
	writeSynced(name string, fill func(io.Writer) error) error
	rename(from, to string) error
	remove(name string) error
	syncDir(name string) error
}

type osDisk struct{}

func (osDisk) writeSynced(name string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Sync(), file.Close())
}

// rename is patient on Windows, where a virus scanner opens every new archive.
func (osDisk) rename(from, to string) error {
	for pause := 5 * time.Millisecond; ; pause *= 2 {
		err := os.Rename(from, to)
		if err == nil || runtime.GOOS != "windows" || errors.Is(err, fs.ErrNotExist) || pause > time.Second {
			return err
		}
		time.Sleep(pause)
	}
}

func (osDisk) remove(name string) error { return os.Remove(name) }

func (osDisk) syncDir(name string) error {
	if runtime.GOOS == "windows" {
		return nil // it has no such call
	}
	dir, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	if err := dir.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil // nor have some file systems
}

// reason strips the paths from an error of package os: they would show an
// agent the state folder, or name a temporary file.
func reason(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	if failed, ok := errors.AsType[*os.LinkError](err); ok {
		return failed.Err
	}
	return err
}
