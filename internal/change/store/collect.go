package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
)

// Collect deletes from the disk all content that keep doesn't want. It copies
// what is wanted out of each pack that holds anything else, so none may be put
// meanwhile. A failure or a crash loses nothing that is wanted.
func (s *Store) Collect(keep func(Sum) bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := errors.Join(s.load(), s.flush()); err != nil {
		return err
	}
	s.closePack()
	defer s.closePack()
	sizes, err := s.packSizes()
	if err != nil {
		return err
	}
	kept, wanted := make(map[Sum]place, len(s.places)), map[uint32][]Sum{}
	for sum, at := range s.places {
		if keep(sum) {
			kept[sum], wanted[at.pack] = at, append(wanted[at.pack], sum)
			sizes[at.pack] -= int64(at.length)
		}
	}
	var spent []uint32
	for number, waste := range sizes {
		if waste == 0 && len(wanted[number]) > 0 {
			continue
		}
		spent = append(spent, number)
		if err := s.rescue(number, wanted[number], kept); err != nil {
			return err
		}
	}
	if len(spent) == 0 {
		return nil
	}
	if err := s.replaceIndex(kept); err != nil {
		return err
	}
	for _, number := range spent {
		err = errors.Join(err, s.disk.Remove(s.packPath(number)))
	}
	return err
}

// rescue copies contents from a pack to a new one, and notes their new places.
func (s *Store) rescue(number uint32, sums []Sum, places map[Sum]place) error {
	if len(sums) == 0 {
		return nil
	}
	old, err := os.Open(s.packPath(number))
	if err != nil {
		return err
	}
	defer func() { _ = old.Close() }()
	for _, sum := range sums {
		frame := make([]byte, places[sum].length)
		if _, err := old.ReadAt(frame, int64(places[sum].offset)); err != nil {
			return err
		}
		if places[sum], err = s.write(frame); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) replaceIndex(places map[Sum]place) error {
	if err := s.syncPack(); err != nil {
		return err
	}
	rows := make([]byte, 0, len(places)*rowSize)
	for sum, at := range places {
		rows = appendRow(rows, sum, at)
	}
	if err := Replace(s.disk, filepath.Join(s.dir, indexFile), bytes.NewReader(rows)); err != nil {
		s.setPlaces(nil) // only the disk knows which index stands
		return err
	}
	s.setPlaces(places)
	s.indexed = int64(len(rows))
	return nil
}
