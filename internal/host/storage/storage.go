// Package storage holds the state folder to one budget. Whatever can be pruned
// is a [Part]; when they don't fit together, the largest give way first.
package storage

import (
	"cmp"
	"slices"
	"time"
)

// Spared is how long undo data is kept whatever the budget.
const Spared = 24 * time.Hour

// A Kind is what some of the state folder is used for.
type Kind string

// The kinds, in the order in which they are shown.
const (
	Undo   Kind = "undo"   // backups, and the copies that checkpoints keep
	Diffs  Kind = "diffs"  // stored diffs and commands' output
	Cache  Kind = "cache"  // the sandbox's, and the compiled PDF engine
	Events Kind = "events" // the ledger, less its diffs and output
	Other  Kind = "other"  // settings, skills and logs
)

// Kinds lists every Kind.
var Kinds = []Kind{Undo, Diffs, Cache, Events, Other}

// A Part is something in the state folder that is pruned on its own.
type Part struct {
	Kind     Kind
	Bytes    int64
	Counted  int64 // of those, against the budget
	Freeable int64 // of those, by Free
	// Prune drops what is older than maxAge, and brings Counted down to maxBytes as far as it may. It is nil if nothing can go.
	Prune func(maxAge time.Duration, maxBytes int64) error
	Free  func() error
}

// Share returns the most that any one part may take, so that all fit in a budget.
func Share(parts []Part, budget int64) int64 {
	var sizes []int64
	room := budget
	for _, p := range parts {
		if p.Prune != nil {
			sizes = append(sizes, p.Counted)
		} else {
			room -= p.Counted
		}
	}
	room = max(room, budget/2) // installed skills can't crowd out all else
	slices.SortFunc(sizes, cmp.Compare)
	for i, size := range sizes {
		if equal := room / int64(len(sizes)-i); size > equal {
			return equal
		}
		room -= size
	}
	return budget
}
