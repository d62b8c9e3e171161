package operator

import (
	"context"
	"slices"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/change/edit"
	"arenabridge/internal/host/bridge"
)

// settleTime is how long Approve waits to report the outcome of a quick action.
const settleTime = 10 * time.Second

// Pending returns the actions that lack a key, oldest first: those that wait
// for the operator, and approved previews that wait for their agent.
func (o *Operator) Pending() ([]Action, error) {
	return list(o, func(b *bridge.Bridge) ([]Action, error) {
		var ids []string
		for _, view := range b.Actions.Unfinished() {
			ids = append(ids, view.ID)
		}
		o.refresh(b, listPatience, ids...)
		waiting, err := o.unfinished(action.Status.Waiting)
		o.noteShown(b, waiting...)
		return waiting, err
	})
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

// Show returns one action of this workspace, finished or not, with the lines that it changes.
func (o *Operator) Show(id string) (Action, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return Action{}, err
	}
	o.refresh(b, settleTime, id)
	// The digest is read before the lines, so it is never newer than they are.
	view, err := b.Actions.Get(id)
	if err != nil {
		return Action{}, err
	}
	shown, err := describe(b, view)
	if err == nil && shown.Traits.Undoable {
		err = addChanges(b, view, &shown)
	} else if err == nil && shown.Commit != nil {
		err = addCommitLines(b, &shown)
	}
	if err == nil {
		o.noteShown(b, shown)
	}
	return shown, err
}

// An ApproveRequest approves one action.
type ApproveRequest struct {
	ID string `json:"id"`
	// Digest is that of the action as the operator saw it. "" is the one that
	// Show or Pending last gave this door, or if it gave none, the present one.
	Digest   string `json:"digest,omitempty"`
	Tier     string `json:"tier,omitempty"`    // for a pairing: lower than it asked for
	Remember bool   `json:"remember,omitzero"` // for a command: allow exactly it again for this grant; for a call: always allow its tool
	Always   bool   `json:"always,omitzero"`   // for a command: allow exactly it in this folder, for later grants too
	Message  string `json:"message,omitempty"` // for a commit: in place of the proposed one
	Note     string `json:"note,omitempty"`    // reaches the agent
	// For a patch: comments on its lines, and the part to write if not all.
	Comments []action.Comment `json:"comments,omitempty"`
	edit.Part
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
	return o.act(func(b *bridge.Bridge) (action.View, error) {
		decision, err := o.decision(b, request)
		if err != nil {
			return action.View{}, err
		}
		view, err := b.Actions.Approve(request.ID, decision)
		if err != nil || view.Kind.Traits().Lasting {
			return view, err
		}
		ctx, cancel := context.WithTimeout(o.host.Context(), settleTime)
		defer cancel()
		if view, err = b.Actions.Wait(ctx, view.ID, func(v action.View) bool { return v.Status != action.Running }); err != nil {
			return view, err
		}
		return view, o.passOnNote(b, view)
	})
}

// A DenyRequest denies one action.
type DenyRequest struct {
	ID       string           `json:"id"`
	Reason   string           `json:"reason,omitempty"`   // reaches the agent
	Comments []action.Comment `json:"comments,omitempty"` // on lines of a patch
}

// Deny refuses an action that waits.
func (o *Operator) Deny(request DenyRequest) (Action, error) {
	return o.act(func(b *bridge.Bridge) (action.View, error) {
		view, err := b.Actions.Get(request.ID)
		if err != nil {
			return view, err
		}
		comments, err := o.quote(b, view, request.Comments)
		if err != nil {
			return view, err
		}
		return b.Actions.Deny(request.ID, request.Reason, o.by, comments...)
	})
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
