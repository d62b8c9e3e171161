package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
)

// The methods in this file tell the journal what really stands at a path. They
// follow no link and refuse no secret name, so nothing of theirs may reach an agent.

// maxHashed is above the size of any file that a patch or a checkpoint holds.
const maxHashed = 256 << 20

// A Sighting is what stands at a path.
type Sighting struct {
	Exists bool
	Kind   fs.FileMode // ModeDir, ModeSymlink, ModeIrregular, or 0 for a regular file
	Mode   fs.FileMode
	Size   int64
	SHA256 string // of a regular file, in hex, unless it is huge
	Target string // of a link
}

// Inspect looks at a real path. Nothing exists below a file or a link, nor
// under a name that the disk spells in another case.
func (w *Workspace) Inspect(rel string) (Sighting, error) {
	found, err := w.inspect(rel)
	if errors.Is(err, fs.ErrNotExist) {
		return Sighting{}, nil
	} else if err != nil {
		return Sighting{}, &fs.PathError{Op: "inspect", Path: rel, Err: cause(err)}
	}
	return found, nil
}

func (w *Workspace) inspect(rel string) (Sighting, error) {
	dir, err := w.root.Open(".")
	if err != nil {
		return Sighting{}, err
	}
	defer func() { _ = dir.Close() }()
	names := elements(rel)
	for i, name := range names {
		if name == ".." {
			break
		}
		spelled, kind, err := lookUp(dir, name)
		switch {
		case err != nil:
			return Sighting{}, err
		case spelled != name || i < len(names)-1 && kind != fs.ModeDir:
			return Sighting{}, fs.ErrNotExist
		case i == len(names)-1:
			return w.sight(dir, rel, kind)
		}
		below, err := openFolderAt(dir, name)
		if err != nil {
			return Sighting{}, err
		}
		_ = dir.Close()
		dir = below
	}
	return Sighting{}, fs.ErrInvalid
}

func (w *Workspace) sight(dir *os.File, rel string, kind fs.FileMode) (Sighting, error) {
	found := Sighting{Exists: true, Kind: kind}
	switch kind {
	case fs.ModeSymlink:
		err := w.inParent(rel, func(dir *os.Root, name string) (err error) {
			found.Target, err = dir.Readlink(name)
			return err
		})
		return found, err
	case 0:
		reader, err := openRegular(dir, path.Base(rel))
		if err != nil {
			return found, err
		}
		defer func() { _ = reader.Close() }()
		if found.Mode, found.Size = reader.mode, reader.Stamp.Size; found.Size > maxHashed {
			return found, nil
		}
		sum := sha256.New()
		found.Size, err = io.CopyBuffer(sum, io.NewSectionReader(reader, 0, maxHashed+1), make([]byte, min(found.Size+1, readBuffer)+512))
		found.SHA256 = hex.EncodeToString(sum.Sum(nil))
		return found, err
	default:
		status, err := statusAt(dir, path.Base(rel))
		found.Mode = status.mode
		return found, err
	}
}

// Content opens the regular file at a real path.
func (w *Workspace) Content(rel string) (io.ReadCloser, error) {
	reader, err := w.openFile(rel)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: rel, Err: cause(err)}
	}
	return struct {
		io.Reader
		io.Closer
	}{io.NewSectionReader(reader, 0, math.MaxInt64), reader}, nil
}

// FolderID returns the number by which its disk knows the workspace's folder,
// under any name. A later folder may get the number of one that was deleted.
func (w *Workspace) FolderID() (uint64, error) {
	parent, err := os.Open(filepath.Dir(w.path))
	if err != nil {
		return 0, err
	}
	defer func() { _ = parent.Close() }()
	status, err := statusAt(parent, filepath.Base(w.path))
	return status.id, err
}
