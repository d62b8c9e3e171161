package action

import (
	"database/sql"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

const isUnfinished = "status IN ('pending', 'approved', 'running')"

var (
	// ErrInterrupted is the error of an action that a crash left unknown.
	ErrInterrupted = fault.Define(fault.Unavailable, "action.interrupted",
		"ArenaBridge ended unexpectedly while this ran, so its outcome is unsure.", "Check what it did before running it again.")
)

// Body returns the JSON of an action's Proposal.Body, or nil once it is pruned.
// Once the action has finished, its secrets are masked.
func (e *Engine) Body(id string) ([]byte, error) {
	if body, ok := e.store.whole.bodies.Load(id); ok {
		return body.([]byte), nil
	}
	return e.store.ledger.Blob(bodyKey(id))
}

// BodySize returns about how many bytes [Engine.Body] would.
func (e *Engine) BodySize(id string) (int64, error) { return e.store.ledger.BlobSize(bodyKey(id)) }

// Output returns an action's Outcome.Output, or nil once it is pruned.
func (e *Engine) Output(id string) ([]byte, error) { return e.store.ledger.Blob(outputKey(id)) }

// OutputSize returns the length of what [Engine.Output] would, without reading it.
func (e *Engine) OutputSize(id string) (int64, error) { return e.store.ledger.BlobSize(outputKey(id)) }

// Settle ends the actions that a crash left unfinished. Those that were
// waiting are cancelled. For one that was running, examine says what became of
// it, or returns the zero Outcome if it can't tell.
func (e *Engine) Settle(examine func(View) Outcome) error {
	views, err := e.store.query(isUnfinished)
	if err != nil {
		return err
	}
	for _, view := range views {
		outcome := Outcome{Status: Cancelled}
		if view.Status == Running {
			if outcome = examine(view); outcome.Status == "" {
				outcome = Outcome{Status: Unknown, Err: ErrInterrupted}
			}
		}
		what := ledger.UndoFinished
		if view.Ended == "" {
			what, view.Ended, view.Text = ledger.ActionFinished, ledger.Timestamp(time.Now()), outcome.Text
		}
		view.Status, view.Error, view.Expires = outcome.Status, fault.From(outcome.Err), ""
		view.Warnings = append(view.Warnings, outcome.Warnings...)
		details := ledger.Details{Reason: "settled after a crash", Paths: outcome.Changed}
		if err := e.store.save(view, nil, e.store.event(view, what, ledger.ByBridge, details)); err != nil {
			return err
		}
	}
	return nil
}

// Interrupted returns the paths of the workspaces in which a crash left an action running.
func Interrupted(l *ledger.Ledger) ([]string, error) {
	return ledger.Collect(l.DB, func(rows *sql.Rows) (path string, err error) {
		err = rows.Scan(&path)
		return path, err
	}, "SELECT path FROM workspaces WHERE id IN (SELECT workspace_id FROM actions WHERE "+isUnfinished+" AND status = 'running')")
}
