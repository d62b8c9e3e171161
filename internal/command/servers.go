package command

import (
	"context"

	"arenabridge/internal/access"
	"arenabridge/internal/command/shell/sandbox"
)

// network returns the localhost that a grant's sandboxed commands share. It ends with the grant. The caller holds q.mu.
func (q *Queue) network(grant *access.Grant) *sandbox.Network {
	if q.networks[grant.ID] == nil {
		network := new(sandbox.Network)
		q.networks[grant.ID] = network
		context.AfterFunc(grant.Context(), func() {
			q.mu.Lock()
			delete(q.networks, grant.ID)
			q.mu.Unlock()
			network.Close()
		})
	}
	return q.networks[grant.ID]
}

// Network returns the localhost of a grant's sandboxed commands. Nothing listens on that of a grant that has none.
func (q *Queue) Network(grantID string) *sandbox.Network {
	q.mu.Lock()
	defer q.mu.Unlock()
	if network := q.networks[grantID]; network != nil {
		return network
	}
	return new(sandbox.Network)
}
