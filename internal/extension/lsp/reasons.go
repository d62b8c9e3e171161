package lsp

import "arenabridge/internal/platform/fault"

// Why something failed, in words that the window can translate.
var (
	errNoStart     = fault.DefineReason("lsp.no_start", "it did not start: {cause}")
	errExited      = fault.DefineReason("lsp.exited_with", "it exited with code {code}")
	errOffProtocol = fault.DefineReason("lsp.off_protocol", "it stopped following the protocol")
	errSilent      = fault.DefineReason("lsp.silent", "it stopped answering")
)
