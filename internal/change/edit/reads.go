package edit

import (
	"context"
	"sync"

	"arenabridge/internal/access"
)

// A readLog remembers which version of each file each grant last read.
type readLog struct {
	mu      sync.Mutex
	byGrant map[string]map[string]version
}

// Saw notes that a grant has read a file, whose SHA-256 in hex is given.
func (q *Queue) Saw(grant *access.Grant, path, sha256 string) {
	q.reads.mu.Lock()
	defer q.reads.mu.Unlock()
	q.reads.of(grant)[path] = sha256
}

func (log *readLog) of(grant *access.Grant) map[string]version {
	if log.byGrant[grant.ID] == nil {
		log.byGrant[grant.ID] = map[string]version{}
		context.AfterFunc(grant.Context(), func() {
			log.mu.Lock()
			defer log.mu.Unlock()
			delete(log.byGrant, grant.ID)
		})
	}
	return log.byGrant[grant.ID]
}

// wrote moves a grant's knowledge on through its own patch. It knows a file
// that it wrote whole; one that had changed unseen, an edit doesn't show it.
func (log *readLog) wrote(p *draft) {
	log.mu.Lock()
	defer log.mu.Unlock()
	known := log.of(p.grant)
	for _, write := range p.set {
		if name := write.Path; p.Whole || known[name] == p.basis[name] {
			known[name] = write.After.Hash
		}
	}
}

// changedSince reports whether a file exists at another version than the grant
// last read. One that is gone has nothing to lose, and can't be read again.
func (log *readLog) changedSince(grant *access.Grant, path string, now version) bool {
	log.mu.Lock()
	defer log.mu.Unlock()
	read, ok := log.byGrant[grant.ID][path]
	return ok && now != "" && read != now
}
