package tunnel

import "arenabridge/internal/platform/fault"

// Why something failed, in words that the window can translate.
var (
	errNoAnswer      = fault.DefineReason("tunnel.no_answer_in", "no answer in {time}")
	errNoEdgeAddress = fault.DefineReason("tunnel.no_edge_address", "the edge has no address")
)
