package tools

import (
	"context"

	"arenabridge/internal/platform/fault"
)

// How many idempotency keys are remembered for a grant. The two are counted
// apart, so that no number of reads can make us forget a side effect.
const (
	maxEffectKeys = 4096
	maxReadKeys   = 128 // a read whose key is forgotten is simply made again
)

// An attempt is the first call that carried some idempotency key.
type attempt struct {
	pure    bool          // its repeats run again, so it keeps no result
	settled chan struct{} // closed once result is set
	result  Result
	notices string // that went with its answers; guarded by the session's lock
}

// once is the layer that answers a repeat. It runs the tool, unless an earlier
// call had the same idempotency key: then it gives that call's result.
func (c *call) once(ctx context.Context, t tool, args arguments) Result {
	if c.request.IdempotencyKey == "" {
		// Sending a previewed patch again is asking to apply it, not proposing its twin.
		c.fingerprint = args.fingerprint(t.Name, "wait", "preview")
		return c.run(ctx, t, args)
	}
	fingerprint, waiting := args.fingerprint(t.Name, "wait"), args
	if t.schema.Properties == nil { // another server's tool, whose "wait" is not ours
		fingerprint, waiting = args.fingerprint(t.Name), nil
	}
	fresh := &attempt{pure: t.pure != nil && t.pure(args), settled: make(chan struct{})}
	a, first, err := c.session.attempts.Claim(c.request.IdempotencyKey, fingerprint, fresh)
	if err != nil {
		return c.record(failure(err))
	}
	if c.attempt = a; first {
		c.session.forgetOldAttempts()
	}
	switch {
	case a.pure:
		return c.run(ctx, t, args)
	case first:
		a.result = c.runOnceEver(fingerprint, waiting, func() Result { return c.run(c.grant.Context(), t, args) })
		close(a.settled)
		if a.result.Meta.Code == fault.Busy { // it did nothing, and was told to try again
			c.session.attempts.Evict(func(other *attempt) bool { return other == a })
		}
		return a.result
	}
	c.claim.Release() // the first call may need it
	select {
	case <-a.settled:
		return a.result.waiting(waiting)
	case <-ctx.Done():
		return failure(ctx.Err())
	}
}

func (s *session) forgetOldAttempts() {
	reads, effects := 0, 0
	s.attempts.Evict(func(a *attempt) bool {
		if a.pure {
			reads++
			return reads > maxReadKeys
		}
		effects++
		return effects > maxEffectKeys
	})
}
