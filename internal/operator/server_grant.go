package operator

import (
	"slices"

	"arenabridge/internal/access"
	"arenabridge/internal/extension/federation"
	"arenabridge/internal/platform/fault"
)

var (
	errLocalReplaced = fault.Define(fault.Conflict, "servers.local_replaced",
		"Local clients get the new tools too. Their work goes on, but they leave unattended mode if they were in it.",
		"In each editor, reload its MCP servers.")
	errLocalToBeReplaced = fault.Define(fault.Conflict, "servers.local_to_be_replaced",
		"The server is still starting. Once it lists its tools, local clients get them too, and leave unattended mode if they were in it.",
		"Then, in each editor, reload its MCP servers.")
)

// localGrant returns the local clients' grant, if they have one.
func (o *Operator) localGrant() *access.Grant {
	b, err := o.host.Bridge()
	if err != nil {
		return nil
	}
	return b.LiveLocalGrant()
}

// statusAfter describes a server after a change to it, and says what that does to the local grant from before.
func (o *Operator) statusAfter(name string, before *access.Grant) (federation.Status, error) {
	status, err := o.host.Servers.Status(name)
	if notice := o.settleLocalGrant(status, before); err == nil && notice != nil {
		status.Warnings = append(status.Warnings, notice)
	}
	return status, err
}

// settleLocalGrant replaces the local grant now if it must be, and not at a client's next request, so that it can be said.
func (o *Operator) settleLocalGrant(server federation.Status, before *access.Grant) *fault.Error {
	b, errBridge := o.host.Bridge()
	scope, errScope := o.host.LocalScope()
	if before == nil || errBridge != nil || errScope != nil || o.host.Stopped() {
		return nil
	}
	b.RetireLocalGrant(scope, o.by)
	reached := func(tier string) bool { return scope.Tier.Includes(access.Tier(tier)) }
	replaced := b.LiveLocalGrant() != before
	switch {
	case replaced && slices.ContainsFunc(server.Tools, func(t federation.Tool) bool { return reached(t.Tier) }):
		return errLocalReplaced
	case !replaced && server.State == federation.Starting && reached(server.Tier) && !slices.Contains(before.Servers, server.Name):
		return errLocalToBeReplaced
	}
	return nil
}
