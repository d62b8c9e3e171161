package journal

import (
	"io"
	"slices"
	"time"

	"arenabridge/internal/change"
)

const (
	// spared is how long a record is kept whatever its size, so that one large
	// change never costs the undo of the day's work.
	spared = 24 * time.Hour
	// remembered is how long a record is known to have been pruned.
	remembered = 365 * 24 * time.Hour
)

// Prune deletes the backups that are older than maxAge, and the oldest of the
// rest until they take at most maxBytes, sparing the last day's. It returns
// their ids. A record that awaits recovery is never pruned.
func (j *Journal) Prune(maxAge time.Duration, maxBytes int64) (ids []string, err error) {
	j.recording.Lock()
	defer j.recording.Unlock()
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.store.scan(); err != nil {
		return nil, err
	}
	records := j.store.list()
	slices.SortFunc(records, func(a, b listing) int { return b.written.Compare(a.written) })
	var total int64
	for _, found := range records {
		age := time.Since(found.written)
		switch found.phase {
		case applied, undone, unsure:
			if total += found.size + found.Weight; age < maxAge && (total <= maxBytes || age < spared) {
				continue
			}
			if err = j.store.settle(found.id, found.phase, pruned); err == nil {
				ids, err = append(ids, found.id), j.store.empty(found.id)
			}
		case pruned:
			if age > remembered {
				err = j.store.settle(found.id, pruned, absent)
			} else if found.size > 0 { // an earlier Prune was interrupted
				err = j.store.empty(found.id)
			}
		default:
		}
		if err != nil {
			return ids, err
		}
	}
	return ids, nil
}

func (s *store) empty(id string) error {
	return storeError(s.disk.writeSynced(s.path(id, pruned), func(io.Writer) error { return nil }))
}

// Unprunable returns the size of the backups that pruning by size must spare.
func (j *Journal) Unprunable() (bytes int64) {
	for _, found := range j.store.list() {
		if found.phase != pruned && time.Since(found.written) < spared {
			bytes += found.size + found.Weight
		}
	}
	return bytes
}

// Prunable returns the size of the other backups, with the shared copies that they refer to.
func (j *Journal) Prunable() (bytes int64) {
	for _, found := range j.store.list() {
		if found.phase != pruned && time.Since(found.written) >= spared {
			bytes += found.size + found.Weight
		}
	}
	return bytes
}

// Needs returns the hashes of the contents in the shared store that records refer to.
func (j *Journal) Needs() (map[string]bool, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	needed := map[string]bool{}
	for _, found := range j.store.list() {
		// One whose header could not be read, as when a virus scanner held it, may share too.
		if !found.Shares && !found.Time.IsZero() || found.phase == pruned || found.phase == draft {
			continue
		}
		r, err := j.store.read(found.id)
		if err != nil {
			return nil, err
		}
		for _, f := range r.set {
			for _, v := range []change.Version{f.Before, f.After} {
				if v.Kind == change.Regular && v.Store == j.store.shared {
					needed[v.Hash] = true
				}
			}
		}
	}
	return needed, nil
}

// Needs is [Journal.Needs] for the journal in dir, which is not open.
func Needs(dir string) (map[string]bool, error) {
	j, err := Open(dir, nil, nil)
	if err != nil {
		return nil, err
	}
	return j.Needs()
}
