package federation

import "arenabridge/internal/platform/fault"

// Why something failed, in words that the window can translate.
var (
	errSlowStart    = fault.DefineReason("federation.slow_start", "it was not ready within two minutes")
	errNoList       = fault.DefineReason("federation.holds_no_list", "its answer holds no list")
	errHugeMessage  = fault.DefineReason("federation.huge_message", "it sent a message over the limit of 8 MiB")
	errNotReading   = fault.DefineReason("federation.not_reading", "it has stopped reading its input")
	errRedirects    = fault.DefineReason("federation.redirects", "it redirects elsewhere")
	errNotText      = fault.DefineReason("federation.not_text", "not text")
	errFileTooLarge = fault.DefineReason("federation.file_too_large", "the file is too large")
	errNoServers    = fault.DefineReason("federation.lists_no_server", "it lists no server")
	errCallTimeout  = fault.DefineReason("federation.call_timeout", "five minutes have passed.")
	errHungUp       = fault.DefineReason("federation.hung_up", "it closed the connection")
)
