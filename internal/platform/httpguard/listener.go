package httpguard

import (
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"arenabridge/internal/platform/fault"
)

var errPort = fault.Define(fault.Unavailable, "httpguard.port",
	"The {listener} listener can't use port {port}: {cause}.",
	"Close the program that holds it, or name another with --{listener}-port (0 is any free one).")

// A Listener is a guarded HTTP server on 127.0.0.1.
type Listener struct {
	socket net.Listener
	url    string
	server *http.Server
	public atomic.Pointer[string]
	limit  connectionLimit
}

// Listen binds a port, or any free one for 0. name is the listener's, for errors.
func Listen(name string, port int) (*Listener, error) {
	socket, err := net.Listen("tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		if op, ok := errors.AsType[*net.OpError](err); ok {
			err = op.Err
		}
		return nil, errPort.With("listener", name).With("port", port).Because(err)
	}
	return &Listener{socket: socket, url: "http://" + socket.Addr().String(), server: &http.Server{
		// These bound how long a request takes to arrive, not how long its answer takes.
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
	}}, nil
}

// URL returns the listener's own address, which ends in its port.
func (l *Listener) URL() string { return l.url }

// AllowOrigin makes the listener answer to one public address as well as its
// own, in place of any allowed before.
func (l *Listener) AllowOrigin(origin string) { l.public.Store(new(canonicalOrigin(origin))) }

// Serve starts serving handler behind the guard.
func (l *Listener) Serve(handler http.Handler) {
	l.server.Handler, l.server.ConnContext, l.server.ConnState = l.guard(handler), withConn, l.limit.track
	go func() {
		if err := l.server.Serve(l.socket); !errors.Is(err, http.ErrServerClosed) && !errors.Is(err, net.ErrClosed) {
			slog.Error("serving", "url", l.url, "error", err)
		}
	}()
}

// Close frees the port and drops every connection.
func (l *Listener) Close() {
	_ = l.server.Close()
	_ = l.socket.Close() // in case Serve has not yet handed it to the server
}
