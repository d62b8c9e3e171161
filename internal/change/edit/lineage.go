package edit

import (
	"slices"
	"sync"

	"arenabridge/internal/change"
)

// How much a lineage remembers. What it has forgotten counts as someone else's
// change, which only asks a person to look.
const (
	maxLineageFiles    = 4096
	maxLineageVersions = 128
)

// A lineage remembers the versions that patches alone have taken each file
// through, to tell their changes from those of a person or a command.
type lineage struct {
	mu       sync.Mutex
	versions map[string][]version // oldest first
}

func (l *lineage) add(written change.Set) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.versions == nil || len(l.versions) > maxLineageFiles {
		l.versions = map[string][]version{}
	}
	for _, f := range written {
		chain := l.versions[f.Path]
		if len(chain) == 0 || chain[len(chain)-1] != f.Before.Hash {
			chain = []version{f.Before.Hash}
		}
		l.versions[f.Path] = append(chain[max(len(chain)-maxLineageVersions, 0):], f.After.Hash)
	}
}

// foreign returns the files that got from was to now by other means than patches.
func (l *lineage) foreign(was, now map[string]version) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(differing(was, now), func(name string) bool {
		chain := l.versions[name]
		from := slices.Index(chain, was[name])
		return from >= 0 && slices.Contains(chain[from:], now[name])
	})
}
