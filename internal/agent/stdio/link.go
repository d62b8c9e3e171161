package stdio

import (
	"context"
	"encoding/json/v2"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"arenabridge/internal/platform/jsonform"
)

// A link keeps the way to the bridge, and finds it again after a restart.
type link struct {
	locate func(context.Context) (Target, error)
	client *http.Client

	mu        sync.Mutex
	current   route
	hello     *message // the client's initialize, which opens each new session
	everFound bool
}

// A route is where a message goes. The zero value leads nowhere yet.
type route struct {
	Target

	session, version string // of the legacy era
}

func newLink(locate func(context.Context) (Target, error)) *link {
	// Each request dials afresh and through no proxy, so a bridge that has gone
	// shows as a failed dial: proof that the request was not delivered.
	return &link{locate: locate, client: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
}

// send delivers msg and returns its answer as one line, or nil if it has none.
func (l *link) send(ctx context.Context, msg *message) ([]byte, error) {
	answer, err := l.try(ctx, msg)
	if _, undelivered := errors.AsType[staleError](err); undelivered {
		return l.try(ctx, msg)
	}
	return answer, err
}

func (l *link) try(ctx context.Context, msg *message) ([]byte, error) {
	if msg.opensSession() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.hello = msg
		if err := l.find(ctx); err != nil {
			return nil, err
		}
		return l.greet(ctx)
	}
	to, err := l.connect(ctx, !msg.isModern())
	if err != nil {
		return nil, err
	}
	answer, _, err := l.post(ctx, to, msg)
	if _, stale := errors.AsType[staleError](err); stale {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.current == to {
			l.current = route{}
		}
	}
	return answer, err
}

// connect returns the route, with the client's session reopened if it is wanted.
func (l *link) connect(ctx context.Context, wantSession bool) (route, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, orderlyTimeout)
	defer cancel()
	if err := l.find(ctx); err != nil || !wantSession || l.hello == nil || l.current.session != "" {
		return l.current, err
	}
	if _, err := l.greet(ctx); err != nil {
		return route{}, err
	}
	ready := &message{Method: mcp.MethodNotificationInitialized, raw: []byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)}
	_, _, err := l.post(ctx, l.current, ready)
	if err != nil {
		l.current = route{}
	}
	return l.current, err
}

// find locates the bridge unless it is known. The caller holds l.mu.
func (l *link) find(ctx context.Context) error {
	if l.current.URL != "" {
		return nil
	}
	target, err := l.locate(ctx)
	if err == nil {
		l.current, l.everFound = route{Target: target}, true
	}
	return err
}

// greet opens a legacy session. The caller holds l.mu.
func (l *link) greet(ctx context.Context) ([]byte, error) {
	answer, header, err := l.post(ctx, route{Target: l.current.Target}, l.hello)
	if err != nil {
		l.current = route{}
		return nil, err
	}
	var opened struct {
		Result struct {
			ProtocolVersion string `json:"protocolVersion"`
		} `json:"result"`
	}
	if json.Unmarshal(answer, &opened, jsonform.Tolerant) == nil {
		l.current.session, l.current.version = header.Get(mcp.HeaderSessionID), opened.Result.ProtocolVersion
	}
	return answer, nil
}

// close ends the legacy session, which cancels what it still has in flight.
func (l *link) close(ctx context.Context) {
	if l.current.session == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	// If this fails, the bridge has gone, and the session with it.
	_, _ = l.exchange(ctx, http.MethodDelete, l.current, &message{})
}
