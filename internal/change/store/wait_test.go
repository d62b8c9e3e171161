package store_test

import (
	"crypto/sha256"
	"testing"

	"arenabridge/internal/change/store"
)

// A watchedDisk calls a function before each sync and each removal.
type watchedDisk struct {
	store.OS
	before func()
}

func (d watchedDisk) Open(name string) (store.File, error) {
	file, err := d.OS.Open(name)
	return watchedFile{file, d.before}, err
}

func (d watchedDisk) Remove(name string) error {
	d.before()
	return d.OS.Remove(name)
}

type watchedFile struct {
	store.File
	before func()
}

func (f watchedFile) Sync() error {
	f.before()
	return f.File.Sync()
}

func TestAReaderWaitsForNoSyncAndNoCollection(t *testing.T) {
	dir, wanted, reads := t.TempDir(), noise(1, 1000), 0
	filled(t, dir, wanted, noise(2, 1000))
	var s *store.Store
	s = store.New(dir, watchedDisk{before: func() {
		wantKept(t, s, wanted) // it never returns if it waits for the caller
		reads++
	}})
	defer s.Close()
	if err := put(s, noise(3, 1000)); err != nil {
		t.Fatal(err)
	}
	if err := s.Collect(func(sum store.Sum) bool { return sum == sha256.Sum256(wanted) }); err != nil || reads == 0 {
		t.Fatalf("got %v after %d reads, want no error, and some reads", err, reads)
	}
}
