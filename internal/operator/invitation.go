package operator

import (
	"slices"

	"arenabridge/internal/access"
	"arenabridge/internal/host/bridge"
)

// keep holds on to an invitation that this door has issued, in memory only, so that a page that is reloaded can show it again.
func (o *Operator) keep(invitation bridge.Invitation, err error) (bridge.Invitation, error) {
	if err == nil {
		o.invitation.Store(&invitation)
	}
	return invitation, err
}

// Invitation returns the latest that was issued through this door, or nil if its code can no longer be used.
func (o *Operator) Invitation() (*bridge.Invitation, error) {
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
	return latest, nil
}
