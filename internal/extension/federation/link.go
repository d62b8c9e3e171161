package federation

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc"
	"arenabridge/internal/platform/proxy"
	"arenabridge/internal/platform/settings"
)

const (
	startTimeout = 2 * time.Minute // npx may have to download the server first
	relistPause  = time.Second     // between two listings that a server asks for
)

// A link is one connection to a server, and for a child, one life of it.
type link struct {
	name  string
	proxy proxy.Finder
	ctx   context.Context
	end   context.CancelCauseFunc
	ready chan struct{} // closed once it has been asked for its tools
	stale chan struct{} // holds a wish to list them again
	gone  chan struct{} // closed once nothing of it is left
	log   tail

	client *client.Client // set before ready
	listed bool           // set before ready: it gave its tools
	child  bool
	tree   *proc.Tree // of a child

	disowned atomic.Bool // an HTTP server no longer knows our session
}

// connect returns a server's live link, starting one if there is none. The caller holds the lock.
func (p *Pool) connect(s *server) *link {
	previous := s.link
	if previous != nil && previous.ctx.Err() == nil {
		return previous
	}
	l := &link{name: s.name, proxy: p.config.Proxy, ready: make(chan struct{}), stale: make(chan struct{}, 1), gone: make(chan struct{}), child: s.URL == ""}
	l.ctx, l.end = context.WithCancelCause(context.Background())
	s.link = l
	p.links.Store(l, nil)
	p.config.Changes.Publish(Topic)
	config := s.Server
	go func() {
		if previous != nil {
			<-previous.gone // it may hold a port or a file that the next needs
		}
		p.serve(s, l, config)
		if state, _ := l.state(); state == Failed {
			p.mu.Lock()
			s.failed = time.Now()
			p.mu.Unlock()
		}
		p.links.Delete(l)
		close(l.gone)
		p.config.Changes.Publish(Topic)
	}()
	return l
}

// serve runs a link until it ends.
func (p *Pool) serve(s *server, l *link, config settings.Server) {
	slow := time.AfterFunc(startTimeout, func() { l.fail(errSlowStart) })
	defer slow.Stop()
	hangUp, err := p.open(l, config, s.legacy.Load())
	if l.tree != nil && err != nil && l.ctx.Err() == nil && !s.legacy.Load() && !errors.Is(err, errSelf) {
		// Servers on some SDKs exit at server/discover, the probe for the modern era. They get a second life with no probe.
		l.tree.Kill()
		hangUp()
		l.log.reset()
		hangUp, err = p.open(l, config, true)
		s.legacy.Store(err == nil)
	}
	defer hangUp()
	l.watchChild()
	if err == nil {
		err = p.list(l.ctx, s, l)
	}
	if l.listed = err == nil; err != nil && !errors.Is(err, errList) {
		l.fail(l.explain(err))
		return
	}
	slow.Stop()
	close(l.ready)
	p.config.Changes.Publish(Topic)
	for received(l.ctx, l.stale) && received(l.ctx, time.After(relistPause)) {
		_ = p.list(l.ctx, s, l) // each call lists again, and reports what goes wrong
	}
}

// open dials a server and greets it. hangUp is never nil, and returns when all is closed.
func (p *Pool) open(l *link, config settings.Server, legacy bool) (hangUp func(), err error) {
	l.tree = nil
	carrier, hangUp, err := l.dial(p.config.Secrets, p.config.Mask, config)
	if err != nil {
		l.fail(err)
		return func() {}, err
	}
	l.client = client.NewClient(carrier, client.WithInvalidToolHandler(noteMalformed))
	l.client.OnConnectionLost(l.fail)
	l.client.OnNotification(func(notice mcp.JSONRPCNotification) {
		if notice.Method == mcp.MethodNotificationToolsListChanged {
			l.relist()
		}
	})
	return hangUp, l.greet(p.config.Version, legacy)
}

// relist has the tools listed again soon.
func (l *link) relist() {
	select {
	case l.stale <- struct{}{}:
	default:
	}
}

// received waits for a value, and reports false if ctx ends first.
func received[T any](ctx context.Context, values <-chan T) bool {
	select {
	case <-values:
		return true
	case <-ctx.Done():
		return false
	}
}

// greet settles on the newest era that the server speaks. We declare no
// capability, so it can't ask for our files, a model or the operator's input.
func (l *link) greet(version string, legacy bool) error {
	if err := l.client.Start(l.ctx); err != nil {
		return err
	}
	var request mcp.InitializeRequest
	request.Params.ClientInfo = mcp.Implementation{Name: "arenabridge", Version: version}
	if legacy {
		request.Params.ProtocolVersion = mcp.LATEST_LEGACY_PROTOCOL_VERSION
	}
	result, err := l.client.Initialize(l.ctx, request)
	// mcp-go gives up on a server that understands the modern probe, but offers only older versions.
	if _, older := errors.AsType[mcp.UnsupportedProtocolVersionError](err); older {
		request.Params.ProtocolVersion = mcp.LATEST_LEGACY_PROTOCOL_VERSION
		result, err = l.client.Initialize(l.ctx, request)
	}
	if err == nil && strings.EqualFold(result.ServerInfo.Name, "arenabridge") {
		return errSelf.With("name", l.name)
	}
	return err
}

// fail ends the link. The first cause is the one that is kept.
func (l *link) fail(cause error) {
	if _, worded := errors.AsType[*fault.Error](cause); !worded || l.log.masking().hide(cause.Error()) != cause.Error() {
		cause = errConnect.With("name", l.name).Because(fault.Retold(cmp.Or[error](cause, errHungUp), l.safe(cause)))
	}
	l.end(cause)
}

// safe returns the text of an error that the server had a hand in: short, with no secret or address, and no full stop.
func (l *link) safe(err error) string {
	if err == nil {
		return errHungUp.Error()
	}
	return strings.TrimSuffix(charset.Clip(strings.ToValidUTF8(l.log.masking().hideError(err), "\uFFFD"), 1<<10, "…"), ".")
}

// await waits until the link is ready, and otherwise says why not.
func (l *link) await(ctx context.Context) error {
	select {
	case <-l.ready:
	case <-l.gone:
	case <-ctx.Done():
		return ctx.Err()
	}
	return context.Cause(l.ctx)
}

func (l *link) state() (State, *fault.Error) {
	if cause := context.Cause(l.ctx); errors.Is(cause, errStopped) {
		return Idle, nil
	} else if cause != nil {
		return Failed, fault.From(cause)
	}
	select {
	case <-l.ready:
		return Ready, nil
	default:
		return Starting, nil
	}
}
