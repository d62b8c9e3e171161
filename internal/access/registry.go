package access

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

var errNoSuchGrant = fault.Define(fault.NotFound, "access.no_such_grant",
	"No live grant or open code has the id {id}.", "It may have ended already. `arenabridge grants` lists the live ones.")

// Config is what a [Registry] needs.
type Config struct {
	Ledger      *ledger.Ledger
	WorkspaceID string
	Changes     *notify.Hub
	// OnEnd is told of each grant or code that ends, before Revoke returns.
	OnEnd func(id string, by ledger.By)
}

// A Registry holds one workspace's codes and grants.
type Registry struct {
	config Config

	mu     sync.Mutex
	codes  []*Code
	grants []*Grant // oldest first
}

// NewRegistry returns an empty registry.
func NewRegistry(config Config) *Registry { return &Registry{config: config} }

// LocalName is the name of the local clients' grant, and of no other.
const LocalName = "Local clients"

// Terms describe a grant to be issued.
type Terms struct {
	Name   string
	Scope  Scope
	Origin Origin
	TTL    time.Duration // zero: no expiry
}

// Issue starts a grant. No token opens it until [Registry.SetToken].
func (r *Registry) Issue(terms Terms, by ledger.By) (*Grant, error) {
	g := &Grant{ID: ledger.NewID("grant"), Name: terms.Name, Scope: terms.Scope, Origin: terms.Origin, Created: time.Now()}
	if g.Name == LocalName && g.Origin != Local {
		g.Name += " (not on this computer)"
	}
	if terms.TTL > 0 {
		g.Expires = g.Created.Add(terms.TTL)
	}
	run := ledger.Run{ID: g.ID, WorkspaceID: r.config.WorkspaceID, Owner: ledger.OwnerRemote, Name: g.Name, Tier: string(g.Tier)}
	if g.Origin == Driven {
		run.Owner = ledger.OwnerBridge
	}
	if err := r.config.Ledger.StartRun(run, r.grantEvent(g, ledger.GrantIssued, by, "")); err != nil {
		return nil, err
	}
	g.ctx, g.cancel = context.WithCancel(context.Background())
	r.mu.Lock()
	r.grants = append(r.grants, g)
	r.mu.Unlock()
	if terms.TTL > 0 {
		expiry := time.AfterFunc(terms.TTL, func() { r.End(g, ledger.ByBridge, "expired") })
		context.AfterFunc(g.ctx, func() { expiry.Stop() })
	}
	r.config.Changes.Publish(notify.Grants)
	return g, nil
}

func (r *Registry) grantEvent(g *Grant, what ledger.Type, by ledger.By, reason string) ledger.Event {
	details := ledger.Details{Name: g.Name, Tier: string(g.Tier), Commands: string(g.Commands), Reason: reason}
	if !g.Expires.IsZero() {
		details.Until = ledger.Timestamp(g.Expires)
	}
	return ledger.Event{Type: what, By: by, WorkspaceID: r.config.WorkspaceID, RunID: g.ID, Details: details}
}

// SetToken makes token the only one that opens g on the remote listener.
func (r *Registry) SetToken(g *Grant, token string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	g.token = digestOf(token)
}

// Authenticate returns the live grant that token opens.
func (r *Registry) Authenticate(token string) (*Grant, error) {
	given := digestOf(token)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, g := range r.grants {
		if g.token == given && g.Live() {
			g.Touch()
			return g, nil
		}
	}
	return nil, TokenGrant.Refuse(token)
}

// Grants returns the live grants, oldest first.
func (r *Registry) Grants() []*Grant {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.grants)
}

// Grant returns the live grant with the given id.
func (r *Registry) Grant(id string) (*Grant, error) {
	for _, g := range r.Grants() {
		if g.ID == id {
			return g, nil
		}
	}
	return nil, errNoSuchGrant.With("id", id)
}

// Revoke ends the grant or the code with the given id.
func (r *Registry) Revoke(id string, by ledger.By) error {
	if r.revokeCodes(by, func(c *Code) bool { return c.ID == id }) > 0 {
		return nil
	}
	g, err := r.Grant(id)
	if err == nil {
		r.End(g, by, "revoked")
	}
	return err
}

// RevokeAll ends every code, and every grant of the given origins.
func (r *Registry) RevokeAll(by ledger.By, reason string, origins ...Origin) {
	// Codes go first, so that no pairing under way can add a grant behind us.
	r.revokeCodes(by, func(*Code) bool { return true })
	ending := slices.DeleteFunc(r.Grants(), func(g *Grant) bool { return !slices.Contains(origins, g.Origin) })
	// All lose their reach before the first is written down.
	for _, g := range ending {
		g.cancel()
	}
	for _, g := range ending {
		r.End(g, by, reason)
	}
}

// End ends a grant, if it is still live. Taking reach away never fails: it
// happens even when the ledger can't record it.
func (r *Registry) End(g *Grant, by ledger.By, reason string) {
	r.mu.Lock()
	live := slices.Contains(r.grants, g)
	r.grants = slices.DeleteFunc(r.grants, func(other *Grant) bool { return other == g })
	g.cancel()
	r.mu.Unlock()
	if !live {
		return
	}
	r.config.OnEnd(g.ID, by)
	if err := r.config.Ledger.EndRun(g.ID, r.grantEvent(g, ledger.GrantEnded, by, reason)); err != nil {
		slog.Error("recording the end of a grant", "grant", g.ID, "error", err)
	}
	r.config.Changes.Publish(notify.Grants)
}
