package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	packSize  = 32 << 20 // past which the next pack is begun
	maxShared = 2 << 20  // larger content gets a pack of its own, and never lies in memory whole
	// maxUnsynced bounds the contents that wait for a flush, and so the memory for their rows.
	maxUnsynced = 8192
)

// A pack is a file of compressed contents that is being written.
type pack struct {
	file   File
	number uint32
	size   int64
}

func (p *pack) Write(data []byte) (int, error) {
	n, err := p.file.WriteAt(data, p.size)
	p.size += int64(n)
	return n, err
}

func (s *Store) packPath(number uint32) string {
	return filepath.Join(s.dir, fmt.Sprintf("%06d.pack", number))
}

// packSizes lists the packs on disk, by number.
func (s *Store) packSizes() (map[uint32]int64, error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	sizes := map[uint32]int64{}
	for _, entry := range entries {
		stem, isPack := strings.CutSuffix(entry.Name(), ".pack")
		if number, err := strconv.ParseUint(stem, 10, 32); isPack && err == nil {
			info, err := os.Stat(filepath.Join(s.dir, entry.Name())) // Windows updates a listing's sizes late
			if err != nil {
				return nil, err
			}
			sizes[uint32(number)] = info.Size()
		}
	}
	return sizes, nil
}

// newPack creates the next pack. One that a failure leaves behind is deleted by [Store.Collect].
func (s *Store) newPack() (*pack, error) {
	if err := errors.Join(s.load(), s.checkFormat()); err != nil {
		return nil, err
	}
	if err := s.prepare(); err != nil {
		return nil, err
	}
	s.lastPack++
	file, err := s.disk.Open(s.packPath(s.lastPack))
	if err != nil {
		return nil, err
	}
	if err := s.disk.SyncDir(s.dir); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &pack{file: file, number: s.lastPack}, nil
}

// append adds one compressed content to the open pack.
func (s *Store) append(sum Sum, frame []byte) error {
	at, err := s.write(frame)
	if err != nil {
		s.forgetUnsynced(err)
		return err
	}
	s.add(sum, at)
	if len(s.unsynced) >= maxUnsynced {
		s.lost = s.flush() // for the next Flush to report
	}
	return nil
}

func (s *Store) write(frame []byte) (at place, err error) {
	if s.open != nil && s.open.size >= packSize {
		if err := s.syncPack(); err != nil {
			return at, err
		}
		s.closePack()
	}
	if s.open == nil {
		if s.open, err = s.newPack(); err != nil {
			return at, err
		}
	}
	at = place{s.open.number, uint32(s.open.size), uint32(len(frame))}
	_, err = s.open.Write(frame)
	return at, err
}

func (s *Store) syncPack() error {
	if s.open == nil {
		return nil
	}
	return s.open.file.Sync()
}

func (s *Store) closePack() {
	if s.open != nil {
		_ = s.open.file.Close() // all that counts in it has been synced
		s.open = nil
	}
}

// putAlone streams large content into a pack of its own. It hashes it first,
// since a large file is often touched and seldom changed.
func (s *Store) putAlone(content io.ReaderAt, size int64) (Sum, int64, error) {
	hash := sha256.New()
	read, err := io.Copy(hash, io.NewSectionReader(content, 0, size))
	if sum := Sum(hash.Sum(nil)); err != nil || s.Has(sum) {
		return sum, read, err
	}
	s.mu.Lock()
	p, err := s.newPack()
	s.mu.Unlock()
	if err != nil {
		return Sum{}, 0, err
	}
	c := compressors.Get().(*compressor)
	defer compressors.Put(c)
	hash.Reset() // the file may have been written meanwhile
	if read, err = c.stream(p, io.TeeReader(io.NewSectionReader(content, 0, size), hash)); err == nil {
		err = p.file.Sync()
	}
	if err = errors.Join(err, p.file.Close()); err != nil {
		_ = s.disk.Remove(s.packPath(p.number))
		return Sum{}, 0, err
	}
	sum := Sum(hash.Sum(nil))
	s.mu.Lock()
	defer s.mu.Unlock()
	if err = s.load(); err == nil && s.places[sum] == (place{}) {
		s.add(sum, place{p.number, 0, uint32(p.size)})
	}
	return sum, read, err
}
