package gateway

import (
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/settings"
)

// These are notices, not failures. They have the shape of errors so that the window can translate them.
var (
	noticeRemote = fault.DefineNotice("gateway.goes_remote",
		"Every prompt for this model, with any code and files in it, goes to {host}.", "That provider's terms say what becomes of it.")
	noticeLocal = fault.DefineNotice("gateway.goes_local",
		"Every prompt for this model goes to {host}, on this computer.", "It stays here, unless that server passes it on.")
)

// Destination says where a model's data goes.
func Destination(model settings.Model) *fault.Notice {
	notice := noticeRemote
	if model.Local() {
		notice = noticeLocal
	}
	return notice.With("host", model.Host())
}
