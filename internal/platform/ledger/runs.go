package ledger

import (
	"database/sql"
	"time"
)

// An ExecutionOwner is the one party that may execute a run's tool calls.
type ExecutionOwner string

// The execution owners.
const (
	OwnerRemote ExecutionOwner = "remote_workspace" // an agent decides, the bridge executes
	OwnerClient ExecutionOwner = "client"           // the gateway's caller executes; the bridge never does
	OwnerBridge ExecutionOwner = "bridge"           // the bridge drives a model through its own tools
)

// A Run is one grant's life, one gateway request, or one task that the bridge
// drives. Triggers refuse to change its workspace or its owner.
type Run struct {
	ID          string         `json:"id"`
	WorkspaceID string         `json:"workspace_id"`
	Owner       ExecutionOwner `json:"execution_owner"`
	Name        string         `json:"name"`
	Tier        string         `json:"tier"`
	Started     string         `json:"started"`
	Ended       string         `json:"ended,omitempty"`
}

// StartRun records the start of a run, with the events that explain it.
func (l *Ledger) StartRun(run Run, events ...Event) error {
	w, name := l.durable, l.Mask().Record(run.Name)
	if run.Owner == OwnerClient { // it executes nothing here, so like a read it need not wait for the disk
		w = l.quick
	}
	return l.update(w, func(tx *sql.Tx) error {
		_, err := tx.Exec("INSERT INTO runs (id, workspace_id, execution_owner, name, tier, started_at) VALUES (?, ?, ?, ?, ?, ?)",
			run.ID, run.WorkspaceID, run.Owner, name, run.Tier, Timestamp(time.Now()))
		return err
	}, events...)
}

// EndRun records the end of a run, with the events that explain it.
func (l *Ledger) EndRun(id string, events ...Event) error {
	return l.Update(func(tx *sql.Tx) error {
		_, err := tx.Exec("UPDATE runs SET ended_at = ? WHERE id = ?", Timestamp(time.Now()), id)
		return err
	}, events...)
}

// EndAbandonedRuns ends the runs that a crash left open, each at its last event.
func (l *Ledger) EndAbandonedRuns() error {
	return l.Update(func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE runs SET ended_at = coalesce(
			(SELECT time FROM event_log WHERE run_id = runs.id ORDER BY seq DESC LIMIT 1), started_at)
			WHERE ended_at IS NULL`)
		return err
	})
}

// Runs returns a workspace's latest runs, newest first. To
// go further back, pass the last one's Started as before.
func (l *Ledger) Runs(workspaceID, before string, limit int) ([]Run, error) {
	if before == "" {
		before = "9999"
	}
	return Collect(l.DB, func(rows *sql.Rows) (r Run, err error) {
		err = rows.Scan(&r.ID, &r.WorkspaceID, &r.Owner, &r.Name, &r.Tier, &r.Started, &r.Ended)
		return r, err
	}, `SELECT id, workspace_id, execution_owner, name, tier, started_at, coalesce(ended_at, '') FROM runs
		WHERE workspace_id = ? AND started_at < ?
		ORDER BY started_at DESC LIMIT ?`, workspaceID, before, limit)
}

// HasRun reports whether a run, live or ended, belongs to a workspace.
func (l *Ledger) HasRun(workspaceID, id string) (found bool, err error) {
	err = l.DB.QueryRow("SELECT EXISTS (SELECT 1 FROM runs WHERE id = ? AND workspace_id = ?)", id, workspaceID).Scan(&found)
	return found, err
}
