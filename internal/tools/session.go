package tools

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/idempotency"
)

const (
	maxInFlight = 32
	// memoryPatience is how long a call waits for memory before it is told to try again.
	memoryPatience = 5 * time.Second
)

// About how many bytes of memory each byte takes on its way through a call.
const (
	argumentCost = 8
	diffCost     = 8 // of a stored one that is shown
	documentCost = 4
	textCost     = 4 // of one that is masked whole
	sourceCost   = 8 // of a file that a language server is asked about
)

var errBusy = fault.Newf(fault.Busy, "This grant already has %d calls in flight, which is the limit.", maxInFlight).
	Hintf("Let some finish, then call again.")

// A session is what the gate remembers of one grant. It ends with the grant.
type session struct {
	mu       sync.Mutex
	inFlight int
	attempts idempotency.Store[*attempt]
	unheard  []string
	remarked sync.Map // the ids of the running actions whose note it has been given

	pointedOut   sync.Map // the instruction files that it has been told of
	rawNotebooks sync.Map // for each notebook that it has read, whether that was last as JSON
	// cleared is the last file that was found to hold no secret. Its bytes leave in many calls.
	cleared atomic.Pointer[fileVersion]
}

type sessions struct{ byGrant sync.Map }

func (s *sessions) of(grant *access.Grant) *session {
	found, ok := s.byGrant.Load(grant.ID)
	if !ok {
		if found, ok = s.byGrant.LoadOrStore(grant.ID, new(session)); !ok {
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
