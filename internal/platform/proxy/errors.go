package proxy

import "arenabridge/internal/platform/fault"

var (
	errAddress = fault.Define(fault.Invalid, "proxy.address",
		"That is not the address of an HTTP or SOCKS5 proxy.", "Write it as http://127.0.0.1:7890 or socks5://127.0.0.1:1080.")
	errUnusable = fault.Define(fault.Invalid, "proxy.unusable",
		"The proxy that this computer names ({source}) can't be used: {cause}", "Mend it there, or choose another in Settings, under Proxy.")
	errUnreachable = fault.Define(fault.Unavailable, "proxy.unreachable",
		"The proxy {proxy} does not answer: {cause}.",
		"Start the proxy program, and check its port. If you no longer use it, choose \"No proxy\" in Settings, under Proxy.")
	errPassword = fault.Define(fault.Unauthorized, "proxy.password",
		"The proxy {proxy} wants another user name or password.", "Enter the proxy, with its user name and password, in Settings, under Proxy.")
	errRefused = fault.Define(fault.Unavailable, "proxy.refused",
		"The proxy {proxy} did not connect to {address}: {cause}.",
		"Try another node or rule in the proxy program. If it allows only port 443, have {address} allowed, or name that host in NO_PROXY to reach it directly.")
)
