package httpguard

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"arenabridge/internal/platform/memory"
)

// smallBody is how much of a request is read without asking for room.
const smallBody = 64 << 10

// Bodies bounds the bytes of all the large requests that a handler has in hand.
type Bodies struct {
	room     *semaphore.Weighted
	patience time.Duration
}

// NewBodies returns room for so many bytes, for which a request waits no longer than patience.
func NewBodies(bytes int64, patience time.Duration) *Bodies {
	return &Bodies{semaphore.NewWeighted(bytes), patience}
}

// Read reads a request once there is room for it, or fails with [memory.ErrBusy].
// Whatever the error, the caller must call free when the bytes are no longer needed.
func (b *Bodies) Read(w http.ResponseWriter, r *http.Request) (body []byte, free func(), err error) {
	body, err = io.ReadAll(io.LimitReader(r.Body, smallBody+1))
	if err != nil || len(body) <= smallBody {
		return body, func() {}, err
	}
	size := r.ContentLength
	if size < 0 || size > MaxBody {
		size = MaxBody
	}
	patience, cancel := context.WithTimeout(r.Context(), b.patience)
	defer cancel()
	if b.room.Acquire(patience, size) != nil {
		Discard(w, r)
		return nil, func() {}, memory.ErrBusy
	}
	whole := bytes.NewBuffer(append(make([]byte, 0, size+bytes.MinRead), body...))
	_, err = whole.ReadFrom(r.Body)
	if body = whole.Bytes(); r.ContentLength < 0 && int64(len(body)) < size { // a chunked one gives back what it didn't need
		b.room.Release(size - int64(len(body)))
		body, size = bytes.Clone(body), int64(len(body))
	}
	return body, func() { b.room.Release(size) }, err
}
