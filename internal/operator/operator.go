// Package operator is everything that the operator can do, as typed methods.
//
// It is written once and reached three ways: Wails binds it for the window,
// and the admin listener serves it to the browser console and the command
// line. So every exported method of [Operator] is public to those doors, takes
// at most one argument, and returns an error last; and its types are the
// source of the frontend's.
package operator

import (
	"sync"
	"sync/atomic"

	"arenabridge/internal/host"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

var errWindowOnly = fault.Define(fault.Forbidden, "operator.window_only",
	"While the window is open, only it can approve or give more access, because any program on this computer can use the command line.",
	"Do it in the window, or allow the command line there, in Settings.")

// An Operator acts on a host through one door, which the ledger records.
type Operator struct {
	host *host.Host
	by   ledger.By

	invitation atomic.Pointer[bridge.Invitation]

	mu    sync.Mutex
	shown map[string]showing // by the id of a waiting action
}

// New returns the operator behind a door.
func New(h *host.Host, door ledger.Door) *Operator {
	return &Operator{host: h, by: ledger.By{Actor: ledger.Operator, Door: door}, shown: map[string]showing{}}
}

// mayWiden refuses a door that may look and take away, but not give.
func (o *Operator) mayWiden() error {
	if o.host.Window && o.by.Door != ledger.DoorWindow && !o.host.Settings.Get().AllowCommandLine {
		return errWindowOnly
	}
	return nil
}

// bridgeToWiden returns the open bridge, for something that gives an agent more reach.
func (o *Operator) bridgeToWiden() (*bridge.Bridge, error) {
	if err := o.mayWiden(); err != nil {
		return nil, err
	}
	if o.host.Stopped() {
		return nil, host.ErrStopped
	}
	return o.host.Bridge()
}

// list answers from the open bridge, or with an empty list if none is.
func list[T any](o *Operator, from func(*bridge.Bridge) ([]T, error)) ([]T, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return []T{}, nil
	}
	items, err := from(b)
	return append([]T{}, items...), err
}
