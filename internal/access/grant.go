package access

import (
	"context"
	"sync/atomic"
	"time"

	"arenabridge/internal/action"
)

// A Grant is one agent's permission to call tools. Its life is a run in the
// ledger, under the same id. Its exported fields never change.
type Grant struct {
	ID   string
	Name string // the agent's own claim
	Scope
	Origin  Origin
	Created time.Time
	Expires time.Time // zero: until revoked or disconnected
	// Continued says that it was live before, until its folder was closed or its tunnel failed.
	Continued bool

	ctx     context.Context
	cancel  context.CancelFunc
	lastUse atomic.Pointer[time.Time]
	token   digest // guarded by the registry's lock
	signIn  SignIn // likewise
}

// An Origin is how a grant came to be.
type Origin string

// The origins.
const (
	Paired Origin = "paired" // through a pairing code, on the remote listener
	Local  Origin = "local"  // the standing grant behind the mcp token
	Driven Origin = "driven" // a task that the bridge drives itself
)

// Context returns a context that ends with the grant.
func (g *Grant) Context() context.Context { return g.ctx }

// Owner returns the grant as the owner of actions.
func (g *Grant) Owner() action.Owner {
	return action.Owner{ID: g.ID, Name: g.Name, Tier: string(g.Tier), RunID: g.ID, Context: g.ctx}
}

// Live reports whether the grant may still call.
func (g *Grant) Live() bool {
	// The expiry timer stands still while the machine sleeps; the wall clock does not.
	return g.ctx.Err() == nil && (g.Expires.IsZero() || time.Now().Before(g.Expires.Round(0)))
}

// LastUse returns when the grant last made a request, or the zero time.
func (g *Grant) LastUse() time.Time {
	if last := g.lastUse.Load(); last != nil {
		return *last
	}
	return time.Time{}
}

// Touch notes a request by the grant.
func (g *Grant) Touch() { g.lastUse.Store(new(time.Now())) }

type grantKey struct{}

// NewContext returns ctx carrying the grant that made a request.
func NewContext(ctx context.Context, g *Grant) context.Context {
	return context.WithValue(ctx, grantKey{}, g)
}

// FromContext returns the grant that made a request, or nil.
func FromContext(ctx context.Context) *Grant {
	g, _ := ctx.Value(grantKey{}).(*Grant)
	return g
}
