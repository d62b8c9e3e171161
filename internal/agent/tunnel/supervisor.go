package tunnel

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proxy"
)

const (
	// A tunnel that has never been online gives up after this many failures:
	// someone is watching, and would rather know. One that has been keeps trying.
	// It is as many as cloudflared makes.
	startAttempts = 8

	minBackoff = 250 * time.Millisecond
	maxBackoff = 15 * time.Second
)

// A supervisor is a tunnel's loop. One goroutine owns it.
type supervisor struct {
	origin   string
	edge     Edge
	proxy    proxy.Finder
	onStatus func(Status)
	log      logFile

	connector    uuid.UUID // the same for every child, so that the edge sees one connector come back
	lease        *lease    // nil while a quick tunnel has no name
	status       Status    // the last one told
	wasOnline    bool
	turn         int          // picks the edge's address; one that works is kept
	failures     int          // in a row, since the edge last gave a verdict
	failure      *fault.Error // the last of them
	refusedSince time.Time    // zero unless its last verdict was no
	backoff      time.Duration
}

func (s *supervisor) run(ctx context.Context) {
	s.connector = uuid.New()
	for {
		failure := fault.From(s.try(ctx))
		if ctx.Err() != nil {
			return
		}
		s.log.add("%s", failure.Message)
		s.log.save()
		failure, final := s.judge(failure)
		if final {
			s.tell(Status{State: Failed, Step: s.status.Step, Err: failure})
			return
		}
		if s.wasOnline {
			s.tell(Status{State: Reconnecting, Err: failure})
		} else if s.lease != nil {
			s.tell(Status{State: Starting, Step: Connecting})
		}

		s.backoff = min(max(2*s.backoff, minBackoff), maxBackoff)
		if !s.wasOnline && s.failures > 0 {
			s.backoff = min(s.backoff, max(s.edge.Patience/10, time.Millisecond)) // someone is watching
		}
		select {
		case <-time.After(s.backoff/2 + rand.N(s.backoff/2)): //nolint:gosec // Jitter is no secret.
		case <-ctx.Done():
			return
		}
	}
}

// try makes one attempt to be online, and returns why it ended.
func (s *supervisor) try(ctx context.Context) error {
	if s.lease == nil {
		if !s.wasOnline {
			s.tell(Status{State: Starting, Step: Requesting})
		}
		var err error
		if s.lease, err = s.edge.quickLease(ctx, s.proxy); err != nil {
			return err
		}
		s.failures = 0
	}
	if s.lease.url != s.status.URL {
		s.tell(Status{State: Starting, Step: Connecting})
	}

	o := orders{Origin: s.origin, Edge: s.edge, Addr: s.edge.addr(s.turn), Credentials: s.lease.credentials, Connector: s.connector}
	route, err := routeTo(ctx, s.proxy, o.Addr)
	if err != nil {
		return err
	}
	if route.Proxy != nil {
		o.Proxy = route.Proxy.String()
	}
	s.log.add("Connecting to %s: %s.", o.Addr, route)
	c, err := startChild(ctx, o, &s.log)
	if err != nil {
		return err
	}
	defer c.close()
	if err := c.awaitRegistration(); err != nil {
		s.turn++
		return err
	}
	return s.serve(c)
}

// serve follows a child that has registered, until it ends.
func (s *supervisor) serve(c *child) error {
	s.failures, s.refusedSince = 0, time.Time{}
	registered := time.Now()
	defer func() {
		// A link that drops as fast as it connects keeps its back-off.
		if time.Since(registered) > s.backoff {
			s.backoff = 0
		}
	}()

	if s.lease.quick && s.lease.readyAt.IsZero() {
		s.lease.readyAt = registered.Add(s.edge.Settle)
	}
	if wait := time.Until(s.lease.readyAt); wait > 0 {
		s.tell(Status{State: Starting, Step: Settling, ReadyAt: s.lease.readyAt})
		select {
		case <-time.After(wait):
		case <-c.done:
			return c.err
		}
	}
	s.wasOnline = true
	s.log.add("Online.")
	s.log.save()
	s.tell(Status{State: Online})
	<-c.done
	return c.err
}

// judge decides what a failure means, and whether it is the end.
func (s *supervisor) judge(failure *fault.Error) (reason *fault.Error, final bool) {
	if !errors.Is(failure, errTokenRejected) {
		s.failures, s.failure = s.failures+1, failure
		return failure, errors.Is(failure, errRateLimited) || !s.wasOnline && (s.failures >= startAttempts || needsOperator(failure))
	}

	s.failures = 0
	if s.refusedSince.IsZero() {
		s.refusedSince = time.Now()
	}
	refused := errRefused.With("cause", failure.Args["cause"])
	switch {
	case time.Since(s.refusedSince) < s.edge.Patience:
		return refused, false
	case !s.lease.quick:
		return failure, true
	case s.lease.readyAt.IsZero():
		// It never worked, so asking for one name after another would not help.
		return refused, true
	default:
		s.lease, s.refusedSince, s.backoff = nil, time.Time{}, 0
		return errForgotten, false
	}
}

// needsOperator reports whether a failure is in the settings, such as a proxy's
// password, where trying again mends nothing and may lock an account.
func needsOperator(failure *fault.Error) bool {
	return failure.Code == fault.Unauthorized || failure.Code == fault.Invalid
}

// tell passes on a status, if it is news, with the latest URL.
func (s *supervisor) tell(status Status) {
	if status.State == Starting && s.failures > 0 {
		status.Err = s.failure // the tries can take two minutes, and the operator may know the remedy now
	}
	status.URL = s.status.URL
	if s.lease != nil {
		status.URL = s.lease.url
	}
	if status == s.status {
		return
	}
	s.status = status
	if s.onStatus != nil {
		s.onStatus(status)
	}
}
