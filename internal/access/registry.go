package access

import (
	"cmp"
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
	// File is where paired agents are kept for the next registry, or "" for nowhere.
	File string
	// OnStart, if set, is told of each grant that becomes live. It must not block.
	OnStart func(*Grant)
	// OnEnd is told of each grant or code that ends, before Revoke returns.
	OnEnd func(id string, by ledger.By)
}

// A Registry holds one workspace's codes and grants.
type Registry struct {
	config Config

	mu     sync.Mutex
	codes  []*Code
	grants []*Grant // oldest first
	absent []Absent
	ended  endedGrants

	saving   sync.Mutex // taken before mu
	nextSave *time.Timer
}

// NewRegistry returns a registry with no code or live grant.
func NewRegistry(config Config) *Registry {
	r := &Registry{config: config}
	r.absent = r.load()
	return r
}

// LocalName is the name of the local clients' grant, and of no other.
const LocalName = "Local clients"

// Terms describe a grant to be issued.
type Terms struct {
	Name   string
	Scope  Scope
	Origin Origin
	TTL    time.Duration // zero: no expiry
	// Predecessor, if set, is the grant whose notes this one takes over.
	Predecessor string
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
	issued := r.grantEvent(g, ledger.GrantIssued, by, "")
	issued.Target = terms.Predecessor
	if err := r.config.Ledger.StartRun(run, issued); err != nil {
		return nil, err
	}
	r.mu.Lock()
	r.start(g)
	r.mu.Unlock()
	r.config.Changes.Publish(notify.Grants)
	return g, nil
}

// start makes a grant live. The caller holds the lock.
func (r *Registry) start(g *Grant) {
	g.changes = r.config.Changes
	g.ctx, g.cancel = context.WithCancel(context.Background())
	r.grants = append(r.grants, g)
	if r.config.OnStart != nil {
		r.config.OnStart(g)
	}
	if !g.Expires.IsZero() {
		expiry := time.AfterFunc(time.Until(g.Expires), func() { r.End(g, ledger.ByBridge, "expired") })
		context.AfterFunc(g.ctx, func() { expiry.Stop() })
	}
}

func (r *Registry) grantEvent(g *Grant, what ledger.Type, by ledger.By, reason string) ledger.Event {
	details := ledger.Details{Name: g.Name, Tier: string(g.Tier), Commands: string(g.Commands), Reason: reason}
	if !g.Expires.IsZero() {
		details.Until = ledger.Timestamp(g.Expires)
	}
	return ledger.Event{Type: what, By: by, WorkspaceID: r.config.WorkspaceID, RunID: g.ID, Details: details}
}

// SetToken makes token the only one that opens g on the remote listener.
func (r *Registry) SetToken(g *Grant, token string) { r.SetSignIn(g, token, SignIn{}) }

// SetSignIn is SetToken for an OAuth client, which has a refresh token too.
func (r *Registry) SetSignIn(g *Grant, token string, signIn SignIn) {
	r.mu.Lock()
	g.token, g.signIn = digestOf(token), signIn
	r.mu.Unlock()
	r.save()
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
	if slices.ContainsFunc(r.absent, func(a Absent) bool { return a.Token == given && !a.lapsed() }) {
		return nil, errPaused
	}
	return nil, cmp.Or(r.ended.refusal(given), TokenGrant.Refuse(token))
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

// Revoke ends the grant, live or absent, or the code with the given id.
func (r *Registry) Revoke(id string, by ledger.By) error {
	if r.revokeCodes(by, func(c *Code) bool { return c.ID == id }) > 0 {
		return nil
	}
	g, err := r.Grant(id)
	if err == nil {
		r.End(g, by, "revoked")
	}
	if r.dismiss(by, "revoked", func(a Absent) bool { return a.ID == id }) > 0 {
		return nil
	}
	return err
}

// RevokeAll ends every code, every absent agent's grant, and every live one of the given origins.
func (r *Registry) RevokeAll(by ledger.By, reason string, origins ...Origin) {
	// The live go first: all else waits for the ledger, which agents at work keep busy.
	ending := r.withdraw(r.grantsOf(origins), reason)
	r.revokeCodes(by, func(*Code) bool { return true })
	r.Dismiss(by, reason)
	// A pairing may have added a grant before its code ended.
	r.finishAll(append(ending, r.withdraw(r.grantsOf(origins), reason)...), by, reason)
}

// EndUnpaired ends the grants of local clients and of tasks, and leaves paired and absent agents alone.
func (r *Registry) EndUnpaired(by ledger.By, reason string) { r.endAll(by, reason, Local, Driven) }

func (r *Registry) grantsOf(origins []Origin) []*Grant {
	return slices.DeleteFunc(r.Grants(), func(g *Grant) bool { return !slices.Contains(origins, g.Origin) })
}

func (r *Registry) endAll(by ledger.By, reason string, origins ...Origin) {
	r.finishAll(r.withdraw(r.grantsOf(origins), reason), by, reason)
}

// End ends a grant, if it is still live. Taking reach away never fails: it
// happens even when the ledger can't record it.
func (r *Registry) End(g *Grant, by ledger.By, reason string) {
	r.finishAll(r.withdraw([]*Grant{g}, reason), by, reason)
}

// withdraw takes their reach from some grants, and returns those that were live.
func (r *Registry) withdraw(grants []*Grant, reason string) (ending []*Grant) {
	var unsaved bool
	r.mu.Lock()
	for _, g := range grants {
		g.cancel()
		if i := slices.Index(r.grants, g); i >= 0 {
			r.grants, ending = slices.Delete(r.grants, i, i+1), append(ending, g)
			r.ended.add(g.token, reason)
			if g.Origin == Paired {
				unsaved = true
			}
		}
	}
	r.mu.Unlock()
	if unsaved {
		r.save()
	}
	return ending
}

func (r *Registry) finishAll(ending []*Grant, by ledger.By, reason string) {
	for _, g := range ending {
		r.finish(g, r.grantEvent(g, ledger.GrantEnded, by, reason))
	}
}

// finish cancels what a grant that has lost its reach had under way, and records its end.
func (r *Registry) finish(g *Grant, ended ledger.Event) {
	r.config.OnEnd(g.ID, ended.By)
	if err := r.config.Ledger.EndRun(g.ID, ended); err != nil {
		slog.Error("recording the end of a grant", "grant", g.ID, "error", err)
	}
	r.config.Changes.Publish(notify.Grants)
}
