package ledger

import "database/sql"

// maxLineage bounds how many predecessors a grant's notes reach back through.
const maxLineage = 32

// ResumeRun reopens a run that had ended, with the events that explain it.
func (l *Ledger) ResumeRun(id string, events ...Event) error {
	return l.Update(func(tx *sql.Tx) error {
		_, err := tx.Exec("UPDATE runs SET ended_at = NULL WHERE id = ?", id)
		return err
	}, events...)
}

// Lineage returns a grant's id, then that of the grant whose work it took over,
// and so on. It is empty if the workspace never had that grant.
func (l *Ledger) Lineage(workspaceID, grantID string) (ids []string, err error) {
	for grantID != "" && len(ids) < maxLineage {
		first, err := l.Events(Query{RunID: grantID, Limit: 1})
		if err != nil || len(first) == 0 || first[0].Type != GrantIssued || first[0].WorkspaceID != workspaceID {
			return ids, err
		}
		ids, grantID = append(ids, grantID), first[0].Target
	}
	return ids, nil
}

// ChangedBy returns the files that a run's actions changed, the latest first. What was undone is left out.
func (l *Ledger) ChangedBy(runID string) ([]string, error) {
	return Collect(l.DB, func(rows *sql.Rows) (path string, err error) {
		err = rows.Scan(&path)
		return path, err
	}, `SELECT path.value FROM actions a
		JOIN event_log e ON e.action_id = a.id AND e.action_id <> '' AND e.type = ?2, json_each(e.details, '$.paths') path
		WHERE a.owner_id = ?1 AND `+stands+`
		GROUP BY 1 ORDER BY max(e.seq) DESC, 1`, runID, ActionFinished)
}

// NoteBlob stores some JSON, masked, without waiting for the disk. It outlasts a kill, and
// reaches the disk no later than the next event that is synced.
func (l *Ledger) NoteBlob(key string, data []byte) error {
	data, err := l.Mask().RecordJSON(data)
	if err != nil {
		return err
	}
	return l.update(l.quick, func(tx *sql.Tx) error { return PutBlob(tx, key, data) })
}

// AgentRuns returns a workspace's latest runs by agents other than the one named, newest first.
func (l *Ledger) AgentRuns(workspaceID, except string, limit int) ([]Run, error) {
	return Collect(l.DB, func(rows *sql.Rows) (r Run, err error) {
		r.WorkspaceID, r.Owner = workspaceID, OwnerRemote
		err = rows.Scan(&r.ID, &r.Name, &r.Tier, &r.Started, &r.Ended)
		return r, err
	}, `SELECT id, name, tier, started_at, coalesce(ended_at, '') FROM runs
		WHERE workspace_id = ? AND execution_owner = ? AND name <> ? ORDER BY started_at DESC LIMIT ?`, workspaceID, OwnerRemote, except, limit)
}
