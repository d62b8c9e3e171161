package history

import (
	"slices"

	"arenabridge/internal/action"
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

// Recover is the step of opening a folder that mends what a crash left. It
// finishes or rolls back each interrupted write, which needs only the journal,
// and then brings the ledger into line with the journal. In between it calls
// recordCommands, which returns the warnings of the interrupted commands by their ids.
func (h *History) Recover(recordCommands func() map[string][]action.Warning) error {
	recoveries, err := h.journal.Recover()
	if err != nil {
		return err
	}
	warnings := recordCommands()
	if err := h.adopt(); err != nil {
		return err
	}
	err = h.actions.Settle(func(view action.View) action.Outcome {
		outcome := h.examine(view, recoveries)
		outcome.Warnings = warnings[view.ID]
		return outcome
	})
	if err != nil {
		return err
	}
	return h.reconcile(recoveries)
}

// adopt gives the ledger the actions that only the journal knows of.
func (h *History) adopt() error {
	known, err := h.actions.Statuses()
	if err != nil {
		return err
	}
	for _, s := range h.steps(func(s step) bool { return s.ID == s.action && s.State != journal.Pruned && known[s.action] == "" }) {
		exported, err := h.journal.Action(s.ID)
		if err != nil {
			continue // a damaged record has nothing to undo with
		}
		outcome := action.Outcome{Status: action.Done, Changed: h.pathsOf(s.action)}
		if s.State == journal.Unknown {
			outcome.Status, outcome.Err = action.Unknown, action.ErrInterrupted
		}
		if err := h.actions.Adopt(s.action, exported, s.Time, outcome); err != nil {
			return err
		}
	}
	return nil
}

func (h *History) pathsOf(id string) []string {
	set, _ := h.Of(id) // they only inform
	return set.Paths()
}

// examine says what became of an action that was running.
func (h *History) examine(view action.View, recoveries []journal.Recovery) action.Outcome {
	if view.Kind != action.KindPatch {
		return action.Outcome{Status: action.Unknown, Err: action.ErrInterrupted, Changed: h.pathsOf(view.ID)}
	}
	switch h.journal.State(view.ID) {
	case journal.Applied:
		return action.Outcome{Status: action.Done, Text: "Applied.", Changed: h.pathsOf(view.ID)}
	case journal.Undone:
		return action.Outcome{Status: action.Undone, Changed: h.pathsOf(view.ID)}
	case journal.Unknown:
		return action.Outcome{Status: action.Unknown, Err: whyUnknown(view.ID, recoveries)}
	default:
		return action.Failure(errRolledBack)
	}
}

// reconcile records the undos and redos that the ledger never heard the end of.
func (h *History) reconcile(recoveries []journal.Recovery) error {
	known, err := h.actions.Statuses()
	if err != nil {
		return err
	}
	for id, undone := range h.undoneActions() {
		if known[id] == "" || undone == (known[id] == action.Undone) {
			continue
		}
		what := ledger.RedoFinished
		if undone {
			what = ledger.UndoFinished
		}
		if err := h.actions.Restate(id, what, ledger.ByBridge, action.Outcome{Status: statusOf(undone), Changed: h.pathsOf(id)}); err != nil {
			return err
		}
	}
	for _, e := range h.journal.Entries() {
		if e.State != journal.Unknown || !slices.ContainsFunc(recoveries, func(r journal.Recovery) bool { return r.ID == e.ID }) {
			continue
		}
		for _, stepID := range slices.Concat(e.Undoes, e.Trims) {
			outcome := action.Outcome{Status: action.Unknown, Err: whyUnknown(e.ID, recoveries)}
			if id := actionOf(stepID); known[id] != "" {
				if err := h.actions.Restate(id, ledger.UndoFinished, ledger.ByBridge, outcome); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func whyUnknown(id string, recoveries []journal.Recovery) error {
	for _, recovery := range recoveries {
		if recovery.ID == id && len(recovery.Changed) > 0 {
			return errUnsure.With("paths", journal.List(recovery.Changed))
		} else if recovery.ID == id && recovery.Err != nil {
			return recovery.Err
		}
	}
	return action.ErrInterrupted
}
