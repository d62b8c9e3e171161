package operator

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/host/bridge"
)

// settleTime is how long Approve waits to report the outcome of a quick action.
const settleTime = 10 * time.Second

// Pending returns the actions that lack a key, oldest first: those that wait
// for the operator, and approved previews that wait for their agent.
func (o *Operator) Pending() ([]Action, error) {
	return o.unfinished(action.Status.Waiting)
}

// Running returns the actions under way, such as open terminals.
func (o *Operator) Running() ([]Action, error) {
	return o.unfinished(func(status action.Status) bool { return status == action.Running })
}

func (o *Operator) unfinished(wanted func(action.Status) bool) ([]Action, error) {
	return list(o, func(b *bridge.Bridge) ([]Action, error) {
		return describeAll(b, slices.DeleteFunc(b.Actions.Unfinished(), func(v action.View) bool { return !wanted(v.Status) }))
	})
}

// Show returns one action of this workspace, finished or not, with a patch's lines.
func (o *Operator) Show(id string) (Action, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return Action{}, err
	}
	// The digest is read before the lines, so it is never newer than they are.
	view, err := b.Actions.Get(id)
	if err != nil {
		return Action{}, err
	}
	o.noteShown(b, view)
	shown, err := describe(b, view)
	if err == nil && shown.Patch != nil {
		err = addLines(b, &shown)
	}
	return shown, err
}

// noteShown lets a door that sends no digest still approve only what it saw.
func (o *Operator) noteShown(b *bridge.Bridge, view action.View) {
	unfinished := b.Actions.Unfinished()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.shown[view.ID] = view.Digest
	maps.DeleteFunc(o.shown, func(id, _ string) bool {
		return !slices.ContainsFunc(unfinished, func(v action.View) bool { return v.ID == id })
	})
}

// An ApproveRequest approves one action.
type ApproveRequest struct {
	ID string `json:"id"`
	// Digest is that of the action as the operator saw it. "" is the one that
	// Show last gave this door, or if it gave none, the present one.
	Digest   string `json:"digest,omitempty"`
	Tier     string `json:"tier,omitempty"`     // for a pairing: lower than it asked for
	Remember bool   `json:"remember,omitempty"` // for a command: allow exactly it again for this grant; for a call: always allow its tool
	Always   bool   `json:"always,omitempty"`   // for a command: allow exactly it in this folder, for later grants too
}

// Approve turns the operator's key. It returns a patch or a pairing once it has taken effect.
func (o *Operator) Approve(request ApproveRequest) (Action, error) {
	if err := o.mayWiden(); err != nil {
		return Action{}, err
	}
	if request.Always {
		return o.approveForProject(request)
	}
	if request.Remember && o.callOf(request.ID) != nil {
		return o.approveAlways(request)
	}
	o.mu.Lock()
	digest := cmp.Or(request.Digest, o.shown[request.ID])
	o.mu.Unlock()
	return o.act(func(b *bridge.Bridge) (action.View, error) {
		view, err := b.Actions.Approve(request.ID, action.Decision{By: o.by, Digest: digest, Tier: request.Tier, Remember: request.Remember})
		if err != nil || view.Kind.Traits().Lasting {
			return view, err
		}
		ctx, cancel := context.WithTimeout(o.host.Context(), settleTime)
		defer cancel()
		return b.Actions.Wait(ctx, view.ID, func(v action.View) bool { return v.Status != action.Running })
	})
}

// A DenyRequest denies one action.
type DenyRequest struct {
	ID     string `json:"id"`
	Reason string `json:"reason,omitempty"` // reaches the agent
}

// Deny refuses an action that waits.
func (o *Operator) Deny(request DenyRequest) (Action, error) {
	return o.act(func(b *bridge.Bridge) (action.View, error) { return b.Actions.Deny(request.ID, request.Reason, o.by) })
}

// Cancel ends an action, killing its processes if it runs.
func (o *Operator) Cancel(id string) (Action, error) {
	return o.act(func(b *bridge.Bridge) (action.View, error) { return b.Actions.Cancel(id, o.by) })
}

// act does something to an action of the open bridge, and describes the result.
func (o *Operator) act(do func(*bridge.Bridge) (action.View, error)) (Action, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return Action{}, err
	}
	view, err := do(b)
	if err != nil {
		return Action{}, err
	}
	return describe(b, view)
}
