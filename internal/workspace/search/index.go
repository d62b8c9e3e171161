package search

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/search/match"
	"arenabridge/internal/workspace/search/trigram"
)

const (
	indexBytes     = 128 << 20 // Go's source tree takes 8 MB
	maxIndexedFile = 16 << 20
	summaryBytes   = 160 // what a summary costs besides its path and filter
	idleSearches   = 16  // a full index drops what this many searches have not used
)

// An index remembers enough of the files that searches have read to rule most
// of them out of later ones. It is never believed on its own: a summary counts
// only while its file has the same Stamp, which every search checks on disk.
type index struct {
	workspace *workspace.Workspace
	capacity  int
	searches  atomic.Int64

	mu      sync.RWMutex
	files   map[string]*summary
	size    int
	full    bool               // a summary did not fit, and none was dropped since
	stop    context.CancelFunc // set while it is learning
	closed  bool
	learner sync.WaitGroup
}

// A summary describes one version of a file.
type summary struct {
	stamp               workspace.Stamp
	filter              trigram.Filter
	binary, undecodable bool
	volatile            bool          // it may change and keep its stamp, so nothing else is kept
	used                atomic.Int64  // by which search, last
	clean               atomic.Uint64 // the version of the mask under which it was found to hold no secret
}

func (s *summary) cost(path string) int { return summaryBytes + len(path) + s.filter.Size() }

func newIndex(ws *workspace.Workspace, capacity int) *index {
	return &index{workspace: ws, capacity: capacity, files: map[string]*summary{}}
}

// indexable refuses a file that was written just now: it could be written
// again within the same tick, at the same size, and keep its Stamp.
func indexable(stamp workspace.Stamp) bool {
	return stamp.Size <= maxIndexedFile && stamp.Settled(time.Now())
}

func (x *index) lookUp(path string) *summary {
	x.mu.RLock()
	known := x.files[path]
	x.mu.RUnlock()
	if known != nil {
		known.used.Store(x.searches.Load())
	}
	return known
}

// learn ends a search. It summarises the files that had no summary, in the
// background so that the answer doesn't wait, and while they are still cached.
func (x *index) learn(ctx context.Context, options workspace.WalkOptions, paths []string) {
	x.searches.Add(1)
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(paths) == 0 || x.stop != nil || x.closed || !x.makeRoom(paths) {
		return
	}
	ctx, stop := context.WithCancel(ctx)
	x.stop = stop
	x.learner.Go(func() {
		defer stop()
		slices.Sort(paths)
		options.Enter = func(folder workspace.Node) bool {
			i, _ := slices.BinarySearch(paths, folder.Path+"/")
			return i < len(paths) && workspace.IsIn(paths[i], folder.Path)
		}
		_ = x.workspace.Scan(ctx, options, func(n workspace.Node) error { // what is not learned is read again
			if _, wanted := slices.BinarySearch(paths, n.Path); wanted && !x.add(n.Path, summarise(ctx, n)) {
				return fs.SkipAll
			}
			return nil
		})
		x.mu.Lock()
		defer x.mu.Unlock()
		x.stop = nil
	})
}

// makeRoom drops the summaries of the outdated paths and, if the index is
// full, the idle ones. It reports whether there is room now.
func (x *index) makeRoom(outdated []string) bool {
	for _, path := range outdated {
		if known := x.files[path]; known != nil {
			x.size, x.full = x.size-known.cost(path), false
			delete(x.files, path)
		}
	}
	if x.full {
		maps.DeleteFunc(x.files, func(path string, known *summary) bool {
			idle := x.searches.Load()-known.used.Load() > idleSearches
			if idle {
				x.size, x.full = x.size-known.cost(path), false
			}
			return idle
		})
	}
	return !x.full
}

// add keeps a summary, if there is one, and reports false if there is no room.
func (x *index) add(path string, s *summary) bool {
	if s == nil {
		return true
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.size+s.cost(path) > x.capacity {
		x.full = true
		return false
	}
	s.used.Store(x.searches.Load())
	x.files[path] = s
	x.size += s.cost(path)
	return true
}

func (x *index) close() {
	x.mu.Lock()
	if x.closed = true; x.stop != nil {
		x.stop()
	}
	x.mu.Unlock()
	x.learner.Wait()
}

var builders = sync.Pool{New: func() any { return new(trigram.Builder) }}

// summarise returns nil for a file that can't be summarised now.
func summarise(ctx context.Context, n workspace.Node) *summary {
	file, err := n.Open()
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	// Both are asked before the first byte is read.
	if !indexable(file.Stamp) {
		return nil
	} else if !file.StampsWrites() {
		return &summary{stamp: file.Stamp, volatile: true}
	}
	t := openText(ctx, file, charset.UTF8)
	defer t.close()
	builder := builders.Get().(*trigram.Builder)
	defer builders.Put(builder)
	oddFolds := false
	t.onTake = func(part []byte) {
		builder.Add(part)
		oddFolds = oddFolds || match.HasOddFolds(part)
	}
	for range t.blocks() { // onTake does the work
	}
	s := &summary{stamp: file.Stamp, filter: builder.Filter(), binary: t.binary, undecodable: t.undecodable}
	if oddFolds {
		s.filter = nil
	}
	if t.err != nil {
		return nil
	}
	return s
}
