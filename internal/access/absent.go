package access

import (
	"cmp"
	"slices"
	"time"

	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

// AbsenceLimit is how long after its bridge closed an agent can be let back in.
const AbsenceLimit = 7 * 24 * time.Hour

// paused marks, in the ledger, the end of a grant that nobody meant to end.
const paused = "paused"

// An Absent is a paired agent whose grant stopped only because its folder was
// closed or its tunnel failed. Its token opens nothing until [Registry.Readmit].
type Absent struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Scope
	ServerPins []string  `json:"pins,omitempty"` // the scope's, which it leaves out of its JSON
	Created    time.Time `json:"created"`
	Expires    time.Time `json:"expires,omitzero"`
	Since      time.Time `json:"since"` // when its grant was last known to be live
	Token      digest    `json:"token_sha256"`
	SignIn     SignIn    `json:"sign_in,omitzero"`
}

// A SignIn is what it takes to recognise an OAuth client's refresh token. Each field is a hash.
type SignIn struct {
	Client  string `json:"client"`
	Family  string `json:"family"` // the part that all of a grant's refresh tokens share
	Refresh string `json:"refresh"`
}

// absent describes g as it would be if its bridge closed now. The caller holds the registry's lock.
func (g *Grant) absent() Absent {
	return Absent{
		ID: g.ID, Name: g.Name, Scope: g.Scope, ServerPins: g.Pins, Created: g.Created, Expires: g.Expires.Round(0),
		Since: cmp.Or(g.awaySince, time.Now().Round(0)), Token: g.token, SignIn: g.signIn,
	}
}

// couldReturn reports whether g has a token to come back with. The caller holds the registry's lock.
func (g *Grant) couldReturn() bool { return g.Origin == Paired && g.token != digest{} && g.Live() }

func (a Absent) lapsed() bool {
	// A clock that was set back gains no more time than one that ran on.
	return time.Since(a.Since).Abs() > AbsenceLimit || !a.Expires.IsZero() && time.Now().After(a.Expires)
}

func (a Absent) grant() *Grant {
	g := &Grant{ID: a.ID, Name: a.Name, Scope: a.Scope, Origin: Paired, Created: a.Created, Expires: a.Expires, Continued: true, token: a.Token, signIn: a.SignIn}
	g.Pins, g.awaySince = a.ServerPins, a.Since
	return g
}

// Absentees returns the agents that [Registry.Readmit] would let in, oldest first.
func (r *Registry) Absentees() []Absent {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.absent = slices.DeleteFunc(r.absent, Absent.lapsed)
	return slices.Clone(r.absent)
}

// Pause ends every code and paired grant as [Registry.RevokeAll] does, but
// keeps the agents as absent ones.
func (r *Registry) Pause(by ledger.By, reason string) {
	r.revokeCodes(by, func(*Code) bool { return true })
	var pausing []*Grant
	r.mu.Lock()
	r.grants = slices.DeleteFunc(r.grants, func(g *Grant) bool {
		if !g.couldReturn() {
			return false
		}
		r.absent, pausing = append(r.absent, g.absent()), append(pausing, g)
		g.cancel()
		return true
	})
	r.mu.Unlock()
	if len(pausing) > 0 {
		r.save()
	}
	for _, g := range pausing {
		event := r.grantEvent(g, ledger.GrantEnded, by, reason)
		event.Status = paused
		r.finish(g, event)
	}
	r.endAll(by, reason, Paired) // those that never got a token
}

// Readmit makes the absent agents' grants live again, with the ids, scopes,
// tokens and expiry that they had. Their time away runs on until [Registry.NoteOnline].
func (r *Registry) Readmit(by ledger.By) ([]*Grant, error) {
	defer r.config.Changes.Publish(notify.Grants)
	defer r.save()
	// The lock is held throughout, so that no revocation finds an agent in neither list.
	r.mu.Lock()
	defer r.mu.Unlock()
	r.absent = slices.DeleteFunc(r.absent, Absent.lapsed)
	var back []*Grant
	for len(r.absent) > 0 {
		g := r.absent[0].grant()
		if err := r.config.Ledger.ResumeRun(g.ID, r.grantEvent(g, ledger.GrantContinued, by, "")); err != nil {
			return nil, err
		}
		r.absent, back = r.absent[1:], append(back, g)
		r.start(g)
	}
	return back, nil
}

// NoteOnline ends the readmitted agents' time away, now that they can reach the bridge.
func (r *Registry) NoteOnline() {
	defer r.save()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, g := range r.grants {
		g.awaySince = time.Time{}
	}
}

// Dismiss makes final the end of every absent agent's grant.
func (r *Registry) Dismiss(by ledger.By, reason string) {
	r.dismiss(by, reason, func(Absent) bool { return true })
}

func (r *Registry) dismiss(by ledger.By, reason string, match func(Absent) bool) int {
	var dismissed []*Grant
	r.mu.Lock()
	r.absent = slices.DeleteFunc(r.absent, func(a Absent) bool {
		if match(a) {
			dismissed = append(dismissed, a.grant())
			r.ended.add(a.Token, reason)
		}
		return match(a)
	})
	r.mu.Unlock()
	if len(dismissed) > 0 {
		r.save()
	}
	for _, g := range dismissed {
		r.finish(g, r.grantEvent(g, ledger.GrantEnded, by, reason))
	}
	return len(dismissed)
}

// SignIns returns the live grants that an OAuth client holds.
func (r *Registry) SignIns() map[*Grant]SignIn {
	r.mu.Lock()
	defer r.mu.Unlock()
	held := map[*Grant]SignIn{}
	for _, g := range r.grants {
		if g.signIn != (SignIn{}) {
			held[g] = g.signIn
		}
	}
	return held
}
