package action

import (
	"database/sql"
	"encoding/json/jsontext"
	"encoding/json/v2"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/ledger"
)

// ErrNotFound is also the answer for another owner's action.
var ErrNotFound = fault.Define(fault.NotFound, "action.not_found",
	"There is no action {id} here.", "Check the id. An action belongs to the folder and the grant that it was made in.")

// A store keeps one workspace's actions in the ledger.
type store struct {
	ledger      *ledger.Ledger
	workspaceID string
	whole       *unrecorded
}

// A record is a View as it is stored, with the fields that only its Kind can decode.
type record struct {
	View
	Detail jsontext.Value `json:"detail"`
	Result jsontext.Value `json:"result,omitzero"`
}

type blobs map[string]blob

func bodyKey(id string) string   { return id + "/body" }
func outputKey(id string) string { return id + "/output" }

func (s store) event(view View, what ledger.Type, by ledger.By, details ledger.Details) ledger.Event {
	details.Kind, details.Status = string(view.Kind), string(view.Status)
	return ledger.Event{Type: what, By: by, WorkspaceID: s.workspaceID, RunID: view.RunID, ActionID: view.ID, Details: details}
}

func (s store) save(view View, attached blobs, events ...ledger.Event) error {
	return s.saveAll([]View{view}, attached, events)
}

// saveAll writes some actions in one transaction.
func (s store) saveAll(views []View, attached blobs, events []ledger.Event) (err error) {
	encoded := make([][]byte, len(views))
	for i, view := range views {
		if encoded[i], err = s.encode(view); err != nil {
			return err
		}
	}
	err = s.ledger.Update(func(tx *sql.Tx) error {
		for key, b := range attached {
			if len(b.whole) == 0 {
				continue
			}
			if err := ledger.PutBlob(tx, key, b.masked); err != nil {
				return err
			}
		}
		for i, view := range views {
			_, err := tx.Exec(`INSERT INTO actions (id, workspace_id, owner_id, status, ended_at, view) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
				ON CONFLICT (id) DO UPDATE SET status = ?4, ended_at = ?5, view = ?6`,
				view.ID, s.workspaceID, view.OwnerID, view.Status, view.Ended, string(encoded[i]))
			if err != nil {
				return err
			}
		}
		return nil
	}, events...)
	if err != nil {
		return err
	}
	for _, view := range views {
		s.whole.remember(view, attached)
	}
	return nil
}

func (s store) load(id string) (View, error) {
	views, err := s.query("id = ?", id)
	if err != nil {
		return View{}, err
	}
	if len(views) == 0 {
		return View{}, ErrNotFound.With("id", id)
	}
	return views[0], nil
}

func (s store) query(condition string, args ...any) ([]View, error) {
	return ledger.Collect(s.ledger.DB, func(rows *sql.Rows) (View, error) {
		var encoded []byte
		if err := rows.Scan(&encoded); err != nil {
			return View{}, err
		}
		var r record
		err := json.Unmarshal(encoded, &r, jsonform.Tolerant)
		r.View.Detail, r.View.Result = r.Detail, r.Result
		return r.View, err
	}, "SELECT view FROM actions WHERE workspace_id = ? AND "+condition, append([]any{s.workspaceID}, args...)...)
}
