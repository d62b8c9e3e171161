package access

import (
	"context"
	"sync/atomic"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/platform/notify"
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
	changes *notify.Hub
	lastUse atomic.Pointer[time.Time]
	token   digest // guarded by the registry's lock
	signIn  SignIn // likewise
	// awaySince is when a readmitted agent could last reach the bridge, until it can again. The lock guards it too.
	awaySince time.Time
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

// Succeeds reports whether an action belongs to the same clients, under an earlier grant. The local
// clients' grant is replaced whenever their reach changes, and they must still learn how their work ended.
func (g *Grant) Succeeds(view action.View) bool {
	return g.Origin == Local && view.Agent == LocalName && view.RunID != "" && g.Tier.Includes(Tier(view.Tier))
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

// Touch notes a request by the grant. The operator is shown the minute of the last, so each new minute is announced.
func (g *Grant) Touch() {
	now := time.Now()
	if last := g.lastUse.Swap(&now); g.changes != nil && (last == nil || last.Unix()/60 != now.Unix()/60) {
		g.changes.Publish(notify.Grants)
	}
}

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
