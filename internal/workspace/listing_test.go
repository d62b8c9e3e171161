package workspace

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openEmpty(t *testing.T) *Workspace {
	t.Helper()
	w, err := Open(t.TempDir(), Policy{})
	check(t, err)
	t.Cleanup(func() { _ = w.Close() })
	return w
}

// seen describes all that a walk visits.
func seen(t *testing.T, w *Workspace, options WalkOptions) (nodes []string) {
	t.Helper()
	var mu sync.Mutex
	check(t, w.Scan(t.Context(), options, func(n Node) error {
		mu.Lock()
		defer mu.Unlock()
		nodes = append(nodes, fmt.Sprintf("%+v %d %d %v", n.Entry, n.Entries, n.IgnoredDepth(), n.IsOurs()))
		return nil
	}))
	slices.Sort(nodes)
	return nodes
}

// changeAtRandom may fail to change anything, as when a file stands where it wants a folder.
func changeAtRandom(t *testing.T, dice *rand.Rand, w *Workspace) {
	pick := func(options ...string) string { return options[dice.IntN(len(options))] }
	folder := func() string { return pick("", "d/", "d/e/", "f/", "f/d/") }
	name := func() string { return w.abs(folder() + pick("a.txt", "b.log", "c.key", "d", "e")) }
	write := func(name, text string) {
		_ = os.MkdirAll(filepath.Dir(name), 0o750)
		_ = os.WriteFile(name, []byte(text), 0o600)
	}
	rule := pick("", "*.log", "!*.log", "e/", "/a.*", "d")
	switch dice.IntN(12) {
	case 0:
		_ = os.RemoveAll(name())
	case 1:
		_ = os.Rename(name(), name())
	case 2, 3, 4: // in place, which leaves its folder's times alone
		write(w.abs(folder()+".gitignore"), rule)
	case 5:
		top := pick("", "f/")
		write(w.abs(top+".git/HEAD"), "ref: refs/heads/main")
		write(w.abs(top+".git/info/exclude"), rule)
	case 6:
		check(t, w.SetPolicy(Policy{Secret: []string{pick("*.txt", "e", "none")}, SecretPaths: []string{name()}}))
	case 7: // as tools that copy or unpack do
		added := name()
		if info, err := os.Stat(filepath.Dir(added)); err == nil {
			write(added, "")
			check(t, os.Chtimes(filepath.Dir(added), time.Time{}, info.ModTime()))
		}
	default:
		write(name(), "")
	}
}

func TestWalksSeeTheSameWithListingsAsWithout(t *testing.T) {
	const small = 1200
	dice, w := rand.New(rand.NewPCG(1, 2)), openEmpty(t)
	caches := []*Listings{newListings(1 << 20), newListings(small)}
	rounds := 400
	if onWindows {
		rounds = 100 // walks are slow under Wine
	}
	for round := range rounds {
		if round%40 == 20 {
			time.Sleep(220 * time.Millisecond) // so that the folders' stamps are relied on
		} else {
			changeAtRandom(t, dice, w)
		}
		options := WalkOptions{IncludeIgnored: dice.IntN(3) == 0}
		want := seen(t, w, options)
		for _, options.Listings = range caches {
			if diff := cmp.Diff(want, seen(t, w, options)); diff != "" {
				t.Fatalf("round %d, capacity %d:\n%s", round, options.Listings.capacity, diff)
			}
		}
		size := 0
		for path, l := range caches[1].byPath {
			size += l.cost(path)
		}
		if size != caches[1].size || size > small {
			t.Fatalf("round %d: got %d bytes, counted as %d, want %d at most", round, size, caches[1].size, small)
		}
	}
}

func TestOnlyASettledFolderIsSparedItsListing(t *testing.T) {
	w, options := openEmpty(t), WalkOptions{Listings: newListings(1 << 20)}
	root, err := w.openFolder(".")
	check(t, err)
	defer root.Close()
	if !stampsFolders(root) {
		t.Skipf("this file system's folders are always listed on %s", runtime.GOOS)
	}
	check(t, os.WriteFile(w.abs("a"), nil, 0o600))
	// hidden reports whether a walk believes a cache that has lost the file.
	hidden := func() bool {
		seen(t, w, options)
		options.Listings.byPath["."].entries = nil
		return len(seen(t, w, options)) == 0
	}
	check(t, os.Chtimes(w.path, time.Time{}, time.Now().Add(time.Hour)))
	if hidden() {
		t.Error("a folder that may change again within its tick was not listed")
	}
	check(t, os.Chtimes(w.path, time.Time{}, time.Now()))
	time.Sleep(220 * time.Millisecond)
	if !hidden() {
		t.Error("an unchanged folder was listed again")
	}
}
