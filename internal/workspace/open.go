package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"time"
)

// MaxEditSize is the size of the largest file that [Workspace.Load] takes.
const MaxEditSize = 16 << 20

// A Stamp tells one version of a file from another without reading it.
// [Stamp.Settled] and [Reader.StampsWrites] say when it can be relied on.
type Stamp struct {
	Size     int64
	modified int64 // in Unix nanoseconds
	changed  int64 // likewise; unlike modified, it isn't set back by copying tools
	id       uint64
}

// Settled reports whether the tick of the file's last write was over by now,
// so that any later write must give it another Stamp.
func (s Stamp) Settled(now time.Time) bool {
	tick := 200 * time.Millisecond
	if s.modified%int64(time.Second) == 0 && s.changed%int64(10*time.Millisecond) == 0 {
		tick = 3 * time.Second // FAT counts in steps of two seconds
	}
	return now.Add(-tick).UnixNano() > max(s.modified, s.changed)
}

// status is what the operating system says of a file.
type status struct {
	Stamp
	kind  fs.FileMode // ModeDir, ModeSymlink, ModeIrregular, or 0 for a regular file
	mode  fs.FileMode // the permissions
	links int
}

// A Reader is an open regular file.
type Reader struct {
	Stamp  Stamp // taken before any of it was read
	mode   fs.FileMode
	links  int
	file   handle
	closed bool
}

// ReadAt implements [io.ReaderAt].
func (r *Reader) ReadAt(p []byte, offset int64) (int, error) { return r.file.ReadAt(p, offset) }

// StampsWrites reports whether later writes will show in the file's Stamp, as
// far as the system can tell. Those of a program that has the file mapped into
// memory need not. Ask before reading the file.
func (r *Reader) StampsWrites() bool { return stampsWrites(r.file) }

// Close closes the file, which must not be read afterwards.
func (r *Reader) Close() error {
	if r.closed {
		return fs.ErrClosed
	}
	r.closed = true
	return r.file.Close()
}

// OpenFile opens a regular file by its real path, as a walk or
// [Workspace.Resolve] gives it. It follows no link.
func (w *Workspace) OpenFile(rel string) (*Reader, error) {
	if w.Classify(rel) == Secret {
		return nil, secret(rel)
	}
	reader, err := w.openFile(rel)
	if err != nil {
		return nil, failure(rel, err)
	}
	return reader, nil
}

func (w *Workspace) openFile(rel string) (*Reader, error) {
	dir, err := w.openFolder(path.Dir(rel))
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	return openRegular(dir, path.Base(rel))
}

func openRegular(dir *os.File, name string) (*Reader, error) {
	file, err := openFileAt(dir, name)
	if err != nil {
		return nil, err
	}
	found, err := statusOf(file)
	if err == nil && found.kind != 0 {
		err = notFile(name, found.kind)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Reader{Stamp: found.Stamp, mode: found.mode, links: found.links, file: file}, nil
}

// openFolder opens a real path from the root down, following no link.
func (w *Workspace) openFolder(rel string) (*os.File, error) {
	dir, err := w.root.Open(".")
	if err != nil {
		return nil, err
	}
	for _, name := range elements(rel) {
		var below *os.File
		if err = fs.ErrInvalid; name != ".." {
			below, err = openFolderAt(dir, name)
		}
		if _ = dir.Close(); err != nil {
			return nil, err
		}
		dir = below
	}
	return dir, nil
}

// A File is the whole of a file, for editing.
type File struct {
	Path   string // resolved
	Exists bool
	Data   []byte
	Mode   fs.FileMode
	Links  int   // how many hard links it has
	Class  Class // the stricter of the name given and the real name
	Link   bool  // the last element of the name given was a symbolic link
}

// Load reads the file that an agent names. That it is missing is no error.
func (w *Workspace) Load(name string) (File, error) {
	found, err := w.resolve(name)
	if err != nil {
		return File{}, err
	}
	file := File{Path: found.path, Exists: found.exists, Class: found.class, Link: found.link}
	if !found.exists {
		return file, nil
	}
	reader, err := w.openTarget(found)
	if err != nil {
		return File{}, err
	}
	defer func() { _ = reader.Close() }()
	if reader.Stamp.Size > MaxEditSize {
		return File{}, errTooLargeToEdit.With("name", found.path).With("size", reader.Stamp.Size).With("limit", MaxEditSize>>20)
	}
	file.Mode, file.Links, file.Data = reader.mode, reader.links, make([]byte, reader.Stamp.Size)
	n, err := reader.ReadAt(file.Data, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return File{}, failure(found.path, err)
	}
	file.Data = file.Data[:n]
	return file, nil
}

// LoadSize returns how many bytes [Workspace.Load] would read.
func (w *Workspace) LoadSize(name string) int64 {
	path, err := w.Resolve(name)
	if err != nil {
		return 0
	}
	file, err := w.OpenFile(path)
	if err != nil {
		return 0
	}
	defer func() { _ = file.Close() }()
	if file.Stamp.Size > MaxEditSize {
		return 0
	}
	return file.Stamp.Size
}

func (w *Workspace) openTarget(found target) (*Reader, error) {
	if found.kind != 0 {
		return nil, notFile(found.path, found.kind)
	}
	return w.OpenFile(found.path)
}
