package store

import "arenabridge/internal/platform/fault"

// Why something failed, in words that the window can translate.
var (
	errNotASum = fault.DefineReason("store.not_a_sum", "{text} is not a SHA-256")
	errNotKept = fault.DefineReason("store.not_kept", "no copy of {hash} is kept")
	errNewer   = fault.DefineReason("store.newer", "{path} has the format {format}, which needs a newer ArenaBridge")
	errDamaged = fault.DefineReason("store.damaged", "the copy of {hash} is damaged")
)
