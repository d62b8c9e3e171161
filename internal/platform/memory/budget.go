// Package memory keeps the process small whatever agents send. Work claims the
// bytes that it is about to need from a [Budget], and [Collect] keeps the
// garbage in proportion.
package memory

import (
	"context"
	"sync"
	"time"

	"arenabridge/internal/platform/fault"
)

// Small claims share a pool, and larger ones take turns. The claim whose turn
// it is never waits for another, so claims that grow can't block each other.
const (
	trivial  = 64 << 10 // granted even when the pool is empty
	maxSmall = 8 << 20
	poolSize = 32 << 20
)

// ErrBusy is the refusal of work for which no room came free in time.
var ErrBusy = fault.Define(fault.Busy, "memory.busy",
	"ArenaBridge is busy with other large work, and has no memory to spare for this. Nothing was done.", "Try again in 5 seconds, with one large call at a time.")

// A Budget is the memory that all agents' work shares.
type Budget struct {
	turn    chan struct{} // holds a token while a large claim stands
	keepers sync.Map      // a set of Keeper

	mu     sync.Mutex
	pooled int64
	freed  chan struct{} // closed and replaced when the pool gets bytes back
}

// NewBudget returns a budget of which nothing is claimed.
func NewBudget() *Budget { return &Budget{turn: make(chan struct{}, 1), freed: make(chan struct{})} }

// A Claim is what one piece of work holds of a budget. It is safe for concurrent use.
type Claim struct {
	budget   *Budget
	patience time.Duration

	mu     sync.Mutex // held while it waits
	bytes  int64      // of the pool, unless it is large
	large  bool
	beside int64 // what the keepers held when its turn came
	closed bool
}

// Claim returns an empty claim, which waits so long for room, or with 0, for as long as it takes.
func (b *Budget) Claim(patience time.Duration) *Claim { return &Claim{budget: b, patience: patience} }

// Grow waits until the work may use so many more bytes. A nil claim has no limit.
func (c *Claim) Grow(ctx context.Context, bytes int64) error {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return context.Canceled
	}
	var late <-chan time.Time
	for !c.large {
		freed, taken := c.budget.take(c.bytes, bytes)
		if taken {
			c.bytes += bytes
			return nil
		}
		if giveUp, ok := ctx.Value(waitKey{}).(func()); ok {
			giveUp()
		}
		if late == nil && c.patience > 0 {
			late = time.After(c.patience)
		}
		select {
		case c.budget.turn <- struct{}{}:
			bytes += c.bytes
			c.giveBack(c.bytes)
			c.large, c.beside = true, c.budget.kept()
		case <-freed:
		case <-late:
			return ErrBusy
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return c.growLarge(bytes)
}

// take adds to what a claim holds of the pool. If that may succeed later, it returns a channel that says when.
func (b *Budget) take(held, more int64) (freed <-chan struct{}, taken bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case held+more > maxSmall:
		return nil, false
	case held+more > trivial && b.pooled+more > poolSize:
		return b.freed, false
	}
	b.pooled += more
	return nil, true
}

// giveBack returns some of what the claim holds of the pool.
func (c *Claim) giveBack(bytes int64) {
	b := c.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pooled, c.bytes = b.pooled-bytes, c.bytes-bytes
	close(b.freed)
	b.freed = make(chan struct{})
}

// Large reports whether it is the claim's turn. Its work must then not wait for other work that claims memory.
func (c *Claim) Large() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.large
}

// Release gives everything back. The claim may grow again afterwards.
func (c *Claim) Release() { c.ShrinkTo(0) }

// ShrinkTo gives back all but so many bytes, for work that keeps part of what it has read.
func (c *Claim) ShrinkTo(bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.shrinkTo(bytes)
}

// shrinkTo gives up the turn if the pool has room for what is left, as it always has for nothing.
func (c *Claim) shrinkTo(bytes int64) {
	if c.large {
		c.bytes = min(c.bytes, bytes)
		if _, taken := c.budget.take(0, c.bytes); taken {
			c.large = false
			<-c.budget.turn
		}
	} else if c.bytes > bytes {
		c.giveBack(c.bytes - bytes)
	}
}

// Close gives everything back for good, so that work which outlives its call can't claim what nobody would release.
func (c *Claim) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	c.shrinkTo(0)
}

type (
	claimKey struct{}
	waitKey  struct{}
)

// BeforeWaiting returns a context whose work calls giveUp whenever it may have to wait
// for memory, so that it doesn't hold meanwhile what smaller work needs.
func BeforeWaiting(ctx context.Context, giveUp func()) context.Context {
	return context.WithValue(ctx, waitKey{}, giveUp)
}

// NewContext returns a context whose work is charged to a claim.
func NewContext(ctx context.Context, c *Claim) context.Context {
	return context.WithValue(ctx, claimKey{}, c)
}

// FromContext returns the claim that a context's work is charged to, or nil.
func FromContext(ctx context.Context) *Claim {
	c, _ := ctx.Value(claimKey{}).(*Claim)
	return c
}

// Reserve grows the context's claim. The operator's own work has none, and never waits.
func Reserve(ctx context.Context, bytes int64) error { return FromContext(ctx).Grow(ctx, bytes) }
