package operator

import (
	"fmt"
	"strings"

	"arenabridge/internal/action"
	"arenabridge/internal/change/edit"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
)

var (
	errNothingToUndo = fault.Define(fault.NotFound, "operator.nothing_to_undo",
		"The grant {id} has no applied patch in this workspace.", "Check the id. Its patches may have been undone already.")
	errPartlyUndone = fault.Define(fault.Conflict, "operator.partly_undone",
		"Its latest {count} patches were undone, and the one before them was refused. {cause}", "Then undo the rest.")
)

// Undo restores the files of an applied patch, unless any has changed since.
func (o *Operator) Undo(id string) (Action, error) {
	return o.act(func(b *bridge.Bridge) (action.View, error) {
		view, err := b.Edits.Undo(id, o.by)
		if err == nil {
			tellUndone(b, view.OwnerID, view)
		}
		return view, err
	})
}

// UndoRun undoes every patch that a grant applied, the latest first. It stops at the first that is refused.
func (o *Operator) UndoRun(grantID string) ([]Action, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return nil, err
	}
	undone, err := b.Edits.UndoRun(grantID, o.by)
	tellUndone(b, grantID, undone...)
	switch {
	case err != nil && len(undone) > 0:
		return nil, errPartlyUndone.With("count", len(undone)).Because(err)
	case err != nil:
		return nil, err
	case len(undone) == 0:
		return nil, errNothingToUndo.With("id", grantID)
	}
	return describeAll(b, undone)
}

// tellUndone lets the patches' agent know at its next call, if it is still here.
func tellUndone(b *bridge.Bridge, grantID string, undone ...action.View) {
	grant, gone := b.Registry.Grant(grantID)
	if gone != nil || len(undone) == 0 {
		return
	}
	which := "Your patch " + undone[0].ID + " was"
	if len(undone) > 1 {
		which = fmt.Sprintf("Your latest %d patches, back to %s, were", len(undone), undone[len(undone)-1].ID)
	}
	var all edit.Detail
	for _, view := range undone {
		detail, _ := edit.DetailOf(view) // it was decoded for the undo
		all.Files = append(all.Files, detail.Files...)
	}
	paths := all.Paths()
	b.Gate.Tell(grant, fmt.Sprintf("%s undone by the operator. Read the %d file(s) again before you rely on them: %.200s",
		which, len(paths), strings.Join(paths, ", ")))
}
