package journal

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/fault"
)

var errMismatch = fault.DefineReason("journal.mismatch", "a file's content does not match its SHA-256")

// A member is the store of one content in a record's zip file.
type member struct {
	store    *store
	id, name string
}

func (m member) Open(string) (io.ReadCloser, error) {
	archive, err := zip.OpenReader(m.store.path(m.id, m.store.find(m.id).phase))
	if err != nil {
		return nil, errDamaged.Because(reason(err))
	}
	content, err := archive.Open(m.name)
	if err != nil {
		return nil, errors.Join(errDamaged.Because(reason(err)), archive.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{content, archive}, nil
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
