package federation

import "arenabridge/internal/platform/fault"

// Refusals of a configuration.
var (
	// ErrNotFound is the answer for a name that no server has.
	ErrNotFound = fault.Define(fault.NotFound, "federation.not_found",
		"There is no server named \"{name}\".", "`arenabridge servers list` shows their names.")
	// ErrTaken is the answer for a name that a server has already.
	ErrTaken = fault.Define(fault.Conflict, "federation.taken",
		"There is already a server named {name}.", "Remove it first, or choose another name.")
	// ErrNoTool is the answer for a tool that a server did not list.
	ErrNoTool = fault.Define(fault.NotFound, "federation.no_tool",
		"The server {name} has no tool named \"{tool}\".", "Restart the server to list its tools again.")
	// ErrChanged is the answer for a tool that is not as it was shown.
	ErrChanged = fault.Define(fault.Conflict, "federation.changed",
		"The description or schema of {tool} has changed since it was shown. Nothing was done.", "List the tools again, and look at it anew.")

	errName = fault.Define(fault.Invalid, "federation.name",
		"\"{name}\" can't begin a tool's name.", "Use up to 24 ASCII letters and digits, with single hyphens or underscores between them.")
	errTier = fault.Define(fault.Invalid, "federation.tier",
		"A server's tier is code or exec, not \"{tier}\", because its tools may change things.", "Add it at code. A tool that you then mark as read-only is offered from ask up.")
	errKind = fault.Define(fault.Invalid, "federation.kind",
		"The server {name} needs either a command or a URL.", "Give one of the two. Variables and a folder go with a command, and headers with a URL.")
	errURL = fault.Define(fault.Invalid, "federation.url",
		"The address of {name} is not an http or https URL, or has a password in it.", "Write one such as https://example.com/mcp, and give credentials as a header.")
	errPlainHTTP = fault.Define(fault.Invalid, "federation.plain_http",
		"Plain HTTP to the server {name} would show its headers and every call to the network.", "Use HTTPS. Plain HTTP is for localhost, 127.0.0.1 and [::1] only.")
	errCwd = fault.Define(fault.Invalid, "federation.cwd",
		"\"{path}\" is not a full path.", "Give the folder's path from the top of the disk.")
	errKey = fault.Define(fault.Invalid, "federation.key",
		"\"{key}\" can't be the name of a variable or header.", "Use letters, digits, hyphens and underscores.")
	errReference = fault.Define(fault.Invalid, "federation.reference",
		"The value of {key} has a placeholder that ArenaBridge can't fill.", "Give the value itself, or a dollar sign and an environment variable's name in braces.")
	errSecretInArgument = fault.Define(fault.Invalid, "federation.secret_in_argument",
		"Argument {position} looks like a secret, and arguments are saved in plain text.",
		"If it is one, give it as a variable of the server's, or write a dollar sign and an environment variable's name in braces.")
	errSecretInURL = fault.Define(fault.Invalid, "federation.secret_in_url",
		"Part of the URL looks like a secret, and that part is saved in plain text.",
		"If it is one, give it as a header, or write a dollar sign and an environment variable's name in braces.")
	errSecretElsewhere = fault.Define(fault.Invalid, "federation.secret_elsewhere",
		"The saved secrets were given for another address, so they are not sent to this one.", "Give the values again, in place of the references to the keyring.")
	errSelf = fault.Define(fault.Forbidden, "federation.self",
		"The server {name} is ArenaBridge itself. Through it, an agent would borrow the local clients' reach.", "Leave it out.")
	errImport = fault.Define(fault.Invalid, "federation.import",
		"The servers can't be imported. Line {line}: {cause}.", "Give strict JSON of up to 1 MiB in UTF-8, with no comments, and an object named mcpServers.")
	errEntry = fault.Define(fault.Invalid, "federation.entry",
		"The entry {name} can't be used: its {field} is of the wrong kind.", "Mend it, and import the file again.")
	errDisabled = fault.Define(fault.Invalid, "federation.disabled",
		"The entry {name} is disabled in the file.", "Enable it there, and import the file again.")
	errIgnored = fault.Define(fault.Invalid, "federation.ignored",
		"These fields were not imported: {fields}.", "Approvals given in another program don't carry over.")
)

// Failures of a server.
var (
	errUnset = fault.Define(fault.Unavailable, "federation.unset",
		"The environment variable {variable} is not set for ArenaBridge.", "Set it and start ArenaBridge again, or add the server with the value itself.")
	errConnect = fault.Define(fault.Unavailable, "federation.connect",
		"The server {name} can't be used: {cause}.", "The operator can check its settings and log, and restart it.")
	errExited = fault.Define(fault.Unavailable, "federation.exited",
		"The server {name} exited with code {code}.", "It starts again at the next call. The operator can see its log.")
	errStopped = fault.Define(fault.Unavailable, "federation.stopped",
		"The server was stopped.", "It starts again at the next call, unless it was removed.")
	errRemoved = fault.Define(fault.Unavailable, "federation.removed",
		"The operator removed or changed the server {name} while this call waited. It was not sent.", "List the tools again to see what is left.")
	errCall = fault.Define(fault.Unavailable, "federation.call",
		"The call of {tool} gave no result: {cause}", "It may have had an effect all the same: check before repeating it.")
	errToolFailed = fault.Define(fault.Invalid, "federation.tool_failed",
		"The server says that {tool} failed.", "Its own words are in the output.")
	errList = fault.Define(fault.Unavailable, "federation.list",
		"The server {name} did not list its tools: {cause}.", "No call is sent to it until it does. Try again, or have the operator look at its log.")
	errToolMalformed = fault.Define(fault.Invalid, "federation.tool_malformed",
		"The tool \"{tool}\" is left out: its definition does not follow the protocol.", "Tell the server's makers.")
	errToolSkipped = fault.Define(fault.Invalid, "federation.tool_skipped",
		"The tool \"{tool}\" is left out: it is listed twice, its arguments are not an object, or its definition is over 32 KiB.", "Tell the server's makers.")
	errTooManyTools = fault.Define(fault.TooLarge, "federation.too_many_tools",
		"The server's list goes on past the limit of {max} tools or pages. The rest are left out.", "Configure the server to offer fewer.")
)
