package edit

import (
	"errors"
	"strings"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/journal"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

var (
	errRolledBack = fault.Define(fault.Unavailable, "edit.rolled_back",
		"ArenaBridge ended unexpectedly while writing this patch. None of it was kept.", "The agent can propose it again.")
	errUnsure = fault.Define(fault.Conflict, "edit.unsure",
		"ArenaBridge ended unexpectedly while writing these files, and someone has changed some since: {paths}. Those were left as they are.",
		"Compare them with the patch's version, and keep what you want.")
)

// Undo restores the files of an applied patch, unless any has changed since.
func (q *Queue) Undo(id string, by ledger.By) (action.View, error) {
	q.disk.Lock()
	defer q.disk.Unlock()
	view, err := q.actions.Get(id)
	if err != nil {
		return action.View{}, err
	}
	detail, err := DetailOf(view)
	if err != nil {
		return action.View{}, err
	}
	return q.actions.Undo(id, by, func() action.Outcome {
		err := q.journal.Undo(id)
		if errors.Is(err, journal.ErrUnknown) {
			return action.Outcome{Status: action.Unknown, Err: err}
		} else if err != nil {
			return action.Outcome{Err: err}
		}
		return action.Outcome{Status: action.Undone, Changed: detail.Paths()}
	})
}

// UndoRun undoes every patch that a grant applied, the latest first. It stops
// at the first that is refused, and returns those undone until then.
func (q *Queue) UndoRun(grantID string, by ledger.By) ([]action.View, error) {
	done, err := q.actions.DoneBy(grantID)
	if err != nil {
		return nil, err
	}
	var undone []action.View
	for _, view := range done {
		if !view.Kind.Traits().Undoable {
			continue
		}
		if view, err = q.Undo(view.ID, by); err != nil {
			return undone, err
		}
		undone = append(undone, view)
	}
	return undone, nil
}

// CanUndo reports whether a patch was written, wholly or in part, and still has its backups.
func (q *Queue) CanUndo(id string) bool {
	state := q.journal.State(id)
	return state == journal.Applied || state == journal.Unknown
}

// Divergences compares what a patch would have left with what is on disk.
func (q *Queue) Divergences(id string) ([]change.Diff, error) {
	set, err := q.journal.Versions(id)
	if err != nil {
		return nil, err
	}
	var diverged change.Set
	for _, f := range set {
		current, err := q.ws.Load(f.Path)
		if err != nil {
			return nil, err
		}
		if now := plain(current).Version(); !now.SameContent(f.After) {
			diverged = append(diverged, change.File{Path: f.Path, Before: f.After, After: now})
		}
	}
	return diverged.Diffs()
}

// Prune drops the backups that are older than maxAge, or don't fit in maxBytes.
func (q *Queue) Prune(maxAge time.Duration, maxBytes int64) error {
	_, err := q.journal.Prune(maxAge, maxBytes)
	return err
}

// PruneClosed is [Queue.Prune] for the undo data in dir, of a workspace that is not open.
func PruneClosed(dir string, maxAge time.Duration, maxBytes int64) error {
	j, err := journal.Open(dir, nil) // pruning never touches the workspace
	if err == nil {
		_, err = j.Prune(maxAge, maxBytes)
	}
	return err
}

func (q *Queue) recover() error {
	recoveries, err := q.journal.Recover()
	if err != nil {
		return err
	}
	return q.actions.Settle(func(view action.View) action.Outcome {
		detail, err := DetailOf(view)
		if err != nil {
			return action.Outcome{}
		}
		switch q.journal.State(view.ID) {
		case journal.Applied:
			return applied(detail)
		case journal.Undone:
			return action.Outcome{Status: action.Undone, Changed: detail.Paths()}
		case journal.Unknown:
			return action.Outcome{Status: action.Unknown, Err: whyUnknown(view.ID, recoveries)}
		default:
			return action.Failure(errRolledBack)
		}
	})
}

func whyUnknown(id string, recoveries []journal.Recovery) error {
	for _, recovery := range recoveries {
		if recovery.ID == id && len(recovery.Changed) > 0 {
			return errUnsure.With("paths", strings.Join(recovery.Changed, ", "))
		} else if recovery.ID == id && recovery.Err != nil {
			return recovery.Err
		}
	}
	return action.ErrInterrupted
}
