package operator

import (
	"slices"

	"arenabridge/internal/access"
	"arenabridge/internal/host/bridge"
)

// An Invitation is what the operator hands to an agent so that it can pair.
type Invitation struct {
	PublicURL    string             `json:"public_url"`
	ListenURL    string             `json:"listen_url"`
	ConnectorURL string             `json:"connector_url"` // for clients that pair by OAuth
	Code         string             `json:"code"`
	CodeID       string             `json:"code_id"`
	Prompt       string             `json:"prompt"`
	Tier         access.Tier        `json:"tier"`
	Commands     access.CommandMode `json:"commands,omitempty"`
	Expires      string             `json:"expires"`
	// Continued are the agents that Continue let back in.
	Continued []Continued `json:"continued,omitempty"`
	// Move is the line that brings them to a new address. With no code, it is the prompt too.
	Move string `json:"move,omitempty"`
}

// A Continued is an agent that was let back in with the token that it holds.
type Continued struct {
	ID   string      `json:"id"`
	Name string      `json:"name"`
	Tier access.Tier `json:"tier"`
}

func invitationOf(i bridge.Invitation) Invitation {
	return Invitation{
		PublicURL: i.PublicURL, ListenURL: i.ListenURL, ConnectorURL: i.ConnectorURL, Code: i.Code, CodeID: i.CodeID,
		Prompt: i.Prompt, Tier: i.Tier, Commands: i.Commands, Expires: i.Expires,
		Continued: each(i.Continued, func(c bridge.Continued) Continued { return Continued(c) }), Move: i.Move,
	}
}

// keep holds on to an invitation that this door has issued, in memory only, so that a page that is reloaded can show it again.
func (o *Operator) keep(invitation bridge.Invitation, err error) (Invitation, error) {
	if err == nil {
		o.invitation.Store(&invitation)
	}
	return invitationOf(invitation), err
}

// Invitation returns the latest that was issued through this door, or nil if its code can no longer be used.
func (o *Operator) Invitation() (*Invitation, error) {
	if err := o.mayWiden(); err != nil {
		return nil, err
	}
	latest := o.invitation.Load()
	b, none := o.host.Bridge()
	usable := latest != nil && none == nil && b.Connection().PublicURL == latest.PublicURL &&
		slices.ContainsFunc(b.Registry.OpenCodes(), func(code *access.Code) bool { return code.ID == latest.CodeID })
	if !usable {
		return nil, nil
	}
	return new(invitationOf(*latest)), nil
}
