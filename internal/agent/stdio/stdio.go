// Package stdio lets an MCP client that speaks only stdio use the running
// bridge: each line on standard input becomes a POST to the local MCP listener,
// and each answer a line on standard output.
//
// The relay outlives the bridge. It finds a restarted one and reopens a legacy
// session there unnoticed, and while none runs it answers each request with an
// error that says so. It sends a request again only when it knows that the
// first was not acted on.
package stdio

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"arenabridge/internal/platform/fault"
)

const (
	maxInFlight = 64
	// orderlyTimeout bounds a message that those behind it must wait for.
	orderlyTimeout = 15 * time.Second
	// lingerTime is how long answers are awaited once the input has ended.
	lingerTime = 2 * time.Second
)

var (
	errBusy = fault.Define(fault.Busy, "relay.busy",
		"{limit} requests are already waiting for an answer.", "Let some finish, then send this one again.")
	errPipe = fault.Define(fault.Unavailable, "relay.pipe",
		"The connection to the MCP client broke: {cause}.", "Restart the ArenaBridge server in that client.")
	errAbandoned = fault.Define(fault.Unavailable, "relay.abandoned",
		"The relay ended before ArenaBridge had answered, so it gave up what was still waiting.",
		"A request may have taken effect: check before you repeat it. Keep standard input open until each is answered.")

	errCancelled = errors.New("cancelled by the client")
)

// A Target is a running bridge's MCP listener.
type Target struct{ URL, Token string }

// Run relays until stdin or ctx ends. It writes only JSON-RPC to stdout, and
// its own troubles to stderr. It calls locate at the start and after a failure,
// and returns locate's error if no bridge was ever found.
func Run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer, locate func(context.Context) (Target, error)) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r := &relay{link: newLink(locate), stop: stop, stdout: stdout, stderr: stderr}
	_, missing := r.link.connect(ctx, false)
	if missing != nil {
		r.complain(missing)
	}
	for next, err := range lines(ctx, stdin) {
		if err != nil {
			stop(errPipe.Because(err))
			break
		}
		r.take(ctx, next)
	}

	defer time.AfterFunc(lingerTime, func() { stop(nil) }).Stop()
	r.requests.Wait()
	r.link.close(context.WithoutCancel(ctx))
	if cause := context.Cause(ctx); errors.Is(cause, errPipe) {
		return cause
	} else if !r.link.everFound {
		return missing
	}
	return nil
}

type relay struct {
	link     *link
	stop     context.CancelCauseFunc
	requests sync.WaitGroup

	mu       sync.Mutex
	inFlight []*flight

	writing        sync.Mutex
	stdout, stderr io.Writer
	lastComplaint  string // so that an outage is logged once, not for each request
}

// A flight is a request that awaits its answer.
type flight struct {
	msg    *message
	cancel context.CancelCauseFunc
}

func (r *relay) take(ctx context.Context, next line) {
	msg, err := next.parse()
	switch {
	case err != nil:
		r.write(failure(msg.ID, mcp.PARSE_ERROR, err))
	case msg.isNotification() && msg.Method == mcp.MethodNotificationCancelled:
		// Closing a modern request cancels it. A legacy one needs to be told.
		if cancelled := r.cancel(msg); cancelled != nil && !cancelled.isModern() {
			r.sendInOrder(ctx, msg)
		}
	case msg.isNotification() || msg.opensSession():
		r.sendInOrder(ctx, msg)
	case !r.launch(ctx, msg):
		r.refuse(msg, errBusy.With("limit", maxInFlight))
	}
}

// launch sends a request in the background, and reports whether there was room.
func (r *relay) launch(ctx context.Context, msg *message) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.inFlight) == maxInFlight {
		return false
	}
	ctx, cancel := context.WithCancelCause(ctx)
	launched := &flight{msg, cancel}
	r.inFlight = append(r.inFlight, launched)
	r.requests.Go(func() {
		defer cancel(nil)
		r.send(ctx, msg)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.inFlight = slices.DeleteFunc(r.inFlight, func(other *flight) bool { return other == launched })
	})
	return true
}

// cancel closes the request that notice names, and returns it if there was one.
func (r *relay) cancel(notice *message) *message {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, candidate := range r.inFlight {
		if notice.cancels(candidate.msg) {
			candidate.cancel(errCancelled)
			return candidate.msg
		}
	}
	return nil
}

func (r *relay) sendInOrder(ctx context.Context, msg *message) {
	ctx, cancel := context.WithTimeout(ctx, orderlyTimeout)
	defer cancel()
	r.send(ctx, msg)
}

func (r *relay) send(ctx context.Context, msg *message) {
	answer, err := r.link.send(ctx, msg)
	switch {
	case errors.Is(context.Cause(ctx), errCancelled):
		// Nothing may be said of a cancelled request.
	case err != nil:
		if errors.Is(ctx.Err(), context.Canceled) {
			err = errAbandoned
		}
		r.complain(err)
		r.refuse(msg, err)
	case answer != nil:
		r.write(answer)
	}
}

// refuse answers each request in msg with err.
func (r *relay) refuse(msg *message, err error) {
	if answer := msg.refusal(err); answer != nil {
		r.write(answer)
	}
}

func (r *relay) write(answer []byte) {
	r.writing.Lock()
	defer r.writing.Unlock()
	if _, err := r.stdout.Write(append(answer, '\n')); err != nil {
		r.stop(errPipe.Because(err))
	}
}

func (r *relay) complain(err error) {
	r.writing.Lock()
	defer r.writing.Unlock()
	if err.Error() != r.lastComplaint {
		r.lastComplaint = err.Error()
		_, _ = fmt.Fprintln(r.stderr, "arenabridge:", err) // a client may have closed it
	}
}
