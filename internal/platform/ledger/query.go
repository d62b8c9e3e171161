package ledger

import (
	"database/sql"
	"encoding/json/v2"
	"slices"
	"strings"

	"arenabridge/internal/platform/jsonform"
)

// MaxPage is the most events that one query returns.
const MaxPage = 1000

// A Query selects a page of events. Zero fields select everything.
type Query struct {
	Since    int64  `json:"since,omitzero"`  // only events after this seq
	Before   int64  `json:"before,omitzero"` // only events before this seq
	Latest   bool   `json:"latest,omitzero"` // take the page from the end, not the start
	Limit    int    `json:"limit,omitzero"`
	Type     string `json:"type,omitempty"` // a type or its beginning, such as "action."
	RunID    string `json:"run_id,omitempty"`
	ActionID string `json:"action_id,omitempty"`
	// WorkspaceID leaves out the events of other workspaces. Those of none, such as a change of settings, stay.
	WorkspaceID string `json:"workspace_id,omitempty"`
	Text        string `json:"text,omitempty"` // found anywhere in the event, whatever its ASCII case
}

// Events returns the page that q selects, oldest first.
func (l *Ledger) Events(q Query) ([]Event, error) {
	conditions, args := []string{"seq > ?"}, []any{q.Since}
	where := func(wanted bool, condition string, arg any) {
		if wanted {
			conditions, args = append(conditions, condition), append(args, arg)
		}
	}
	where(q.Before > 0, "seq < ?", q.Before)
	where(q.Type != "", "instr(type, ?) = 1", q.Type)
	// The first three letters have an index, which keeps the events in order as one on the whole type would not.
	where(len(q.Type) >= 3 && q.RunID == "" && q.ActionID == "", "substr(type, 1, 3) = substr(?, 1, 3)", q.Type)
	where(q.WorkspaceID != "", "workspace_id IN (?, '')", q.WorkspaceID)
	where(q.RunID != "", "run_id = ?", q.RunID)
	where(q.ActionID != "", "action_id <> '' AND action_id = ?", q.ActionID)
	where(q.Text != "", "instr(lower(concat_ws(' ', type, actor, door, run_id, action_id, details)), lower(?))", asStored(q.Text))
	order := " ORDER BY seq"
	if q.Latest {
		order += " DESC"
	}
	if q.Limit <= 0 || q.Limit > MaxPage {
		q.Limit = MaxPage
	}
	events, err := Collect(l.DB, scanEvent,
		"SELECT "+eventColumns+" FROM event_log WHERE "+strings.Join(conditions, " AND ")+order+" LIMIT ?", append(args, q.Limit)...)
	for i := range events {
		events[i].Details = events[i].masked(l.Mask())
	}
	if q.Latest {
		slices.Reverse(events)
	}
	return events, err
}

// asStored spells text as it would stand inside a JSON string.
func asStored(text string) string {
	quoted, _ := json.Marshal(text, jsonform.Stable) // a string always marshals
	return string(quoted[1 : len(quoted)-1])
}

func scanEvent(rows *sql.Rows) (Event, error) {
	var r row
	if err := rows.Scan(r.fields()...); err != nil {
		return Event{}, err
	}
	err := json.Unmarshal([]byte(r.details), &r.Details, jsonform.Tolerant)
	return r.Event, err
}
