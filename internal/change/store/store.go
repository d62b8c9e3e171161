// Package store keeps the contents of files by their SHA-256, each once.
//
// Contents are compressed and appended to a few large files, the packs, so that
// keeping a whole project costs one sync and wastes no blocks. An index says
// where each one lies. It is written only after the packs are synced, so
// whatever it names is whole. docs/reference/store.md gives the format.
package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// A Sum is the SHA-256 of some content, and its name in the store.
type Sum [sha256.Size]byte

// String returns the sum in hex.
func (s Sum) String() string { return hex.EncodeToString(s[:]) }

// ParseSum is the inverse of [Sum.String].
func ParseSum(text string) (sum Sum, err error) {
	if len(text) != hex.EncodedLen(len(sum)) {
		return sum, errNotASum.With("text", text)
	}
	_, err = hex.Decode(sum[:], []byte(text))
	return sum, err
}

// A Store is a private folder of contents. It touches the disk only when it is
// first used, and is safe for concurrent use.
type Store struct {
	dir  string
	disk Disk

	mu       sync.Mutex // held through each write, sync and collection
	indexed  int64      // the length of the index's sound part
	lastPack uint32     // the highest number in use
	open     *pack      // that small contents are appended to, if any
	unsynced []Sum      // put since the last Flush
	lost     error      // why some of those are gone again

	// A reader, such as an undo, takes only this lock. Once places is loaded, it changes under both.
	finding sync.Mutex
	places  map[Sum]place // nil until the index is read
}

// New returns the store in the folder dir, which is made when it is needed.
func New(dir string, disk Disk) *Store { return &Store{dir: dir, disk: disk} }

// Has reports whether the store holds some content.
func (s *Store) Has(sum Sum) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.load() == nil && s.places[sum] != place{}
}

// Put keeps the first size bytes of content, or all if there are fewer. It
// returns their sum and their number. They outlast a crash after [Store.Flush].
func (s *Store) Put(content io.ReaderAt, size int64) (Sum, int64, error) {
	if size > maxShared {
		return s.putAlone(content, size)
	}
	c := compressors.Get().(*compressor)
	defer compressors.Put(c)
	data, err := c.read(content, size)
	if err != nil {
		return Sum{}, 0, err
	}
	sum := Sum(sha256.Sum256(data))
	if s.Has(sum) {
		return sum, int64(len(data)), nil
	}
	frame := c.compress(data)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err = s.load(); err == nil && s.places[sum] == (place{}) {
		err = s.append(sum, frame)
	}
	return sum, int64(len(data)), err
}

// Flush makes all that was put durable. If it fails, some of that may be gone:
// ask [Store.Has].
func (s *Store) Flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.flush()
}

func (s *Store) flush() error {
	var err error
	if len(s.unsynced) > 0 {
		if err = s.syncPack(); err == nil {
			err = s.extendIndex(s.unsynced)
		}
	}
	if err != nil {
		s.forgetUnsynced(err)
	}
	err, s.lost, s.unsynced = s.lost, nil, nil
	return err
}

// forgetUnsynced gives up what a failed write or sync has left in doubt.
func (s *Store) forgetUnsynced(cause error) {
	s.finding.Lock()
	for _, sum := range s.unsynced {
		delete(s.places, sum)
	}
	s.finding.Unlock()
	s.unsynced, s.lost = nil, cause
	s.closePack()
}

// Open returns the content whose SHA-256 is hash, in hex. Reading it to its end
// fails unless it still has that hash.
func (s *Store) Open(hash string) (io.ReadCloser, error) {
	sum, err := ParseSum(hash)
	if err != nil {
		return nil, err
	}
	s.finding.Lock() // until the pack is open, so that no collection deletes it first
	defer s.finding.Unlock()
	if err := s.readIndex(); err != nil {
		return nil, err
	}
	at, ok := s.places[sum]
	if !ok {
		return nil, errNotKept.With("hash", hash).Because(fs.ErrNotExist)
	}
	file, err := os.Open(s.packPath(at.pack))
	if err != nil {
		return nil, err
	}
	return newReader(file, at, sum)
}

// Close releases the store's files and memory. Using it again opens it again.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.flush()
	s.closePack()
	s.setPlaces(nil)
	return err
}

const formatFile, format = "format", "1\n"

// prepare makes the folder, ahead of a write.
func (s *Store) prepare() error {
	name := filepath.Join(s.dir, formatFile)
	if found, _ := os.ReadFile(name); string(found) == format {
		return nil
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	return errors.Join(Replace(s.disk, name, bytes.NewBufferString(format)), s.disk.SyncDir(filepath.Dir(s.dir)))
}

// checkFormat refuses a store that a later version wrote.
func (s *Store) checkFormat() error {
	found, err := os.ReadFile(filepath.Join(s.dir, formatFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && string(found) != format {
		return errNewer.With("path", s.dir).With("format", string(bytes.TrimSpace(found)))
	}
	return err
}
