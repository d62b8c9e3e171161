package workspace

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"
)

const maxListingsBytes = 24 << 20 // Go's source tree takes under 2 MB

// What a remembered listing, and each of its entries, costs besides its path.
const listingBytes, listedBytes = 384, 72

// A listing is a folder's entries. It never changes, so walks can share it.
type listing struct {
	entries            []listed
	hasGit, hasIgnores bool
	stamp              Stamp
	reliable           bool    // any change to the entries must change stamp
	judgedBy           grounds // zero until the entries are judged
}

// A listed is one entry of a folder. All but its name and kind is set by judging it.
type listed struct {
	name, path string
	class      Class
	verdict    *verdict // of a folder, for judging its own entries
	kind       fs.FileMode
	ours       bool // it is one of the policy's SecretPaths
	matched    bool // by the ignore rules, be it tracked or not
}

// grounds are all that the judging of a path depends on.
type grounds struct {
	rules   *rules
	ignores ignoresID
	ignored bool
}

// list returns the entries as they are now, and loads the rules that they will be judged by.
func (f *folder) list(cache *Listings) (*listing, error) {
	l, err := f.read(cache)
	if l.hasGit {
		f.loadRepository()
	}
	if l.hasIgnores {
		f.loadIgnores()
	}
	return l, err
}

// read lists the folder, unless its Stamp proves that the cache is right.
// With an error, it still returns the entries that it could read.
func (f *folder) read(cache *Listings) (*listing, error) {
	var fresh listing
	known := cache.get(f.path)
	if cache != nil {
		if stamp, ok := folderStamp(f.file); ok && known != nil && known.reliable && known.stamp == stamp {
			return known, nil
		} else if ok {
			fresh.stamp, fresh.reliable = stamp, stamp.Settled(time.Now()) && stampsFolders(f.file)
		}
	}
	found, err := f.file.ReadDir(-1)
	if fresh.reliable = fresh.reliable && err == nil; known != nil && known.holds(found) {
		same := *known
		if same.stamp, same.reliable = fresh.stamp, fresh.reliable; same.reliable {
			cache.put(f.path, &same)
		}
		return &same, err
	}
	fresh.entries = make([]listed, len(found))
	for i, entry := range found {
		fresh.entries[i] = listed{name: entry.Name(), kind: kindOf(entry)}
		fresh.hasGit = fresh.hasGit || strings.EqualFold(entry.Name(), ".git")
		fresh.hasIgnores = fresh.hasIgnores || strings.EqualFold(entry.Name(), ".gitignore")
	}
	return &fresh, err
}

func (l *listing) holds(found []fs.DirEntry) bool {
	return slices.EqualFunc(l.entries, found, func(known listed, entry fs.DirEntry) bool {
		return known.name == entry.Name() && known.kind == kindOf(entry)
	})
}

// judgeAll returns the entries, judged by the rules now in force, or none if ctx ends.
func (f *folder) judgeAll(ctx context.Context, l *listing, cache *Listings) []listed {
	now := grounds{f.rules, f.ignores.ignoresID, f.ignored}
	if l.judgedBy == now {
		return l.entries
	}
	judged := *l
	judged.judgedBy, judged.entries = now, make([]listed, len(l.entries))
	for i, entry := range l.entries {
		if ctx.Err() != nil {
			return nil
		}
		judged.entries[i] = f.judge(entry.name, entry.kind)
	}
	cache.put(f.path, &judged)
	return judged.entries
}

func (f *folder) judge(name string, kind fs.FileMode) listed {
	v, path := f.rules.child(f.verdict, name), join(f.path, name)
	entry := listed{
		name: path[len(path)-len(name):], path: path, kind: kind, // the two share their bytes
		class: v.class(), ours: v.fixed == Secret, matched: f.ignored || f.ignores.match(path, kind == fs.ModeDir),
	}
	if kind == fs.ModeDir {
		entry.verdict = new(v)
	}
	return entry
}

// Listings remembers the folders that walks of one workspace have listed, and
// how their entries were judged. A walk sees the same with it as without: it
// still opens every folder and reads every ignore file, and uses only what those
// show to be unchanged. It is safe for concurrent use. The nil one remembers nothing.
type Listings struct {
	capacity int

	mu     sync.Mutex
	byPath map[string]*listing
	size   int
}

// Listings returns the workspace's cache, for the walks that will be repeated.
func (w *Workspace) Listings() *Listings { return w.listings }

func newListings(capacity int) *Listings {
	return &Listings{capacity: capacity, byPath: map[string]*listing{}}
}

func (c *Listings) get(path string) *listing {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byPath[path]
}

// put makes room by dropping listings at random. Dropping the oldest would
// leave a walk of a tree that doesn't fit with none that it can use.
func (c *Listings) put(path string, l *listing) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(path)
	if cost := l.cost(path); cost <= c.capacity {
		c.size += cost
		for other := range c.byPath {
			if c.size <= c.capacity {
				break
			}
			c.drop(other)
		}
		c.byPath[path] = l
	}
}

func (c *Listings) drop(path string) {
	if l := c.byPath[path]; l != nil {
		c.size -= l.cost(path)
		delete(c.byPath, path)
	}
}

func (l *listing) cost(path string) int {
	cost := listingBytes + len(path)
	for i := range l.entries {
		cost += listedBytes + len(l.entries[i].path)
	}
	return cost
}
