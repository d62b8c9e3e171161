// Package tasks keeps the work that the operator queues for one workspace.
//
//	queued ──take──▶ running ──▶ done, failed, cancelled, interrupted
//	   ▲                                    │
//	   └──────── the operator requeues ─────┘
//
// A task has one holder at a time, and is never handed out again unless the
// operator says so: a holder that vanished may have done half of it. The
// package knows an opaque [Holder], be it an agent or a model that the bridge drives.
package tasks

import (
	"strings"
	"sync"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

// Topic is published when a task is added, changes or makes progress.
const Topic notify.Topic = "tasks"

const (
	maxText   = 60 << 10 // so that a task fits in one answer
	maxResult = 64 << 10
	maxQueued = 1000
)

var (
	errNoSuchTask = fault.Define(fault.NotFound, "mailbox.no_such_task",
		"This folder has no task with the id {id}.", "Check the id. `arenabridge tasks list` shows them.")
	errEmpty    = fault.Define(fault.Invalid, "mailbox.empty", "The task has no text.", "Say what should be done.")
	errTooLarge = fault.Define(fault.TooLarge, "mailbox.too_large",
		"The task's text is over the limit of 60 KiB.", "Put the details in a file of the project, and name that file.")
	errNeedsModel = fault.Define(fault.Invalid, "mailbox.needs_model",
		"A command mode and limits apply only to a task that is given to a model.", "Name a model, or leave them out.")
	errFull = fault.Define(fault.Busy, "mailbox.full",
		"{limit} tasks are queued, which is the limit.", "Cancel some, or let an agent take them.")
	errEnded = fault.Define(fault.Conflict, "mailbox.ended",
		"The task {id} has already ended: it is {status}.", "There is nothing to cancel.")
	errNoRequeue = fault.Define(fault.Conflict, "mailbox.no_requeue",
		"The task {id} is {status}.", "Only an interrupted, failed or cancelled task can be requeued.")
	errVanished = fault.Define(fault.Unavailable, "mailbox.vanished",
		"The task's holder lost its grant, or ArenaBridge closed, before it was finished.", "Check what was already done, then requeue it if you wish.")
	errSilent = fault.Define(fault.Unavailable, "mailbox.silent",
		"The task's holder has made no call for 30 minutes.", "Check what was already done, then requeue it if you wish.")
)

// A Queue holds one workspace's tasks.
type Queue struct {
	ledger      *ledger.Ledger
	workspaceID string
	changes     *notify.Hub

	mu       sync.Mutex
	held     map[string]*hold   // by task
	receipts map[receipt]string // the task that each keyed request was given
	arrived  chan struct{}      // closed, and replaced, when a task is queued
}

// Open returns a workspace's queue. What a crash left under way becomes interrupted.
func Open(l *ledger.Ledger, workspaceID string, changes *notify.Hub) (*Queue, error) {
	q := &Queue{
		ledger: l, workspaceID: workspaceID, changes: changes,
		held: map[string]*hold{}, receipts: map[receipt]string{}, arrived: make(chan struct{}),
	}
	changes.Publish(Topic)
	abandoned, err := q.query("status = 'running' OR status = 'queued' AND view ->> 'model' IS NOT NULL")
	for _, task := range abandoned {
		if _, err := q.end(task, Interrupted, errVanished, ledger.ByBridge); err != nil {
			return nil, err
		}
	}
	return q, err
}

// Close records as interrupted the tasks whose holders have ended, as all should have by now.
func (q *Queue) Close() {
	q.lock()
	defer q.mu.Unlock()
	q.changes.Publish(Topic)
}

// Add queues a task.
func (q *Queue) Add(order Order, by ledger.By) (Task, error) {
	if strings.TrimSpace(order.Text) == "" {
		return Task{}, errEmpty
	}
	if order.Model == "" && (order.Commands != "" || order.MaxSteps != nil || order.MaxTokens != nil) {
		return Task{}, errNeedsModel
	}
	if len(order.Text) > maxText {
		return Task{}, errTooLarge
	}
	q.lock()
	defer q.mu.Unlock()
	return q.enqueue(Task{ID: ledger.NewID("task"), Order: order, Created: now()}, by)
}

// Requeue queues again a task that ended unfinished.
func (q *Queue) Requeue(id string, by ledger.By) (Task, error) {
	q.lock()
	defer q.mu.Unlock()
	task, err := q.get(id)
	if err != nil {
		return Task{}, err
	}
	if task.Status != Interrupted && task.Status != Failed && task.Status != Cancelled {
		return Task{}, errNoRequeue.With("id", id).With("status", task.Status)
	}
	return q.enqueue(Task{ID: id, Order: task.Order, Created: task.Created}, by)
}

func (q *Queue) enqueue(task Task, by ledger.By) (Task, error) {
	var queued int
	if err := q.ledger.DB.QueryRow("SELECT count(*) FROM tasks WHERE workspace_id = ? AND status = 'queued'", q.workspaceID).Scan(&queued); err != nil {
		return Task{}, err
	}
	if queued >= maxQueued {
		return Task{}, errFull.With("limit", maxQueued)
	}
	task.Status = Queued
	if err := q.save(task, TaskQueued, by); err != nil {
		return Task{}, err
	}
	close(q.arrived)
	q.arrived = make(chan struct{})
	return task, nil
}

// Cancel ends a task that is queued, running or interrupted, and tells its holder.
func (q *Queue) Cancel(id string, by ledger.By) (Task, error) {
	task, held, err := q.cancel(id, by)
	if held != nil && err == nil {
		held.Withdrawn(task, by)
	}
	return task, err
}

func (q *Queue) cancel(id string, by ledger.By) (Task, *hold, error) {
	q.lock()
	defer q.mu.Unlock()
	task, err := q.get(id)
	if err != nil {
		return Task{}, nil, err
	}
	if task.Status != Queued && task.Status != Running && task.Status != Interrupted {
		return Task{}, nil, errEnded.With("id", id).With("status", task.Status)
	}
	held := q.held[id]
	task, err = q.end(task, Cancelled, nil, by)
	return task, held, err
}

// Get returns one task.
func (q *Queue) Get(id string) (Task, error) {
	q.lock()
	defer q.mu.Unlock()
	return q.get(id)
}

// List returns every task, oldest first.
func (q *Queue) List() ([]Task, error) {
	q.lock()
	defer q.mu.Unlock()
	return q.query("TRUE")
}

func (q *Queue) end(task Task, status Status, cause error, by ledger.By) (Task, error) {
	task.Status, task.Error, task.Ended, task.Progress.Tool = status, fault.From(cause), now(), ""
	if err := q.save(task, TaskFinished, by); err != nil {
		return Task{}, err
	}
	q.release(task.ID)
	return task, nil
}
