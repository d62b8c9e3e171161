// Package storetest gives tests a real disk that fails, or loses power, at a chosen step.
package storetest

import (
	"errors"
	"os"
	"sync"

	"arenabridge/internal/change/store"
)

// ErrInjected is the error of a step that was made to fail.
var ErrInjected = errors.New("injected fault")

// A Disk counts the steps that change the disk. The zero value never fails.
type Disk struct {
	FailAt int   // the step that fails, from 1
	Crash  bool  // every later step fails too
	Room   int64 // the free bytes to report, if not 0

	mu     sync.Mutex
	steps  int
	synced map[string]int64 // each written file's length at its last sync
}

// Failed reports whether the chosen step was reached.
func (d *Disk) Failed() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.FailAt > 0 && d.steps >= d.FailAt
}

// LosePower cuts from each file what was written after its last sync.
func (d *Disk) LosePower() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for name, length := range d.synced {
		if info, err := os.Stat(name); err == nil && info.Size() > length {
			_ = os.Truncate(name, length) // if that fails, the write has merely survived
		}
	}
}

func (d *Disk) step(do func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.steps++; d.FailAt > 0 && (d.steps == d.FailAt || d.Crash && d.steps > d.FailAt) {
		return ErrInjected
	}
	return do()
}

func (d *Disk) noteLength(name string) {
	if d.synced == nil {
		d.synced = map[string]int64{}
	}
	if info, err := os.Stat(name); err == nil {
		d.synced[name] = info.Size()
	}
}

// Open implements [store.Disk].
func (d *Disk) Open(name string) (opened store.File, err error) {
	err = d.step(func() error {
		inner, err := store.OS{}.Open(name)
		if _, known := d.synced[name]; !known {
			d.noteLength(name)
		}
		opened = &file{inner, d, name}
		return err
	})
	return opened, err
}

// Rename implements [store.Disk].
func (d *Disk) Rename(from, to string) error {
	return d.step(func() error {
		d.synced[to] = d.synced[from]
		delete(d.synced, from)
		return os.Rename(from, to)
	})
}

// Remove implements [store.Disk].
func (d *Disk) Remove(name string) error {
	return d.step(func() error {
		delete(d.synced, name)
		return os.Remove(name)
	})
}

// SyncDir implements [store.Disk].
func (d *Disk) SyncDir(string) error { return d.step(func() error { return nil }) }

// Free implements [store.Disk].
func (d *Disk) Free(dir string) (int64, error) {
	if d.Room != 0 {
		return d.Room, nil
	}
	return store.OS{}.Free(dir)
}

type file struct {
	store.File
	disk *Disk
	name string
}

// WriteAt takes two steps, so that a write can fail half-way.
func (f *file) WriteAt(data []byte, offset int64) (n int, err error) {
	for _, end := range []int{len(data) / 2, len(data)} {
		if err == nil {
			err = f.disk.step(func() error {
				written, err := f.File.WriteAt(data[n:end], offset+int64(n))
				n += written
				return err
			})
		}
	}
	return n, err
}

func (f *file) Truncate(size int64) error {
	return f.disk.step(func() error {
		f.disk.synced[f.name] = min(f.disk.synced[f.name], size)
		return f.File.Truncate(size)
	})
}

func (f *file) Sync() error {
	return f.disk.step(func() error {
		f.disk.noteLength(f.name)
		return nil
	})
}
