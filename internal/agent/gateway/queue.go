package gateway

import (
	"context"
	"time"
)

const (
	maxRunning = 128
	maxWaiting = 32
	maxWait    = 30 * time.Second

	maxBodies    = 32 << 20 // of all the large requests in hand
	bodyPatience = 5 * time.Second
)

// A queue lets a bounded number of requests run, and a bounded number wait their turn.
type queue struct{ admitted, running chan struct{} }

func newQueue() queue {
	return queue{admitted: make(chan struct{}, maxRunning+maxWaiting), running: make(chan struct{}, maxRunning)}
}

func (q queue) enter(ctx context.Context) error {
	select {
	case q.admitted <- struct{}{}:
		select {
		case q.running <- struct{}{}:
			return nil
		case <-ctx.Done():
		case <-time.After(maxWait):
		}
		<-q.admitted
	default:
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return errBusy.With("running", maxRunning).With("waiting", maxWaiting)
}

func (q queue) leave() {
	<-q.running
	<-q.admitted
}
