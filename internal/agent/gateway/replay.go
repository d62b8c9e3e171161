package gateway

import (
	"context"
	"crypto/sha256"
	"sync"
	"time"

	"arenabridge/internal/platform/idempotency"
	"arenabridge/internal/platform/ledger"
)

const (
	maxKept      = 1024
	maxKeptBytes = 64 << 20
	keptFor      = 10 * time.Minute
	retryGrace   = 2 * time.Second // how long an answer goes on with no caller, in case it comes back
)

// replays are the answers to requests that carried an idempotency key. They
// are kept in memory only. A failure is not kept, so that its repeat is a new try.
type replays struct {
	mu   sync.Mutex
	kept idempotency.Store[*recording]
}

// A recording is one answer, which any number of callers can follow as it grows.
type recording struct {
	cancel context.CancelFunc

	// The rest is guarded by the lock of its replays.
	data      []byte
	grew      chan struct{}
	ended     bool
	err       error
	followers int
}

// relayOnce asks the upstream only if no request with this key has.
func (g *Gateway) relayOnce(ctx context.Context, key string, request request, reply *reply) error {
	detached, leave, err := g.enter(context.Background())
	if err != nil {
		return err
	}
	detached, cancel := context.WithCancel(detached)
	fresh := &recording{cancel: cancel, grew: make(chan struct{})}
	digest := sha256.Sum256(request.body)
	rec, err := g.replays.join(key, request.model.Alias+string(digest[:]), fresh)
	if err != nil {
		leave()
		return err
	}
	defer g.replays.part(rec)
	if rec == fresh {
		go func() {
			defer leave()
			_, err := g.relay(detached, Caller{By: ledger.ByAgent}, request, func(part []byte) error {
				if len(rec.data)+len(part) > maxAnswer { // nobody else changes it
					return errAnswerTooLarge.With("host", request.model.Host())
				}
				return g.replays.extend(rec, part)
			})
			g.replays.end(rec, err)
		}()
		return g.replays.follow(ctx, rec, reply.send)
	}
	leave()
	if err := g.config.Ledger.Note(ledger.Event{Type: Replayed, By: ledger.ByAgent, Model: request.model.Alias}); err != nil {
		return err
	}
	reply.w.Header().Set("Idempotent-Replayed", "true")
	return g.replays.follow(ctx, rec, reply.send)
}

// Kept returns the memory that the answers for repeats hold.
func (g *Gateway) Kept() int64 {
	g.replays.mu.Lock()
	defer g.replays.mu.Unlock()
	return int64(g.replays.evict(0))
}

// join returns the recording that has the key, which is fresh if none had.
func (r *replays) join(key, fingerprint string, fresh *recording) (*recording, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	rec, _, err := r.kept.Claim(key, fingerprint, fresh)
	if err == nil {
		rec.followers++
	}
	return rec, err
}

func (r *replays) part(rec *recording) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if rec.followers--; rec.followers > 0 || rec.ended {
		return
	}
	time.AfterFunc(retryGrace, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if rec.followers == 0 {
			rec.cancel()
		}
	})
}

func (r *replays) follow(ctx context.Context, rec *recording, send func([]byte) error) error {
	for sent := 0; ; {
		r.mu.Lock()
		data, grew, ended, failure := rec.data, rec.grew, rec.ended, rec.err
		r.mu.Unlock()
		if len(data) > sent {
			if err := send(data[sent:]); err != nil {
				return err
			}
			sent = len(data)
		}
		if ended {
			return failure
		}
		select {
		case <-grew:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// extend adds to a recording, unless those that are being made or sent already take all the room.
func (r *replays) extend(rec *recording, part []byte) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(rec.data)+len(part) > cap(rec.data) && r.evict(len(part)) > maxKeptBytes {
		return errNoRoom
	}
	rec.data = append(rec.data, part...)
	close(rec.grew)
	rec.grew = make(chan struct{})
	return nil
}

// evict drops the oldest recordings that are idle and no longer fit beside some more bytes. It returns the size of all that remains.
func (r *replays) evict(more int) (size int) {
	count, size := 0, more
	r.kept.Evict(func(old *recording) bool {
		if old.busy() {
			size += len(old.data)
		}
		return old.err != nil
	})
	r.kept.Evict(func(old *recording) bool {
		if count++; old.busy() {
			return false
		} else if count > maxKept || size+len(old.data) > maxKeptBytes {
			return true
		}
		size += len(old.data)
		return false
	})
	return size
}

func (rec *recording) busy() bool { return !rec.ended || rec.followers > 0 }

// end completes a recording, and drops the oldest that no longer fit.
func (r *replays) end(rec *recording, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	rec.ended, rec.err = true, err
	close(rec.grew)
	r.evict(0)
	id := rec.grew // the timer must not keep the answer alive
	time.AfterFunc(keptFor, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.kept.Evict(func(old *recording) bool { return old.grew == id })
	})
}

func (r *replays) clear() { r.kept.Evict(func(*recording) bool { return true }) }
