package action

import (
	"log/slog"
	"slices"
	"time"

	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

// Unattended is the state of unattended mode, in which the routine actions of
// some owners are approved without the operator. It is never saved.
type Unattended struct {
	On     bool     `json:"on"`
	Grants []string `json:"grants"`
	Until  string   `json:"until,omitempty"` // "": until it is turned off
}

type unattended struct {
	owners []string
	until  time.Time
	timer  *time.Timer
}

func (u *unattended) lapsed() bool { return !u.until.IsZero() && !time.Now().Before(u.until) }

func (u *unattended) covers(ownerID string) bool {
	return slices.Contains(u.owners, ownerID) && !u.lapsed()
}

func (u *unattended) view() Unattended {
	view := Unattended{On: len(u.owners) > 0, Grants: append([]string{}, u.owners...)}
	if !u.until.IsZero() {
		view.Until = ledger.Timestamp(u.until)
	}
	return view
}

// Unattended returns the state of unattended mode.
func (e *Engine) Unattended() Unattended {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.unattended.view()
}

// StartUnattended covers exactly the given owners, for a time or, with zero,
// until stopped. Their routine actions that already wait are approved too.
func (e *Engine) StartUnattended(ownerIDs []string, duration time.Duration, by ledger.By) (Unattended, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	next := unattended{owners: slices.Clone(ownerIDs)}
	if duration > 0 {
		next.until = time.Now().Add(duration).Round(0)
	}
	e.stopUnattended(by, "it was turned on anew")
	if err := e.recordUnattended(ledger.UnattendedOn, ownerIDs, by, ledger.Details{Until: next.view().Until}); err != nil {
		return Unattended{}, err
	}
	if duration > 0 {
		next.timer = time.AfterFunc(duration, func() { e.lapse(next.until) })
	}
	e.setUnattended(next)
	for _, a := range e.oldestFirst() {
		e.advance(a)
	}
	return next.view(), nil
}

// StopUnattended turns unattended mode off.
func (e *Engine) StopUnattended(by ledger.By) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.stopUnattended(by, "")
}

func (e *Engine) lapse(until time.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.unattended.until.Equal(until) { // else it was started anew meanwhile
		e.stopUnattended(ledger.ByBridge, "its time ran out")
	}
}

// uncover drops an owner that has ended. With the last one, the mode ends.
func (e *Engine) uncover(ownerID string, by ledger.By) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if i := slices.Index(e.unattended.owners, ownerID); i >= 0 && len(e.unattended.owners) == 1 {
		e.stopUnattended(by, "its grants ended")
	} else if i >= 0 {
		e.unattended.owners = slices.Delete(e.unattended.owners, i, i+1)
		e.changes.Publish(notify.Status)
	}
}

func (e *Engine) stopUnattended(by ledger.By, reason string) {
	owners := e.unattended.owners
	if len(owners) == 0 {
		return
	}
	e.setUnattended(unattended{})
	if err := e.recordUnattended(ledger.UnattendedOff, owners, by, ledger.Details{Reason: reason}); err != nil {
		slog.Error("recording the end of unattended mode", "error", err)
	}
}

func (e *Engine) setUnattended(next unattended) {
	if e.unattended.timer != nil {
		e.unattended.timer.Stop()
	}
	e.unattended = next
	e.changes.Publish(notify.Status)
}

// recordUnattended writes one event into each covered run.
func (e *Engine) recordUnattended(what ledger.Type, runIDs []string, by ledger.By, details ledger.Details) error {
	var events []ledger.Event
	for _, id := range runIDs {
		events = append(events, ledger.Event{Type: what, By: by, WorkspaceID: e.store.workspaceID, RunID: id, Details: details})
	}
	return e.store.ledger.Update(nil, events...)
}
