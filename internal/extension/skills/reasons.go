package skills

import "arenabridge/internal/platform/fault"

// Why something failed, in words that the window can translate.
var (
	errNoFields = fault.DefineReason("skills.no_fields", "it has no fields")
)
