package access

import "arenabridge/internal/platform/fault"

// Why something failed, in words that the window can translate.
var (
	errHoldsNoToken = fault.DefineReason("access.file_holds_no_token", "it holds no {token} token")
)
