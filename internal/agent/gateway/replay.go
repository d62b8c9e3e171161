package gateway

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

const (
	maxKeyLen    = 255
	maxKept      = 1024
	maxKeptBytes = 64 << 20
	keptFor      = 10 * time.Minute
	retryGrace   = 2 * time.Second // how long an answer goes on with no caller, in case it comes back
)

var (
	errKeyReused  = fault.Newf(fault.Conflict, "That Idempotency-Key was already used with another request.").Hintf("Use a new key for a new request.")
	errKeyTooLong = fault.Newf(fault.Invalid, "The Idempotency-Key is over the limit of %d bytes.", maxKeyLen).Hintf("Use a UUID.")
)

// replays are the answers to requests that carried an idempotency key. They
// are kept in memory only. A failure is not kept, so that its repeat is a new try.
type replays struct {
	mu   sync.Mutex
	kept []*recording // oldest first
}

// A recording is one answer, which any number of callers can follow as it grows.
type recording struct {
	key    string
	digest [sha256.Size]byte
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
	if len(key) > maxKeyLen {
		return errKeyTooLong
	}
	detached, leave, err := g.enter(context.Background())
	if err != nil {
		return err
	}
	detached, cancel := context.WithCancel(detached)
	fresh := &recording{key: key, cancel: cancel, grew: make(chan struct{})}
	fresh.digest = sha256.Sum256(slices.Concat([]byte(request.model.Alias), request.body))
	rec := g.replays.join(fresh)
	defer g.replays.part(rec)
	if rec == fresh {
		go func() {
			defer leave()
			_, err := g.relay(detached, Caller{By: ledger.ByAgent}, request, func(part []byte) error {
				if g.replays.extend(rec, part) > maxAnswer {
					return errAnswerTooLarge.With("host", request.model.Host())
				}
				return nil
			})
			g.replays.end(rec, err)
		}()
		return g.replays.follow(ctx, rec, reply.send)
	}
	leave()
	if rec.digest != fresh.digest {
		return errKeyReused
	}
	if err := g.config.Ledger.Note(ledger.Event{Type: Replayed, By: ledger.ByAgent, Model: request.model.Alias}); err != nil {
		return err
	}
	reply.w.Header().Set("Idempotent-Replayed", "true")
	return g.replays.follow(ctx, rec, reply.send)
}

// join returns the recording that has fresh's key, which is fresh itself if none had.
func (r *replays) join(fresh *recording) *recording {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.kept, func(rec *recording) bool { return rec.key == fresh.key })
	if i < 0 {
		i, r.kept = len(r.kept), append(r.kept, fresh)
	}
	r.kept[i].followers++
	return r.kept[i]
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

func (r *replays) extend(rec *recording, part []byte) (size int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	rec.data = append(rec.data, part...)
	close(rec.grew)
	rec.grew = make(chan struct{})
	return len(rec.data)
}

// end completes a recording, and drops the oldest that no longer fit.
func (r *replays) end(rec *recording, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	rec.ended, rec.err = true, err
	close(rec.grew)
	count, size := len(r.kept), 0
	for _, old := range r.kept {
		size += len(old.data)
	}
	r.kept = slices.DeleteFunc(r.kept, func(old *recording) bool {
		drop := old.err != nil || old.ended && (count > maxKept || size > maxKeptBytes)
		if drop {
			count, size = count-1, size-len(old.data)
		}
		return drop
	})
	id := rec.grew // the timer must not keep the answer alive
	time.AfterFunc(keptFor, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.kept = slices.DeleteFunc(r.kept, func(old *recording) bool { return old.grew == id })
	})
}

func (r *replays) clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.kept = nil
}
