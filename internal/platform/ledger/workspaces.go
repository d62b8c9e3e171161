package ledger

import (
	"database/sql"
	"path/filepath"
	"time"
)

// A Workspace is a folder that history belongs to.
type Workspace struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	Name string `json:"name"`
}

// Workspace returns the workspace at a real, absolute path, adding it if it is new.
func (l *Ledger) Workspace(path string) (Workspace, error) {
	w := Workspace{Path: path, Name: filepath.Base(path)}
	err := l.Update(func(tx *sql.Tx) error {
		return tx.QueryRow("INSERT INTO workspaces (id, path) VALUES (?, ?) ON CONFLICT (path) DO UPDATE SET path = path RETURNING id",
			NewID("ws"), path).Scan(&w.ID)
	})
	return w, err
}

// Remember records that w is being served, which makes it the most recent.
func (l *Ledger) Remember(w Workspace, by By) error {
	return l.Update(func(tx *sql.Tx) error {
		_, err := tx.Exec("UPDATE workspaces SET opened_at = ? WHERE id = ?", Timestamp(time.Now()), w.ID)
		return err
	}, Event{Type: WorkspaceOpened, By: by, WorkspaceID: w.ID, Name: w.Path})
}

// Recent returns the workspaces last served, most recent first.
func (l *Ledger) Recent(limit int) ([]Workspace, error) {
	return Collect(l.DB, func(rows *sql.Rows) (w Workspace, err error) {
		err = rows.Scan(&w.ID, &w.Path)
		w.Name = filepath.Base(w.Path)
		return w, err
	}, "SELECT id, path FROM workspaces WHERE opened_at IS NOT NULL ORDER BY opened_at DESC LIMIT ?", limit)
}
