package ledger

import (
	"database/sql"
	"encoding/json/v2"
	"slices"
)

// A Relation is what an event says of one file.
type Relation string

// The relations.
const (
	WasShown    Relation = "shown"    // its content, whole or in part, went to an agent or a model
	WasRefused  Relation = "refused"  // it was asked for in vain
	WasProposed Relation = "proposed" // a patch to it was proposed
	WasChanged  Relation = "changed"  // a patch changed it, or it changed while a command ran
	WasRestored Relation = "restored" // such a change was undone
)

// relation is the SQL for the Relation of the event e to one of its paths, or NULL.
//
// A patch that was refused for one file quotes no other, although older ledgers list those that it had loaded.
const relation = `CASE
	WHEN e.type = 'content.shown' THEN 'shown'
	WHEN e.type = 'tool.called' AND (e.details ->> 'code' IS NULL OR e.details ->> 'refused' IS NULL) THEN 'shown'
	WHEN e.type = 'action.proposed' AND EXISTS (SELECT 1 FROM earlier_diffs d WHERE d.seq = e.seq AND d.path = path.value) THEN 'shown'
	WHEN e.type = 'action.proposed' THEN 'proposed'
	WHEN e.type IN ('action.finished', 'redo.finished') THEN 'changed'
	WHEN e.type = 'undo.finished' THEN 'restored'
END`

// stands is the SQL for whether the change that the event e made to one of its paths has not been undone, alone or with the rest.
const stands = `((SELECT status FROM actions WHERE id = e.action_id) IS NOT 'undone' AND (
	SELECT u.type FROM event_log u, json_each(u.details, '$.paths') p
	WHERE u.action_id = e.action_id AND u.action_id <> '' AND u.type IN ('undo.finished', 'redo.finished') AND p.value = path.value
	ORDER BY u.seq DESC LIMIT 1) IS NOT 'undo.finished')`

// A SeenFile is a file whose content reached an agent, or that one changed.
type SeenFile struct {
	Path    string `json:"path"`    // as it was on disk, with links resolved
	Reads   int    `json:"reads"`   // how many answers held some of it
	Changed bool   `json:"changed"` // by an action that has not been undone
	Last    string `json:"last"`    // when it was last shown, or if it never was, changed
}

// SeenFiles returns, by path, the files of a workspace that some runs were shown or changed. Nil stands for all its runs.
func (l *Ledger) SeenFiles(workspaceID string, runIDs []string) ([]SeenFile, error) {
	runs, args := "SELECT id FROM runs WHERE workspace_id = ?1", []any{workspaceID}
	if runIDs != nil {
		list, err := json.Marshal(runIDs)
		if err != nil {
			return nil, err
		}
		runs, args = "SELECT value FROM json_each(?2)", append(args, string(list))
	}
	return Collect(l.DB, func(rows *sql.Rows) (f SeenFile, err error) {
		err = rows.Scan(&f.Path, &f.Reads, &f.Changed, &f.Last)
		return f, err
	}, `SELECT path, sum(relation = 'shown'), max(relation = 'changed'), coalesce(max(time) FILTER (WHERE relation = 'shown'), max(time)) FROM (
			SELECT path.value AS path, e.time, `+relation+` AS relation, e.type = 'action.finished' AND `+stands+` AS stands
			FROM event_log e, json_each(e.details, '$.paths') path
			WHERE e.run_id IN (`+runs+`) AND e.workspace_id = ?1)
		WHERE relation = 'shown' OR stands
		GROUP BY path ORDER BY path`, args...)
}

// A FileEvent is one event in the history of a file.
type FileEvent struct {
	Seq      int64    `json:"seq"`
	Time     string   `json:"time"`
	Relation Relation `json:"relation"`
	Kind     string   `json:"kind,omitempty"` // of the action, if it is about one
	RunID    string   `json:"run_id"`
	Agent    string   `json:"agent"`
}

// A FileHistory is what the ledger says of one file.
type FileHistory struct {
	Shown  int         `json:"shown"`  // how many answers ever held some of it
	Latest []FileEvent `json:"latest"` // oldest first
}

// FileHistory returns the history of a workspace's file, with at most limit of its events.
func (l *Ledger) FileHistory(workspaceID, path string, limit int) (FileHistory, error) {
	var history FileHistory
	// Looking for the text first spares nearly every event from being parsed.
	const mentions = `r.workspace_id = ?1 AND e.run_id = r.id AND instr(e.details, ?3) AND path.value = ?2`
	latest, err := Collect(l.DB, func(rows *sql.Rows) (e FileEvent, err error) {
		err = rows.Scan(&e.Seq, &e.Time, &e.Relation, &e.Kind, &e.RunID, &e.Agent, &history.Shown)
		return e, err
	}, `SELECT seq, time, relation, coalesce(details ->> 'kind', ''), run_id, name, sum(relation = 'shown') OVER () FROM (
			SELECT e.*, r.name, `+relation+` AS relation FROM runs r CROSS JOIN event_log e, json_each(e.details, '$.paths') path WHERE `+mentions+`
			UNION ALL
			SELECT e.*, r.name, 'refused' FROM runs r CROSS JOIN event_log e, json_each(e.details, '$.refused') path WHERE `+mentions+`)
		WHERE relation IS NOT NULL ORDER BY seq DESC LIMIT ?4`, workspaceID, path, asStored(path), limit)
	slices.Reverse(latest)
	history.Latest = latest
	return history, err
}
