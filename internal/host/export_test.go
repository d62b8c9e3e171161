package host

import "arenabridge/internal/platform/memory"

// Memory returns the budget that all agents' work shares.
func (h *Host) Memory() *memory.Budget { return h.memory }
