package httpguard

import (
	"context"
	"net"
	"net/http"
	"slices"
	"sync"
)

// A listener has at most maxBusy requests in hand, and maxSpare connections besides theirs.
const maxBusy, maxSpare = 384, 384

// A connectionLimit bounds a listener's connections, each of which takes memory and a file handle.
type connectionLimit struct {
	mu    sync.Mutex
	busy  int
	spare []net.Conn // the longest unused first
}

type connKey struct{}

func withConn(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}

// track is a server's ConnState. A new connection is always let in, and the longest unused make way.
func (c *connectionLimit) track(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch state {
	case http.StateClosed:
		c.remove(conn)
	case http.StateNew:
		for c.spare = append(c.spare, conn); len(c.spare) > maxSpare; c.remove(c.spare[0]) {
			_ = c.spare[0].Close()
		}
	default:
	}
}

func (c *connectionLimit) remove(conn net.Conn) {
	if i := slices.Index(c.spare, conn); i >= 0 {
		c.spare = slices.Delete(c.spare, i, i+1)
	}
}

// enter takes a request in hand, if there is room. It must then leave.
func (c *connectionLimit) enter(r *http.Request) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.busy == maxBusy {
		return false
	}
	c.busy++
	c.remove(connOf(r))
	return true
}

func (c *connectionLimit) leave(r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.busy, c.spare = c.busy-1, append(c.spare, connOf(r))
}

func connOf(r *http.Request) net.Conn { return r.Context().Value(connKey{}).(net.Conn) }
