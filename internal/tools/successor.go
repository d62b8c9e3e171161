package tools

import "arenabridge/internal/access"

// Transfer gives a grant's tasks and undelivered messages to the grant that replaces it for the same clients.
func (g *Gate) Transfer(old, successor *access.Grant) error {
	g.outbox.mu.Lock()
	for _, m := range g.outbox.undelivered(old) {
		m.grant, m.GrantID = successor, successor.ID
	}
	g.outbox.mu.Unlock()
	return g.parts.Tasks.Transfer(old.ID, g.holder(successor))
}
