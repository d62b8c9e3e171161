package tunnel

import "arenabridge/internal/platform/fault"

var (
	errBadToken = fault.Define(fault.Invalid, "tunnel.bad_token",
		"That is not a complete Cloudflare tunnel token.",
		"Open the tunnel in Cloudflare's dashboard and copy its install command, or just the long text that starts with eyJ.")
	errBadURL = fault.Define(fault.Invalid, "tunnel.bad_url",
		"A named tunnel needs its public address, and \"{url}\" is not one.",
		"Give the host name that Cloudflare routes to the tunnel, with no path, such as https://bridge.example.com.")

	errAPIUnreachable = fault.Define(fault.Unavailable, "tunnel.api_unreachable",
		"Cloudflare's quick tunnel service at {host} could not be reached: {cause}.",
		"Check your network and HTTPS_PROXY, then connect again. If this network blocks that host, use a named or an external tunnel.")
	errRateLimited = fault.Define(fault.Busy, "tunnel.rate_limited",
		"Cloudflare refused a new quick tunnel because this network has asked for too many (HTTP 429).",
		"Wait a few minutes and connect again, or use a named or an external tunnel.")
	errAPIAnswer = fault.Define(fault.Unavailable, "tunnel.api_answer",
		"Cloudflare's quick tunnel service gave no usable tunnel: {cause}.",
		"If this network has a sign-in page, sign in first. Otherwise try again later, or use a named or an external tunnel.")

	errEdgeUnreachable = fault.Define(fault.Unavailable, "tunnel.edge_unreachable",
		"Cloudflare's edge at {address} could not be reached: {cause}.",
		"Check your network, and that its firewall allows outgoing TCP to port 7844. This connection cannot use a proxy: where the port is blocked, use an external tunnel.")
	errEdgeUntrusted = fault.Define(fault.Unavailable, "tunnel.edge_untrusted",
		"The server at {address} could not prove that it is Cloudflare: {cause}.",
		"Check this computer's date and time. If a firewall or antivirus inspects TLS, exempt port 7844, or use an external tunnel.")
	errDropped = fault.Define(fault.Unavailable, "tunnel.dropped",
		"The connection to Cloudflare was lost.",
		"If it does not come back, check your network and connect again.")
	errRefused = fault.Define(fault.Unavailable, "tunnel.refused",
		"Cloudflare's edge refused the tunnel: {cause}.",
		"If it does not come back, connect again later, or use an external tunnel.")
	errTokenRejected = fault.Define(fault.Unauthorized, "tunnel.token_rejected",
		"Cloudflare rejected the tunnel's token: {cause}.",
		"The tunnel may have been deleted, or its token refreshed. Copy the current token from Cloudflare's dashboard and connect again.")
	errForgotten = fault.Define(fault.Unavailable, "tunnel.forgotten",
		"Cloudflare no longer knows this quick tunnel, so ArenaBridge is asking for a new address.",
		"Give the agent a new prompt once the tunnel is online. A named tunnel keeps its address.")

	errChild = fault.Define(fault.Internal, "tunnel.child",
		"The tunnel's process stopped: {cause}.",
		"If it does not come back, check that no antivirus is blocking ArenaBridge, and start ArenaBridge again.")
)
