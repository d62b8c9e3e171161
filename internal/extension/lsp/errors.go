package lsp

import "arenabridge/internal/platform/fault"

var (
	errUnknown = fault.Define(fault.NotFound, "lsp.unknown",
		"There is no language server named {name}.", "Use one of: {choices}.")
	errMissing = fault.Define(fault.Unavailable, "lsp.missing",
		"The language server {name} is not installed: {program} was not found.",
		"The operator can get it ({install}), and then enable it for this folder.")
	errDisabled = fault.Define(fault.Unavailable, "lsp.disabled",
		"The language server {name} is not enabled for this folder.",
		"It can run the project's code, so only the operator can enable it: in Settings, or with `arenabridge lsp enable {name}`.")
	errUnattended = fault.Define(fault.Unavailable, "lsp.unattended",
		"{name} is off while unattended mode is on, because there is no sandbox here and it could run code that nobody has reviewed.",
		"It works again once the operator turns unattended mode off.")
	errCrashed = fault.Define(fault.Unavailable, "lsp.crashed",
		"The language server {name} failed: {cause}.",
		"It starts again on the next call. The operator can see its last output with `arenabridge lsp list`.")
	errCrashing = fault.Define(fault.Unavailable, "lsp.crashing",
		"The language server {name} keeps failing, and is left alone for a minute.",
		"The operator can see its last output with `arenabridge lsp list`, and may need to install it again ({install}).")
)

// Why we end a session that has done nothing wrong.
var (
	errStopped  = fault.Newf(fault.Unavailable, "The language server was stopped.").Hintf("Ask the operator.")
	errOutdated = fault.Newf(fault.Busy, "The language server must restart, because its settings or the project have changed.").Hintf("Call again.")
)
