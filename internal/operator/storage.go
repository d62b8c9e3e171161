package operator

import (
	"slices"

	"arenabridge/internal/host/storage"
	"arenabridge/internal/platform/fault"
)

var (
	errNotFreeable = fault.Define(fault.Invalid, "storage.not_freeable", "{kind} is not something that can be freed.", "Name undo, diffs or cache.")
	errNotFreed    = fault.Define(fault.Unavailable, "storage.not_freed",
		"Not all of it could be freed: {cause}.", "Close any program that has files of the state folder open, then try again.")
)

// Storage is what the state folder holds. All sizes are in bytes.
type Storage struct {
	Path    string       `json:"path"`
	Budget  int64        `json:"budget"`
	Counted int64        `json:"counted"` // against the budget: all but the ledger's events and the last day's undo
	Uses    []StorageUse `json:"uses"`
}

// A StorageUse is the room that one kind of data takes.
type StorageUse struct {
	Kind     string `json:"kind"` // undo, diffs, cache, events or other
	Bytes    int64  `json:"bytes"`
	Freeable int64  `json:"freeable"`
}

// Storage measures the state folder.
func (o *Operator) Storage() (Storage, error) {
	parts, err := o.host.Storage()
	measured := Storage{Path: o.host.StateDir}
	_, measured.Budget = o.host.Settings.Get().Retention.Limits()
	for _, kind := range storage.Kinds {
		use := StorageUse{Kind: string(kind)}
		for _, part := range parts {
			if part.Kind == kind {
				use.Bytes, use.Freeable, measured.Counted = use.Bytes+part.Bytes, use.Freeable+part.Freeable, measured.Counted+part.Counted
			}
		}
		measured.Uses = append(measured.Uses, use)
	}
	return measured, err
}

// FreeStorage deletes one kind of data for good: undo that is over a day old,
// the diffs and output of finished actions, or the caches that are not in use.
func (o *Operator) FreeStorage(kind string) (Storage, error) {
	if err := o.mayWiden(); err != nil { // it erases what agents did, so no command of theirs may ask for it
		return Storage{}, err
	}
	if !slices.Contains([]storage.Kind{storage.Undo, storage.Diffs, storage.Cache}, storage.Kind(kind)) {
		return Storage{}, errNotFreeable.With("kind", kind)
	}
	if err := o.host.FreeStorage(storage.Kind(kind), o.by); err != nil {
		return Storage{}, errNotFreed.Because(err)
	}
	return o.Storage()
}
