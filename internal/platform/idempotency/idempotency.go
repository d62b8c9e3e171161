// Package idempotency remembers the first request that carried each
// Idempotency-Key, so that a repeat can share its answer instead of being
// carried out again. Keys are kept in memory only.
package idempotency

import (
	"slices"
	"sync"

	"arenabridge/internal/platform/fault"
)

const maxKeyLen = 255

// The ways in which a key is refused.
var (
	ErrReused  = fault.Newf(fault.Conflict, "That Idempotency-Key was already used with other arguments.").Hintf("Use a new key for a new call.")
	ErrTooLong = fault.Newf(fault.TooLarge, "The Idempotency-Key is over the limit of %d bytes.", maxKeyLen).Hintf("Use a UUID.")
)

// A Store holds one value for each key: whatever its owner needs to answer a
// repeat. The owner bounds it with [Store.Evict]. The zero Store is empty, and
// safe for concurrent use.
type Store[T any] struct {
	mu      sync.Mutex
	byKey   map[string]*entry[T]
	entries []*entry[T] // oldest first
}

type entry[T any] struct {
	key, fingerprint string
	value            T
}

// Claim returns the value of the first request with key. If that is this
// request, it stores and returns fresh. A repeat must have the first's fingerprint.
func (s *Store[T]) Claim(key, fingerprint string, fresh T) (value T, first bool, err error) {
	if len(key) > maxKeyLen {
		return value, false, ErrTooLong
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if earlier := s.byKey[key]; earlier != nil && earlier.fingerprint != fingerprint {
		return value, false, ErrReused
	} else if earlier != nil {
		return earlier.value, false, nil
	}
	if s.byKey == nil {
		s.byKey = map[string]*entry[T]{}
	}
	s.byKey[key] = &entry[T]{key, fingerprint, fresh}
	s.entries = append(s.entries, s.byKey[key])
	return fresh, true, nil
}

// Evict forgets the keys whose values drop selects. It asks of the newest
// first, so drop can count what it keeps and select all that is over a budget.
func (s *Store[T]) Evict(drop func(T) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, e := range slices.Backward(s.entries) {
		if drop(e.value) {
			delete(s.byKey, e.key)
			s.entries[i] = nil
		}
	}
	s.entries = slices.DeleteFunc(s.entries, func(e *entry[T]) bool { return e == nil })
}
