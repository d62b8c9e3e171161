package operator

import (
	"cmp"

	"arenabridge/internal/access"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/ledger"
)

const maxPredecessors = 20

// An Absentee is an agent that was paired when this folder was last closed, and may be let back in.
type Absentee struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	access.Scope
	Since     string `json:"since"`
	Expires   string `json:"expires,omitempty"`
	Connector bool   `json:"connector"` // it signed in with OAuth, and so can't follow a change of address
	Moves     bool   `json:"moves"`     // the address will be a new one
}

// Absentees returns the agents that continuing would let back in, oldest first.
func (o *Operator) Absentees() ([]Absentee, error) {
	return list(o, func(b *bridge.Bridge) (absentees []Absentee, _ error) {
		route, err := o.routeBack(b, "", "")
		moves := route.Via == bridge.ViaQuick || route != b.LastAddress().Route()
		for _, a := range b.Registry.Absentees() {
			absentees = append(absentees, Absentee{
				ID: a.ID, Name: a.Name, Scope: a.Scope, Since: stamp(a.Since), Expires: stamp(a.Expires),
				Connector: a.SignIn != access.SignIn{}, Moves: moves,
			})
		}
		return absentees, err
	})
}

// routeBack fills in what a request to continue leaves out. That is the tunnel
// that the absentees last used, unless another has been chosen in Settings since.
func (o *Operator) routeBack(b *bridge.Bridge, via, publicURL string) (bridge.Route, error) {
	last := b.LastAddress()
	if last.Settings != o.host.Settings.Get().Tunnel {
		return o.route(via, publicURL)
	}
	route, err := o.route(cmp.Or(via, string(last.Via)), publicURL)
	if route.Via == last.Via && publicURL == "" {
		route = last.Route()
	}
	return route, err
}

// readmit connects, and lets the absentees back in with the tokens that they hold.
func (o *Operator) readmit(b *bridge.Bridge, request ConnectRequest) (invitation bridge.Invitation, err error) {
	var terms bridge.Terms
	if request.Tier != "" {
		if terms, err = o.terms(b, request.PairRequest); err != nil {
			return invitation, err
		}
	}
	route, err := o.routeBack(b, request.Via, request.PublicURL)
	if err != nil {
		return invitation, err
	}
	if !request.Confirm {
		return invitation, errUnconfirmed
	}
	continued, err := b.Continue(route, o.by)
	if err != nil {
		return invitation, err
	}
	if invitation = b.Connection().Invitation(); request.Tier != "" {
		invitation, err = o.invite(b, terms, request.Task)
	}
	invitation.Continued, invitation.Move = continued, b.MovePrompt(o.language(request.Language))
	invitation.Prompt = cmp.Or(invitation.Prompt, invitation.Move)
	return invitation, err
}

// MovePrompt returns the line that brings paired agents to the tunnel's new address, or "" if none needs it.
func (o *Operator) MovePrompt(language string) (string, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return "", err
	}
	return b.MovePrompt(o.language(language)), nil
}

// Predecessors returns the latest agents that were paired with this folder, live or gone, newest first.
func (o *Operator) Predecessors() ([]ledger.Run, error) {
	return list(o, func(b *bridge.Bridge) ([]ledger.Run, error) {
		return o.host.Ledger.AgentRuns(b.Info.ID, access.LocalName, maxPredecessors)
	})
}
