package host

import (
	"maps"
	"slices"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/notify"
)

// The subjects of notices that can be withdrawn.
const (
	aboutSettings  = "settings"
	aboutWorkspace = "workspace"
)

// Notices returns what the operator should know of how the host started.
func (h *Host) Notices() []*fault.Error {
	h.mu.Lock()
	defer h.mu.Unlock()
	notices := []*fault.Error{}
	for _, subject := range slices.Sorted(maps.Keys(h.notices)) {
		notices = append(notices, h.notices[subject])
	}
	return notices
}

// notice sets what is wrong with a subject; nil says that nothing is.
func (h *Host) notice(subject string, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err == nil {
		delete(h.notices, subject)
	} else {
		h.notices[subject] = fault.From(err)
	}
	h.Changes.Publish(notify.Status)
}
