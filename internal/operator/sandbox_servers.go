package operator

import (
	"strconv"

	"arenabridge/internal/platform/ledger"
)

// SandboxServers returns the ports on which a grant's sandboxed commands listen.
func (o *Operator) SandboxServers(grantID string) ([]int, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return nil, err
	}
	return b.Commands.Network(grantID).Ports(), nil
}

// A BrowseRequest names a server in a grant's sandbox.
type BrowseRequest struct {
	Grant string `json:"grant"`
	Port  int    `json:"port"`
}

// A SandboxPage is where a browser on this computer reaches a sandboxed server, until its grant ends.
type SandboxPage struct {
	URL string `json:"url"`
}

// BrowseSandbox lets this computer's browser reach a server in the sandbox. The
// page's scripts then run outside it, with the network, so this widens reach.
func (o *Operator) BrowseSandbox(request BrowseRequest) (SandboxPage, error) {
	if err := o.mayWiden(); err != nil {
		return SandboxPage{}, err
	}
	b, err := o.host.Bridge()
	if err != nil {
		return SandboxPage{}, err
	}
	url, err := b.Commands.Network(request.Grant).Expose(request.Port)
	if err != nil {
		return SandboxPage{}, err
	}
	return SandboxPage{url}, o.host.Ledger.Record(ledger.Event{
		Type: ledger.SandboxBrowsed, By: o.by, WorkspaceID: b.Info.ID, RunID: request.Grant, Target: strconv.Itoa(request.Port),
	})
}
