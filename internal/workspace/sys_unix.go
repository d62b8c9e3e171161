//go:build unix

package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

func openFolderAt(dir *os.File, name string) (*os.File, error) {
	fd, err := openAt(dir, name, unix.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), dir.Name()+"/"+name), nil
}

// openFileAt doesn't block, even if a FIFO has taken the file's place.
func openFileAt(dir *os.File, name string) (handle, error) {
	return openAt(dir, name, unix.O_NONBLOCK|unix.O_NOCTTY)
}

func openAt(dir *os.File, name string, flags int) (handle, error) {
	var fd int
	err := uninterrupted(func() (err error) {
		fd, err = unix.Openat(int(dir.Fd()), name, flags|unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		return err
	})
	return handle(fd), err
}

// A handle is a bare descriptor. Wrapping each in an os.File would cost a
// search two more system calls a file, and an eighth of its time.
type handle int

func (h handle) Close() error { return unix.Close(int(h)) }

func (h handle) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		switch read, err := unix.Pread(int(h), p[n:], offset+int64(n)); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return n, err
		case read == 0:
			return n, io.EOF
		default:
			n += read
		}
	}
	return n, nil
}

func statusAt(dir *os.File, name string) (status, error) {
	var raw unix.Stat_t
	err := uninterrupted(func() error { return unix.Fstatat(int(dir.Fd()), name, &raw, unix.AT_SYMLINK_NOFOLLOW) })
	return newStatus(&raw), err
}

func statusOf(file handle) (status, error) {
	var raw unix.Stat_t
	err := uninterrupted(func() error { return unix.Fstat(int(file), &raw) })
	return newStatus(&raw), err
}

func folderStamp(dir *os.File) (Stamp, bool) {
	found, err := statusOf(handle(dir.Fd()))
	return found.Stamp, err == nil
}

func newStatus(raw *unix.Stat_t) status {
	found := status{
		Size:     raw.Size,
		modified: raw.Mtim.Nano(),
		changed:  raw.Ctim.Nano(),
		id:       raw.Ino,
		kind:     fs.ModeIrregular,
		mode:     fs.FileMode(raw.Mode).Perm(),
		links:    int(raw.Nlink),
	}
	for i, bit := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if raw.Mode&(unix.S_ISVTX<<i) != 0 {
			found.mode |= bit
		}
	}
	switch raw.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		found.kind = 0
	case unix.S_IFDIR:
		found.kind = fs.ModeDir
	case unix.S_IFLNK:
		found.kind = fs.ModeSymlink
	}
	return found
}

// uninterrupted repeats a call that one of the runtime's signals cut short,
// as happens on network and FUSE mounts.
func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func kindOf(entry fs.DirEntry) fs.FileMode {
	if kind := entry.Type(); kind&^(fs.ModeDir|fs.ModeSymlink) == 0 {
		return kind
	}
	return fs.ModeIrregular
}

// lookUp returns the type of an entry of dir, and its name as dir spells it.
// The two names can differ on macOS, and on a Windows drive mounted anywhere.
func lookUp(dir *os.File, name string) (string, fs.FileMode, error) {
	found, err := statusAt(dir, name)
	if err != nil {
		return "", 0, err
	}
	otherCase := strings.ToUpper(name)
	if otherCase == name {
		otherCase = strings.ToLower(name)
	}
	if !strings.Contains(name, "~") {
		if otherCase == name && fold(name) == name && asWindows(name) == name {
			return name, found.kind, nil // it has no letter case, as in Chinese, and any other spelling is judged alike
		}
		if _, err := statusAt(dir, otherCase); err != nil {
			return name, found.kind, nil // this folder takes exact names only
		}
	}
	names, err := dir.Readdirnames(-1)
	if err != nil || slices.Contains(names, name) {
		return name, found.kind, err
	}
	wanted := fold(name)
	if i := slices.IndexFunc(names, func(other string) bool { return fold(other) == wanted }); i >= 0 {
		return names[i], found.kind, nil
	}
	return "", 0, flawed(name, "is an alias of another name")
}

func realPath(name string) (string, error) { return filepath.EvalSymlinks(name) }

func plainPath(name string) string { return name }

func (w *Workspace) rename(fromDir, toDir *os.File, from, to string) error {
	err := uninterrupted(func() error { return unix.Renameat(int(fromDir.Fd()), path.Base(from), int(toDir.Fd()), path.Base(to)) })
	if err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}

func remove(dir *os.Root, name string) error { return dir.Remove(name) }

func heldOpen(error) bool { return false }

func syncFolder(dir *os.File) error {
	if err := dir.Sync(); !errors.Is(err, unix.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil // some file systems can't sync a folder
}
