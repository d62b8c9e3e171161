package tasks

import (
	"database/sql"
	"encoding/json/v2"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/ledger"
)

// A Status is a place in a task's life.
type Status string

// The statuses.
const (
	Queued      Status = "queued"
	Running     Status = "running"
	Done        Status = "done"
	Failed      Status = "failed"
	Cancelled   Status = "cancelled"
	Interrupted Status = "interrupted" // its holder vanished, perhaps with the work half done
)

// The events of a task. They name it, and hold neither its text nor its result.
const (
	TaskQueued   ledger.Type = "task.queued"
	TaskTaken    ledger.Type = "task.taken"
	TaskFinished ledger.Type = "task.finished" // Status says how
)

// An Order is what the operator asks for.
type Order struct {
	Text string `json:"text"`
	// Tier is the lowest that an agent needs to take the task, or the one that its model runs at.
	Tier string `json:"tier,omitempty"`
	// Model, if set, is the alias of the model that the bridge drives. The fields below need it.
	Model     string `json:"model,omitempty"`
	Commands  string `json:"commands,omitempty"`
	MaxSteps  *int   `json:"max_steps,omitzero"` // nil asks for the default, and a model's task has both
	MaxTokens *int   `json:"max_tokens,omitzero"`
}

// A Task is an order, and what has become of it.
type Task struct {
	ID string `json:"id"`
	Order
	Status   Status       `json:"status"`
	Result   string       `json:"result"`           // the holder's claim
	Error    *fault.Error `json:"error,omitzero"`   // why it failed or was interrupted
	Holder   string       `json:"holder,omitempty"` // the agent's name: its own claim
	RunID    string       `json:"run_id,omitempty"` // the holder's grant
	Progress Progress     `json:"progress"`
	Created  string       `json:"created"`
	Started  string       `json:"started,omitempty"`
	Ended    string       `json:"ended,omitempty"`
}

// Progress is how far a model has got. It is zero for an agent's task.
type Progress struct {
	Steps     int           `json:"steps"` // requests to the model
	Tokens    int           `json:"tokens"`
	Estimated bool          `json:"estimated"`         // the model reported no usage, so Tokens is a guess
	Tool      string        `json:"tool,omitempty"`    // the call under way; "" while the model thinks
	Message   string        `json:"message,omitempty"` // what the model last said
	Retry     *Retry        `json:"retry,omitzero"`
	Warning   *fault.Notice `json:"warning,omitzero"` // why its work may be unsound
}

// A Retry is a pause before a model that was busy or failing is asked again.
type Retry struct {
	Cause *fault.Error `json:"cause"`
	At    string       `json:"at"`
}

func now() string { return ledger.Timestamp(time.Now()) }

// save writes a task and the event that explains it, together or not at all.
func (q *Queue) save(task Task, what ledger.Type, by ledger.By) error {
	view, err := json.Marshal(task, jsonform.Stable)
	if err == nil {
		view, err = q.ledger.Mask().RecordJSON(view)
	}
	if err != nil {
		return err
	}
	details := ledger.Details{Target: task.ID, Status: string(task.Status), Tier: task.Tier, Model: task.Model, Name: task.Holder}
	err = q.ledger.Update(func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT INTO tasks (id, workspace_id, status, created_at, view) VALUES (?, ?, ?, ?, ?)
			ON CONFLICT (id) DO UPDATE SET status = excluded.status, view = excluded.view`,
			task.ID, q.workspaceID, task.Status, task.Created, string(view))
		return err
	}, ledger.Event{Type: what, By: by, WorkspaceID: q.workspaceID, RunID: task.RunID, Details: details})
	q.changes.Publish(Topic)
	return err
}

// query returns this workspace's tasks that meet a condition, oldest first.
func (q *Queue) query(condition string, args ...any) ([]Task, error) {
	return ledger.Collect(q.ledger.DB, func(rows *sql.Rows) (task Task, err error) {
		var view []byte
		if err = rows.Scan(&view); err == nil {
			err = json.Unmarshal(view, &task, jsonform.Tolerant)
		}
		if held := q.held[task.ID]; held != nil {
			task.Progress = held.progress
		}
		return task, err
	}, "SELECT view FROM tasks WHERE ("+condition+") AND workspace_id = ? ORDER BY rowid", append(args, q.workspaceID)...)
}

func (q *Queue) get(id string) (Task, error) {
	tasks, err := q.query("id = ?", id)
	if err != nil {
		return Task{}, err
	}
	if len(tasks) == 0 {
		return Task{}, errNoSuchTask.With("id", id)
	}
	return tasks[0], nil
}
