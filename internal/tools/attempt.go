package tools

import (
	"cmp"
	"context"
	"slices"

	"arenabridge/internal/platform/fault"
)

// How many idempotency keys are remembered for a grant, and how long one may be.
const (
	maxEffectKeys = 4096
	maxReadKeys   = 128 // a read whose key is forgotten is simply made again
	maxKeyLen     = 255
)

var (
	errKeyReused  = fault.Newf(fault.Conflict, "That Idempotency-Key was already used with other arguments.").Hintf("Use a new key for a new call.")
	errKeyTooLong = fault.Newf(fault.TooLarge, "The Idempotency-Key is over the limit of %d bytes.", maxKeyLen).Hintf("Use a UUID.")
)

// An attempt is the first call that carried some idempotency key.
type attempt struct {
	fingerprint string
	news        string // guarded by the session's lock

	// A read has neither of these.
	settled chan struct{}
	result  *Result
}

func (a *attempt) settle(result Result) Result {
	a.result = &result
	close(a.settled)
	return result
}

func (a *attempt) join(ctx context.Context) Result {
	select {
	case <-a.settled:
		return *a.result
	case <-ctx.Done():
		return failure(ctx.Err())
	}
}

// attempts holds the latest attempts, up to a limit.
type attempts struct {
	limit int
	byKey map[string]*attempt
	keys  []string // oldest first
}

func (s *attempts) add(key string, a *attempt) {
	if s.byKey == nil {
		s.byKey = map[string]*attempt{}
	}
	if len(s.keys) == s.limit {
		s.remove(s.keys[0])
	}
	s.byKey[key], s.keys = a, append(s.keys, key)
}

func (s *attempts) remove(key string) {
	if i := slices.Index(s.keys, key); i >= 0 {
		s.keys = slices.Delete(s.keys, i, i+1)
		delete(s.byKey, key)
	}
}

func (s *session) recall(key string) *attempt {
	return cmp.Or(s.effects.byKey[key], s.reads.byKey[key])
}

// attempt returns the first call with a key, which may be this one.
func (s *session) attempt(key, fingerprint string, pure bool) (a *attempt, first bool, err error) {
	if len(key) > maxKeyLen {
		return nil, false, errKeyTooLong
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if a = s.recall(key); a != nil && a.fingerprint != fingerprint {
		return nil, false, errKeyReused
	} else if a != nil {
		return a, false, nil
	}
	if a = (&attempt{fingerprint: fingerprint}); pure {
		s.reads.add(key, a)
	} else {
		a.settled = make(chan struct{})
		s.effects.add(key, a)
	}
	return a, true, nil
}

func (s *session) forget(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.effects.remove(key)
}
