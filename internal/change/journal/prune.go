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
	if err := j.rescan(); err != nil {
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
			if err = j.drop(found.id, pruned); err == nil {
				ids = append(ids, found.id)
			}
		case pruned:
			if age > remembered {
				err = j.drop(found.id, absent)
			} else if found.size > 0 { // an earlier Prune was interrupted
				err = j.drop(found.id, pruned)
			}
		default:
		}
		if err != nil {
			return ids, err
		}
	}
	return ids, nil
}

func (j *Journal) rescan() error {
	j.recording.Lock()
	defer j.recording.Unlock()
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.store.scan()
}

// drop takes one record to the phase pruned or absent. An undo waits for that one, and not for all of a Prune.
func (j *Journal) drop(id string, to phase) (err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	from := j.store.find(id).phase
	if from == absent { // it has been forgotten meanwhile
		return nil
	}
	if from != to {
		err = j.store.settle(id, from, to)
	}
	if err == nil && to == pruned {
		err = j.store.empty(id)
	}
	return err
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
	needed := map[string]bool{}
	for _, found := range j.store.list() {
		// One whose header could not be read, as when a virus scanner held it, may share too.
		if !found.Shares && !found.Time.IsZero() || found.phase == pruned || found.phase == draft {
			continue
		}
		read := j.Set
		if found.phase != applied {
			read = j.settledSet
		}
		set, err := read(found.id)
		if err != nil {
			return nil, err
		}
		for _, f := range set {
			for _, v := range []change.Version{f.Before, f.After} {
				if v.Kind == change.Regular && v.Store == j.store.shared {
					needed[v.Hash] = true
				}
			}
		}
	}
	return needed, nil
}

// settledSet is [Journal.Set] for a record that a write may be about to rename or delete.
func (j *Journal) settledSet(id string) (change.Set, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if state := j.State(id); state == NotApplied || state == Pruned {
		return nil, nil
	}
	return j.Set(id)
}

// Needs is [Journal.Needs] for the journal in dir, which is not open.
func Needs(dir string) (map[string]bool, error) {
	j, err := Open(dir, nil, nil)
	if err != nil {
		return nil, err
	}
	return j.Needs()
}
