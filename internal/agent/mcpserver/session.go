package mcpserver

import (
	"context"
	"crypto/rand"
	"encoding/json/jsontext"
	"slices"
	"sync"
	"time"

	"arenabridge/internal/access"
)

const (
	// sessionIdle outlasts a night, because many clients need a restart by hand
	// once their session has gone.
	sessionIdle = 24 * time.Hour
	// maxSessions bounds a grant's sessions. Some clients open one for each
	// call and never close it, so the longest unused makes way for a new one.
	maxSessions = 256
)

// sessions holds the legacy era's sessions. The zero value is ready.
type sessions struct {
	mu      sync.Mutex
	byGrant map[*access.Grant][]*session // the longest unused first
}

func (s *sessions) open(grant *access.Grant, version string) *session {
	opened := &session{id: rand.Text(), grant: grant, version: version, used: time.Now()}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byGrant == nil {
		s.byGrant = map[*access.Grant][]*session{}
	}
	for owner := range s.byGrant {
		if !owner.Live() {
			delete(s.byGrant, owner)
		}
	}
	owned := s.byGrant[grant]
	if len(owned) == maxSessions {
		owned = slices.Delete(owned, 0, 1)
	}
	s.byGrant[grant] = append(owned, opened)
	return opened
}

// find returns grant's live session with the given id, or nil.
func (s *sessions) find(grant *access.Grant, id string) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	owned := s.byGrant[grant]
	i := slices.IndexFunc(owned, func(candidate *session) bool { return candidate.id == id })
	if i < 0 || time.Since(owned[i].used) > sessionIdle {
		return nil
	}
	found := owned[i]
	found.used = time.Now()
	s.byGrant[grant] = append(slices.Delete(owned, i, i+1), found)
	return found
}

// end forgets a session and cancels its requests.
func (s *sessions) end(ended *session) {
	s.mu.Lock()
	s.byGrant[ended.grant] = slices.DeleteFunc(s.byGrant[ended.grant], func(other *session) bool { return other == ended })
	s.mu.Unlock()

	ended.mu.Lock()
	defer ended.mu.Unlock()
	for _, call := range ended.inFlight {
		call.cancel()
	}
}

// A session is one legacy client's conversation.
type session struct {
	id      string
	grant   *access.Grant
	version string
	used    time.Time // guarded by sessions.mu

	mu       sync.Mutex
	inFlight []*call
}

type call struct {
	id     jsontext.Value
	cancel context.CancelFunc
}

// begin makes a request cancellable by its id, until finish is called.
func (s *session) begin(parent context.Context, id jsontext.Value) (ctx context.Context, finish func()) {
	ctx, cancel := context.WithCancel(parent)
	begun := &call{id, cancel}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inFlight = append(s.inFlight, begun)
	return ctx, func() {
		cancel()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.inFlight = slices.DeleteFunc(s.inFlight, func(other *call) bool { return other == begun })
	}
}

func (s *session) cancel(id jsontext.Value) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, call := range s.inFlight {
		if sameID(call.id, id) {
			call.cancel()
		}
	}
}
