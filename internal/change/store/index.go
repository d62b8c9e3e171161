package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	indexFile = "index"
	rowSize   = len(Sum{}) + 4*4 // a sum, a place and a checksum
)

// A place is where one content lies. No pack has the number 0.
type place struct{ pack, offset, length uint32 }

func appendRow(rows []byte, sum Sum, at place) []byte {
	start := len(rows)
	rows = append(rows, sum[:]...)
	for _, number := range []uint32{at.pack, at.offset, at.length} {
		rows = binary.BigEndian.AppendUint32(rows, number)
	}
	return binary.BigEndian.AppendUint32(rows, crc32.ChecksumIEEE(rows[start:]))
}

func parseRow(row []byte) (sum Sum, at place, ok bool) {
	number := func(i int) uint32 { return binary.BigEndian.Uint32(row[len(sum)+4*i:]) }
	return Sum(row), place{number(0), number(1), number(2)}, number(3) == crc32.ChecksumIEEE(row[:rowSize-4])
}

// load is [Store.readIndex] for a writer, who may then read places without its lock.
func (s *Store) load() error {
	s.finding.Lock()
	defer s.finding.Unlock()
	return s.readIndex()
}

// add notes where a new content lies.
func (s *Store) add(sum Sum, at place) {
	s.finding.Lock()
	defer s.finding.Unlock()
	s.places[sum], s.unsynced = at, append(s.unsynced, sum)
}

func (s *Store) setPlaces(places map[Sum]place) {
	s.finding.Lock()
	defer s.finding.Unlock()
	s.places = places
}

// readIndex reads the index, once. It passes over a row that a crash cut short, or
// whose pack is gone, so that such content is stored again.
func (s *Store) readIndex() error {
	if s.places != nil {
		return nil
	}
	if err := s.checkFormat(); err != nil {
		return err
	}
	sizes, err := s.packSizes()
	if err != nil {
		return err
	}
	rows, err := os.ReadFile(filepath.Join(s.dir, indexFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	rows = rows[:len(rows)-len(rows)%rowSize]
	s.places, s.indexed = make(map[Sum]place, len(rows)/rowSize), int64(len(rows))
	for number := range sizes {
		s.lastPack = max(s.lastPack, number)
	}
	for row := range slices.Chunk(rows, rowSize) {
		if sum, at, ok := parseRow(row); ok {
			s.lastPack = max(s.lastPack, at.pack)
			if int64(at.offset)+int64(at.length) <= sizes[at.pack] {
				s.places[sum] = at
			}
		}
	}
	return nil
}

// extendIndex names contents whose packs have been synced.
func (s *Store) extendIndex(sums []Sum) error {
	rows := make([]byte, 0, len(sums)*rowSize)
	for _, sum := range sums {
		rows = appendRow(rows, sum, s.places[sum])
	}
	length, err := Extend(s.disk, filepath.Join(s.dir, indexFile), s.indexed, bytes.NewReader(rows))
	if err == nil && s.indexed == 0 {
		err = s.disk.SyncDir(s.dir)
	}
	if err == nil {
		s.indexed = length
	}
	return err
}
