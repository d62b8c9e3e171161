package action

import (
	"cmp"
	"database/sql"
	"encoding/json/v2"
	"errors"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

// The methods in this file change actions that have finished, for the undo journal.

// Restate records a step of an undo or a redo. The outcome's status, if it has
// one, becomes the action's; Done gives back the one that it had before its undo.
func (e *Engine) Restate(id string, what ledger.Type, by ledger.By, outcome Outcome) error {
	view, err := e.store.load(id)
	if err != nil {
		return err
	}
	switch was := view.Status; {
	case outcome.Status == Unknown:
		view.Status, view.Error = Unknown, fault.From(outcome.Err)
	case outcome.Status == Undone && was != Undone:
		view.Status, view.BeforeUndo = Undone, was
		if was == Unknown {
			view.Error = nil
		}
	case outcome.Status == Done && was == Undone:
		view.Status, view.BeforeUndo = cmp.Or(view.BeforeUndo, Done), ""
	}
	defer e.changes.Publish(notify.Actions)
	details := ledger.Details{Code: string(fault.CodeOf(outcome.Err)), Paths: outcome.Changed}
	return e.store.save(view, nil, e.store.event(view, what, by, details))
}

// Export returns an action as the ledger has it, with its secrets masked, for [Engine.Adopt].
func (e *Engine) Export(id string) (exported []byte, ownerID string, err error) {
	err = e.store.ledger.DB.QueryRow("SELECT view, owner_id FROM actions WHERE id = ?", id).Scan(&exported, &ownerID)
	if errors.Is(err, sql.ErrNoRows) { // only a command is recorded after a crash, when the ledger may be gone
		exported, err = json.Marshal(record{ID: id, Kind: KindCommand, Created: ledger.Timestamp(time.Now()), Detail: []byte("{}")}, jsonform.Stable)
	}
	return exported, ownerID, err
}

// Adopt makes an action one of this workspace's. If the ledger has it under the
// folder's old name, it moves. If not, it is put back from its export, or
// without one as a bare patch, and ends with the given outcome.
func (e *Engine) Adopt(id string, exported []byte, ended time.Time, outcome Outcome) error {
	err := e.store.ledger.Update(func(tx *sql.Tx) error {
		_, err := tx.Exec("UPDATE actions SET workspace_id = ? WHERE id = ?", e.store.workspaceID, id)
		return err
	})
	if err != nil {
		return err
	}
	if _, err := e.store.load(id); fault.CodeOf(err) != fault.NotFound {
		return err
	}
	r := record{ID: id, Kind: KindPatch, Created: ledger.Timestamp(ended), Detail: []byte("{}")}
	if len(exported) > 0 {
		if err := json.Unmarshal(exported, &r, jsonform.Tolerant); err != nil {
			return err
		}
	}
	view := r.View
	view.Detail, view.Status, view.Error, view.Ended = r.Detail, outcome.Status, fault.From(outcome.Err), ledger.Timestamp(ended)
	details := ledger.Details{Name: view.Agent, Reason: "restored from the undo journal", Paths: outcome.Changed}
	return e.store.save(view, nil, e.store.event(view, ledger.ActionFinished, ledger.ByBridge, details))
}

// Statuses returns the stored status of each of the workspace's actions, by id.
func (e *Engine) Statuses() (map[string]Status, error) {
	statuses := map[string]Status{}
	_, err := ledger.Collect(e.store.ledger.DB, func(rows *sql.Rows) (id string, err error) {
		var status Status
		err = rows.Scan(&id, &status)
		statuses[id] = status
		return id, err
	}, "SELECT id, status FROM actions WHERE workspace_id = ?", e.store.workspaceID)
	return statuses, err
}
