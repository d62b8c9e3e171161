package operator

import (
	"fmt"
	"slices"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/history"
	"arenabridge/internal/change/journal"
	"arenabridge/internal/command"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/workspace"
)

// An UndoRequest says what to take back: an action; without one, all that a
// grant changed; without that, all that agents changed since the folder was opened.
type UndoRequest struct {
	ID    string `json:"id,omitempty"`
	Grant string `json:"grant,omitempty"`
	Since bool   `json:"since,omitzero"` // the action and every later one, of any agent
	Path  string `json:"path,omitempty"` // only this file
	Redo  bool   `json:"redo,omitzero"`  // take back the action's latest undo instead
	// Digest is that of the preview. If it is given, only what the preview showed is written.
	Digest string `json:"digest,omitempty"`
}

func (r UndoRequest) target() history.Target {
	return history.Target{Action: r.ID, Grant: r.Grant, Since: r.Since, Path: r.Path, Redo: r.Redo}
}

// An UndoPreview is what an undo or a redo would write now.
type UndoPreview struct {
	Actions []string      `json:"actions"` // the ids of those that it takes back, latest first
	Diffs   []change.Diff `json:"diffs,omitempty"`
	Diff    string        `json:"diff"`
	// Conflicts, if there are any, keep all of it from being written.
	Conflicts []UndoConflict `json:"conflicts,omitempty"`
	// Uncovered lists what its commands changed too, and it leaves as it is, because no copy was kept.
	Uncovered []string `json:"uncovered,omitempty"`
	Digest    string   `json:"digest"`
}

// An UndoConflict is a file that has since been changed just where an undo would change it.
type UndoConflict struct {
	Path  string      `json:"path"`
	Undo  change.Diff `json:"undo"`  // what the undo would do to the file as it was left
	Since change.Diff `json:"since"` // what has been done to it instead
}

// PreviewUndo shows what an undo or a redo would write, and writes nothing.
func (o *Operator) PreviewUndo(request UndoRequest) (UndoPreview, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return UndoPreview{}, err
	}
	plan, err := b.History.Plan(request.target())
	if err != nil {
		return UndoPreview{}, err
	}
	preview := UndoPreview{Digest: plan.Digest()}
	for _, touched := range plan.Actions {
		preview.Actions = append(preview.Actions, touched.ID)
	}
	if !request.Redo && request.Path == "" {
		preview.Uncovered = uncoveredBy(b, preview.Actions)
	}
	if preview.Diffs, err = plan.Set.Diffs(); err != nil {
		return UndoPreview{}, err
	}
	preview.Diff = change.Unified(preview.Diffs)
	preview.Conflicts, err = showConflicts(plan.Conflicts)
	return preview, err
}

// uncoveredBy returns the sorted paths that some actions changed and that no undo takes back.
func uncoveredBy(b *bridge.Bridge, ids []string) (paths []string) {
	for _, id := range ids {
		view, err := b.Actions.Get(id)
		if err != nil { // an undo works without the ledger
			continue
		}
		if a, err := describe(b, view); err == nil {
			paths = append(paths, a.Uncovered()...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Uncovered lists what a finished command changed that can't be undone.
func (a Action) Uncovered() []string {
	if a.Command == nil || a.Command.Result == nil {
		return nil
	}
	return a.Command.Result.Uncovered
}

func showConflicts(conflicts []change.Conflict) ([]UndoConflict, error) {
	var undos, later change.Set
	for _, c := range conflicts {
		undos = append(undos, change.File{Path: c.Path, Before: c.Before, After: c.After})
		later = append(later, change.File{Path: c.Path, Before: c.Before, After: c.Now})
	}
	shown := make([]UndoConflict, len(conflicts))
	for side, set := range []change.Set{undos, later} {
		set.Sort()
		diffs, err := set.Diffs()
		if err != nil {
			return nil, err
		}
		byPath := map[string]change.Diff{}
		for _, d := range diffs {
			byPath[d.Path] = d
		}
		for i, c := range conflicts {
			if shown[i].Path = workspace.Spell(c.Path); side == 0 {
				shown[i].Undo = byPath[shown[i].Path]
			} else {
				shown[i].Since = byPath[shown[i].Path]
			}
		}
	}
	return shown, nil
}

// TakeBack makes an undo or a redo, all or nothing. It keeps later edits that
// don't overlap, and returns the actions concerned, the latest first.
func (o *Operator) TakeBack(request UndoRequest) ([]Action, error) {
	if request.Redo { // it puts an agent's change on the disk, as an approval does
		if err := o.mayWiden(); err != nil {
			return nil, err
		}
	}
	if request.ID+request.Grant+request.Path+request.Digest == "" { // everything is undone only after its preview
		return nil, action.ErrNotFound.With("id", `""`)
	}
	b, err := o.host.Bridge()
	if err != nil {
		return nil, err
	}
	plan, err := b.History.Undo(request.target(), request.Digest, o.by)
	if err != nil {
		return nil, err
	}
	actions := make([]Action, len(plan.Actions))
	for i, touched := range plan.Actions {
		view, err := b.Actions.Get(touched.ID)
		if err == nil {
			actions[i], err = describe(b, view)
		}
		if err != nil {
			return nil, err
		}
	}
	tellAgents(b, request, plan, actions)
	return actions, nil
}

// Undo takes back one patch or command.
func (o *Operator) Undo(id string) (Action, error) { return o.takeBackOne(UndoRequest{ID: id}) }

// Redo brings back what the latest undo of an action replaced.
func (o *Operator) Redo(id string) (Action, error) {
	return o.takeBackOne(UndoRequest{ID: id, Redo: true})
}

func (o *Operator) takeBackOne(request UndoRequest) (Action, error) {
	actions, err := o.TakeBack(request)
	if err != nil {
		return Action{}, err
	}
	return actions[slices.IndexFunc(actions, func(a Action) bool { return a.ID == request.ID })], nil
}

// UndoRun takes back all that a grant changed, as one change.
func (o *Operator) UndoRun(grantID string) ([]Action, error) {
	return o.TakeBack(UndoRequest{Grant: grantID})
}

// A GiveBackRequest names a file that was taken back while a sandboxed command ran.
type GiveBackRequest struct {
	ID      string `json:"id"`      // of the command
	Warning int    `json:"warning"` // the index of the warning that tells of the file
}

// GiveBack puts such a file in its place again, for a person who made it themselves.
func (o *Operator) GiveBack(request GiveBackRequest) error {
	if err := o.mayWiden(); err != nil { // other programs will obey it
		return err
	}
	b, err := o.host.Bridge()
	if err != nil {
		return err
	}
	view, err := b.Actions.Get(request.ID)
	if err != nil {
		return err
	}
	if request.Warning < 0 || request.Warning >= len(view.Warnings) {
		return command.ErrNoCopy
	}
	return b.GiveBack(view, view.Warnings[request.Warning], o.by)
}

// tellAgents lets each agent that is still here know at its next call what has become of its changes.
func tellAgents(b *bridge.Bridge, request UndoRequest, plan history.Plan, actions []Action) {
	ids, paths := map[string][]string{}, map[string][]string{}
	for i, a := range actions {
		ids[a.OwnerID], paths[a.OwnerID] = append(ids[a.OwnerID], a.ID), append(paths[a.OwnerID], plan.Actions[i].Paths...)
	}
	const undone, oneUndone, redone = "The operator has undone your changes", "The operator has undone your changes to one file", "The operator has brought back your undone changes"
	what, opposites := undone, []string{redone}
	if request.Redo {
		what, opposites = redone, []string{undone, oneUndone}
	} else if request.Path != "" {
		what = oneUndone
	}
	for grantID := range ids {
		grant, gone := b.Registry.Grant(grantID)
		if gone != nil {
			continue
		}
		// A command may have changed a secret file, whose name the agent isn't given.
		files := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths[grantID]))), func(path string) bool {
			return b.Workspace.Classify(path) == workspace.Secret
		})
		slices.Sort(ids[grantID])
		which := fmt.Sprintf(" (%s). Read these files again before you rely on them: %.1000s", journal.List(ids[grantID]), journal.List(files))
		// What was undone and redone between two of its calls is no news.
		if !slices.ContainsFunc(opposites, func(opposite string) bool { return b.Gate.Retract(grant, opposite+which) }) {
			b.Gate.Tell(grant, what+which)
		}
	}
}
