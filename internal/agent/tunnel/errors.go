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
		"Check your network, and the proxy in Settings, then connect again. If this network blocks that host, use a named tunnel or your own.")
	errRateLimited = fault.Define(fault.Busy, "tunnel.rate_limited",
		"Cloudflare refused a new quick tunnel because this network has asked for too many (HTTP 429).",
		"Wait a few minutes and connect again, or use a named tunnel or your own.")
	errAPIAnswer = fault.Define(fault.Unavailable, "tunnel.api_answer",
		"Cloudflare's quick tunnel service gave no usable tunnel: {cause}.",
		"If this network has a sign-in page, sign in first. Otherwise try again later, or use a named tunnel or your own.")

	errEdgeUnreachable = fault.Define(fault.Unavailable, "tunnel.edge_unreachable",
		"Cloudflare's edge at {address} could not be reached: {cause}.",
		"Check your network, and that its firewall allows outgoing TCP to port 7844. If you reach the internet through a proxy, name it in Settings. Where the port is blocked, use your own tunnel.")
	errEdgeBehindProxy = fault.Define(fault.Unavailable, "tunnel.edge_behind_proxy",
		"Cloudflare's edge at {address} did not answer through the proxy {proxy}: {cause}.",
		"Some nodes carry only the usual web ports. In the proxy program, send argotunnel.com (port 7844) through another node, or direct.")
	errFakeAddress = fault.Define(fault.Unavailable, "tunnel.fake_address",
		"{address} could not be reached: {cause}. Its name resolved to {fake}, an address made up by a proxy program in TUN mode, such as Clash.",
		"Your firewall is not the cause. In that program, send argotunnel.com (port 7844) and trycloudflare.com through another node, or direct. Or enter its local port in Settings, under Proxy.")
	errEdgeUntrusted = fault.Define(fault.Unavailable, "tunnel.edge_untrusted",
		"The server at {address} could not prove that it is Cloudflare: {cause}.",
		"Check this computer's date and time. If a firewall or antivirus inspects TLS, exempt port 7844, or use your own tunnel.")
	errDropped = fault.Define(fault.Unavailable, "tunnel.dropped",
		"The connection to Cloudflare was lost: {cause}.",
		"If it does not come back, check your network and connect again.")
	errRefused = fault.Define(fault.Unavailable, "tunnel.refused",
		"Cloudflare's edge refused the tunnel: {cause}.",
		"If it does not come back, connect again later, or use your own tunnel.")
	errTokenRejected = fault.Define(fault.Unauthorized, "tunnel.token_rejected",
		"Cloudflare rejected the tunnel's token: {cause}.",
		"The tunnel may have been deleted, or its token refreshed. Copy the current token from Cloudflare's dashboard and connect again.")
	errForgotten = fault.Define(fault.Unavailable, "tunnel.forgotten",
		"Cloudflare no longer knows this quick tunnel, so ArenaBridge is asking for a new address.",
		"Once the tunnel is online, tell your agents the new address. A named tunnel keeps its address.")

	errAddressUnreachable = fault.Define(fault.Unavailable, "tunnel.address_unreachable",
		"The tunnel is online, but this computer can't reach {url}: {cause}",
		"An agent elsewhere may still get through. If it doesn't, check that a named tunnel's host name is routed to it, or connect again for a new quick one.")
	errAddressElsewhere = fault.Define(fault.Unavailable, "tunnel.address_elsewhere",
		"The tunnel is online, but something other than this ArenaBridge answers at {url} ({cause}).",
		"In Cloudflare's dashboard, route that host name to this tunnel, with no other connector and no Access sign-in in front of it.")
	// ErrBotsBlocked says that Cloudflare seems to turn hosted clients away from a public address.
	ErrBotsBlocked = fault.Define(fault.Forbidden, "tunnel.bots_blocked",
		"Cloudflare seems to turn ChatGPT and claude.ai away from {url}. The likely cause is its \"Block AI bots\" setting.",
		"In Cloudflare's dashboard, under the domain's Security settings, turn off \"Block AI bots\" and Bot Fight Mode, or exempt this host name. Then add the connector again.")

	errChild = fault.Define(fault.Internal, "tunnel.child",
		"The tunnel's process stopped: {cause}.",
		"If it does not come back, check that no antivirus is blocking ArenaBridge, and start ArenaBridge again.")
)
