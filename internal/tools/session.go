package tools

import (
	"context"
	"strings"
	"sync"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/fault"
)

const (
	maxInFlight = 32
	maxNews     = 3 // lines in one answer, so that they fit beside a full one
)

var errBusy = fault.Newf(fault.Busy, "This grant already has %d calls in flight, which is the limit.", maxInFlight).
	Hintf("Let some finish, then call again.")

// A session is what the gate remembers of one grant. It ends with the grant.
type session struct {
	mu       sync.Mutex
	inFlight int
	// The first call with each idempotency key. They are kept apart, so that
	// no number of reads can make us forget a side effect.
	effects, reads attempts
	unheard        []string
	progress       Progress
}

type sessions struct{ byGrant sync.Map }

func (s *sessions) of(grant *access.Grant) *session {
	found, ok := s.byGrant.Load(grant.ID)
	if !ok {
		if found, ok = s.byGrant.LoadOrStore(grant.ID, &session{effects: attempts{limit: maxEffectKeys}, reads: attempts{limit: maxReadKeys}}); !ok {
			context.AfterFunc(grant.Context(), func() { s.byGrant.Delete(grant.ID) })
		}
	}
	return found.(*session)
}

func (s *session) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inFlight == maxInFlight {
		return false
	}
	s.inFlight++
	return true
}

func (s *session) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inFlight--
}

// Tell adds a line to the grant's next answer.
func (g *Gate) Tell(grant *access.Grant, news string) {
	s := g.sessions.of(grant)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unheard = append(s.unheard, "\n[ArenaBridge] "+news)
}

// news returns the next of what the grant has yet to be told. A repeat of a call
// gets its news again, as the first answer may have been lost.
func (s *session) news(key string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	told := min(len(s.unheard), maxNews)
	news := strings.Join(s.unheard[:told], "")
	s.unheard = s.unheard[told:]
	if a := s.recall(key); a != nil {
		a.news += news
		return a.news
	}
	return news
}
