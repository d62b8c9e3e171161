package journal

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/fault"
)

var errMismatch = fault.DefineReason("journal.mismatch", "a file's content does not match its SHA-256")

// A member is the store of one content in a record's zip file. It knows its own
// place there, since reading the zip's directory for each of thousands takes minutes.
type member struct {
	store        *store
	id           string
	offset, size int64
}

// membersOf returns the files of a record's zip by name. None is compressed.
func (s *store) membersOf(id string, archive *zip.Reader) (map[string]member, error) {
	members := make(map[string]member, len(archive.File))
	for _, file := range archive.File {
		offset, err := file.DataOffset()
		if err != nil {
			return nil, err
		}
		members[file.Name] = member{s, id, offset, int64(file.UncompressedSize64)}
	}
	return members, nil
}

func (m member) Open(hash string) (io.ReadCloser, error) {
	if m == (member{}) { // the zip lacks it
		return nil, errDamaged.Because(reason(fs.ErrNotExist))
	}
	file, err := os.Open(m.store.path(m.id, m.store.find(m.id).phase))
	if err != nil {
		return nil, errDamaged.Because(reason(err))
	}
	content := struct {
		io.Reader
		io.Closer
	}{io.NewSectionReader(file, m.offset, m.size), file}
	return checkedReader{content, sha256.New(), hash}, nil
}

// shares reports whether v's content is in the shared store.
func (s *store) shares(v change.Version) bool {
	return v.Kind == change.Regular && s.shared != nil && v.Store == s.shared
}

func (s *store) sharedSize(v change.Version) int64 {
	if s.shares(v) {
		return v.Size
	}
	return 0
}

// A checkedReader fails at its end unless it has given the content that was meant.
type checkedReader struct {
	io.ReadCloser
	sum  hash.Hash
	want string
}

func openChecked(v change.Version) (io.ReadCloser, error) {
	content, err := v.Open()
	if errors.Is(err, errDamaged) {
		return nil, err
	} else if err != nil {
		return nil, errDamaged.Because(reason(err))
	} else if _, checked := content.(checkedReader); checked {
		return content, nil
	}
	return checkedReader{content, sha256.New(), v.Hash}, nil
}

func (c checkedReader) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.sum.Write(p[:n])
	switch {
	case errors.Is(err, io.EOF) && hex.EncodeToString(c.sum.Sum(nil)) != c.want:
		err = errDamaged.Because(errMismatch)
	case err != nil && !errors.Is(err, io.EOF):
		err = errDamaged.Because(reason(err))
	}
	return n, err
}

func copyChecked(w io.Writer, v change.Version) error {
	content, err := openChecked(v)
	if err == nil {
		_, err = io.Copy(w, content)
		_ = content.Close()
	}
	if live, ok := v.Store.(onDisk); ok && errors.Is(err, errDamaged) { // no backup: a person has saved it since
		return staleError(change.File{Path: live.path})
	}
	return err
}
