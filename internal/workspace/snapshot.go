package workspace

import (
	"fmt"
	"maps"
	"sync"
	"time"
)

// A Snapshot is what was last seen at each path, with whatever its user keeps
// about it. It tells which files may have changed since, without reading any.
type Snapshot[T any] map[string]*Record[T]

// A Record is one path of a [Snapshot].
type Record[T any] struct {
	Stamp   Stamp
	Settled bool // any later write must change Stamp
	met     bool // by the comparison under way
	Value   T
}

// Current reports whether a file that has the given Stamp is surely unchanged. A nil Record never is.
func (r *Record[T]) Current(stamp Stamp) bool { return r != nil && r.Settled && r.Stamp == stamp }

// A Comparison holds a walk against a snapshot, which has one at a time. The
// walk's goroutines call Meet and Note; the snapshot stays as it is until Commit.
type Comparison[T any] struct {
	Old   Snapshot[T]
	Fresh Snapshot[T] // the paths that are new, or may have changed

	began time.Time
	mu    sync.Mutex
}

// Compare begins a comparison with a walk of everything.
func (s Snapshot[T]) Compare() *Comparison[T] {
	return s.ComparePart(func(string) bool { return true })
}

// ComparePart begins a comparison with a walk that looks for some paths only.
func (s Snapshot[T]) ComparePart(sought func(path string) bool) *Comparison[T] {
	for path, r := range s {
		r.met = !sought(path)
	}
	return &Comparison[T]{Old: s, Fresh: Snapshot[T]{}, began: time.Now()}
}

// Meet notes that a path still exists, and returns its record or nil.
func (c *Comparison[T]) Meet(path string) *Record[T] {
	r := c.Old[path]
	if r != nil {
		r.met = true
	}
	return r
}

// Note gives a path a new record, and returns it. The stamp must have been taken before the file was read.
func (c *Comparison[T]) Note(path string, stamp Stamp, value T) *Record[T] {
	r := &Record[T]{Stamp: stamp, Settled: stamp.Settled(c.began), Value: value}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Fresh[path] = r
	return r
}

// Miss takes back Meet and Note, for a path that has gone after all.
func (c *Comparison[T]) Miss(path string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.Fresh, path)
	if r := c.Old[path]; r != nil {
		r.met = false
	}
}

// Gone returns the paths that the walk did not meet.
func (c *Comparison[T]) Gone() (paths []string) {
	for path, r := range c.Old {
		if !r.met {
			paths = append(paths, path)
		}
	}
	return paths
}

// Commit returns the snapshot that the walk saw, in place of the old one.
func (c *Comparison[T]) Commit() Snapshot[T] {
	if len(c.Old) == 0 {
		return c.Fresh
	}
	maps.DeleteFunc(c.Old, func(_ string, r *Record[T]) bool { return !r.met })
	maps.Copy(c.Old, c.Fresh)
	return c.Old
}

// String returns the stamp in the form that [ParseStamp] reads.
func (s Stamp) String() string {
	return fmt.Sprintf("%d,%d,%d,%d", s.Size, s.modified, s.changed, s.id)
}

// ParseStamp is the inverse of [Stamp.String].
func ParseStamp(text string) (s Stamp, err error) {
	_, err = fmt.Sscanf(text, "%d,%d,%d,%d", &s.Size, &s.modified, &s.changed, &s.id)
	return s, err
}
