package journal

import (
	"io"
	"time"
)

// remembered is how long a patch is known to have been pruned.
const remembered = 365 * 24 * time.Hour

// Prune deletes the backups that are older than maxAge, and the oldest of the
// rest until they take at most maxBytes. It returns their patches' ids. A patch
// that awaits recovery is never pruned.
func (j *Journal) Prune(maxAge time.Duration, maxBytes int64) (ids []string, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	records, err := j.store.list()
	if err != nil {
		return nil, err
	}
	var total int64
	for _, found := range records {
		age := time.Since(found.written)
		switch found.phase {
		case applied, undone, unsure:
			if total += found.size; age < maxAge && total <= maxBytes {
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

func (s store) empty(id string) error {
	return storeError(s.disk.writeSynced(s.path(id, pruned), func(io.Writer) error { return nil }))
}
