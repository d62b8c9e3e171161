package operator

import (
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/tools"
)

var errUnattendedUnconfirmed = fault.Define(fault.Invalid, "operator.unattended_unconfirmed",
	"In unattended mode, patches are written without anyone seeing them first, those that wait now included. Sensitive files and commands still wait.",
	"If that is what you want, add --confirm.")

// A Grant is a live grant. Its id is also its run's.
type Grant struct {
	ID       string             `json:"id"`
	Name     string             `json:"name"`
	Tier     access.Tier        `json:"tier"`
	Commands access.CommandMode `json:"commands,omitempty"` // set at the exec tier only
	Servers  []string           `json:"servers,omitempty"`  // the federated servers that existed when it was issued
	Origin   access.Origin      `json:"origin"`
	Created  string             `json:"created"`
	LastUse  string             `json:"last_use,omitempty"`
	Expires  string             `json:"expires,omitempty"`
	Progress tools.Progress     `json:"progress"` // the agent's claim
}

// A Code is a pairing code that can still be used. Its text is not kept.
type Code struct {
	ID string `json:"id"`
	access.Scope
	GrantTTL string `json:"grant_ttl,omitempty"`
	Expires  string `json:"expires"`
}

// Grants returns the live grants, oldest first.
func (o *Operator) Grants() ([]Grant, error) {
	return list(o, func(b *bridge.Bridge) (grants []Grant, _ error) {
		for _, g := range b.Registry.Grants() {
			lastUse := stamp(g.LastUse())
			if lastUse == "" && g.Continued {
				lastUse = o.lastCall(g.ID)
			}
			grants = append(grants, Grant{
				ID: g.ID, Name: g.Name, Tier: g.Tier, Commands: g.Commands, Servers: g.Servers, Origin: g.Origin, Progress: b.Gate.Progress(g),
				Created: stamp(g.Created), LastUse: lastUse, Expires: stamp(g.Expires),
			})
		}
		return grants, nil
	})
}

// lastCall returns when the ledger last had a call from a grant, or "".
func (o *Operator) lastCall(grantID string) (at string) {
	for _, call := range []ledger.Type{ledger.ToolCalled, ledger.ActionProposed} {
		events, _ := o.host.Ledger.Events(ledger.Query{RunID: grantID, Type: string(call), Latest: true, Limit: 1}) // grants can be listed without it
		for _, event := range events {
			at = max(at, event.Time)
		}
	}
	return at
}

// Codes returns the open pairing codes, oldest first.
func (o *Operator) Codes() ([]Code, error) {
	return list(o, func(b *bridge.Bridge) (codes []Code, _ error) {
		for _, c := range b.Registry.OpenCodes() {
			code := Code{ID: c.ID, Scope: c.Scope, Expires: stamp(c.Expires)}
			if c.GrantTTL > 0 {
				code.GrantTTL = c.GrantTTL.String()
			}
			codes = append(codes, code)
		}
		return codes, nil
	})
}

func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return ledger.Timestamp(t)
}

// Revoke ends one grant or code, and cancels its actions. Local clients get a
// new grant at their next call: to shut them out, rotate their token.
func (o *Operator) Revoke(id string) error {
	b, err := o.host.Bridge()
	if err != nil {
		return err
	}
	return b.Registry.Revoke(id, o.by)
}

// RevokeAll ends every grant and code. The connection stays open.
func (o *Operator) RevokeAll() error {
	if b, err := o.host.Bridge(); err == nil {
		b.Registry.RevokeAll(o.by, "revoked", access.Paired, access.Local, access.Driven)
	}
	return nil
}

// An UnattendedRequest turns unattended mode on.
type UnattendedRequest struct {
	Confirm bool   `json:"confirm"`
	Grant   string `json:"grant,omitempty"` // "" is every grant alive now, the local one included
	For     string `json:"for,omitempty"`   // such as "1h"; "" is until it is turned off
}

// UnattendedOn lets the patches of the grants alive now be written without approval, sensitive files aside.
func (o *Operator) UnattendedOn(request UnattendedRequest) (action.Unattended, error) {
	b, err := o.bridgeToWiden()
	if err != nil {
		return action.Unattended{}, err
	}
	duration, err := parseDuration(request.For)
	if err != nil {
		return action.Unattended{}, err
	}
	if !request.Confirm {
		return action.Unattended{}, errUnattendedUnconfirmed
	}
	if request.Grant != "" {
		_, err = b.Registry.Grant(request.Grant)
	} else {
		_, err = o.host.LocalGrant(b) // it starts at its first use, which may be yet to come
	}
	if err != nil {
		return action.Unattended{}, err
	}
	var covered []string
	for _, g := range b.Registry.Grants() {
		if request.Grant == "" || request.Grant == g.ID {
			covered = append(covered, g.ID)
		}
	}
	return b.Actions.StartUnattended(covered, duration, o.by)
}

// UnattendedOff turns unattended mode off.
func (o *Operator) UnattendedOff() error {
	if b, err := o.host.Bridge(); err == nil {
		b.Actions.StopUnattended(o.by)
	}
	return nil
}
