package history

import (
	"errors"
	"slices"

	"arenabridge/internal/action"
	"arenabridge/internal/change/journal"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

var (
	// ErrOverlap is the refusal of a plan that has conflicts.
	ErrOverlap = fault.Define(fault.Conflict, "history.overlap",
		"Nothing was written, because these files have changed since in the same place: {files}.",
		"The preview shows both changes. Undo the later one first, or edit the files by hand.")
	errOutdated = fault.Define(fault.Conflict, "history.outdated",
		"Nothing was written, because files have changed since the preview.", "Look at it again.")
)

// Undo carries out the plan for a target, all or nothing. If digest is given,
// it must be the plan's.
func (h *History) Undo(target Target, digest string, by ledger.By) (Plan, error) {
	h.writing.Lock()
	defer h.writing.Unlock()
	plan, err := h.Plan(target)
	if err != nil {
		return Plan{}, err
	}
	if len(plan.Conflicts) > 0 {
		var paths []string
		for _, c := range plan.Conflicts {
			paths = append(paths, c.Path)
		}
		return Plan{}, ErrOverlap.With("files", journal.List(paths))
	}
	if digest != "" && digest != plan.Digest() {
		return Plan{}, errOutdated
	}
	started, finished, id := ledger.UndoStarted, ledger.UndoFinished, ledger.NewID("undo")
	if target.Redo {
		started, finished, id = ledger.RedoStarted, ledger.RedoFinished, ledger.NewID("redo")
	}
	for _, touched := range plan.Actions {
		if err := h.actions.Restate(touched.ID, started, by, action.Outcome{}); err != nil {
			return Plan{}, err
		}
	}
	failed := h.write(id, plan.Set, plan.label)
	if errors.Is(failed, journal.ErrStale) && !errors.Is(failed, ErrUnknown) {
		failed = errOutdated
	}
	undone := h.undoneActions()
	for _, touched := range plan.Actions {
		outcome := action.Outcome{Err: failed}
		if errors.Is(failed, ErrUnknown) {
			outcome.Status = action.Unknown
		} else if failed == nil {
			outcome.Status, outcome.Changed = statusOf(undone[touched.ID]), touched.Paths
		}
		err = errors.Join(err, h.actions.Restate(touched.ID, finished, by, outcome))
	}
	if failed != nil {
		return Plan{}, failed
	}
	return plan, err
}

// undoneActions says, for each action that has all its records, whether all its steps are undone.
func (h *History) undoneActions() map[string]bool {
	steps, undone := h.steps(func(step) bool { return true }), map[string]bool{}
	for _, s := range steps {
		for _, id := range []string{s.action, s.Input} {
			soFar, seen := undone[id]
			undone[id] = (soFar || !seen) && s.undone()
		}
	}
	for _, s := range slices.DeleteFunc(steps, func(s step) bool { return s.State != journal.Pruned }) {
		delete(undone, s.action)
		delete(undone, s.Input)
	}
	delete(undone, "")
	return undone
}

func statusOf(undone bool) action.Status {
	if undone {
		return action.Undone
	}
	return action.Done
}
