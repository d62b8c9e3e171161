package sandbox

import "arenabridge/internal/platform/fault"

// Why something failed, in words that the window can translate.
var (
	errNoSuchFolder = fault.DefineReason("sandbox.no_such_folder", "it does not exist, its path is not absolute, or it is reached through a link in the workspace")
	errInState      = fault.DefineReason("sandbox.in_state", "it lies in ArenaBridge's state folder")
	errHoldsHome    = fault.DefineReason("sandbox.holds_home", "it holds the home folder or the desktop's sockets")
	errGitLink      = fault.DefineReason("sandbox.git_link", ".git is a link, which a command could replace")
	errMoved        = fault.DefineReason("sandbox.moved", "{name} was moved meanwhile")
	errInWorkspace  = fault.DefineReason("sandbox.in_workspace", "{path} lies in the project folder, where a command could replace it")
)
