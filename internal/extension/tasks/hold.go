package tasks

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

// maxSilence is how long an agent may make no call before it counts as vanished.
const maxSilence = 30 * time.Minute

// A Holder is whoever works on a task. It has vanished once its context ends.
type Holder struct {
	ID, Name string
	Context  context.Context
	// Withdrawn is told when a task is taken from it: cancelled, or interrupted for its silence.
	Withdrawn func(Task, ledger.By)
	// Reaches reports whether an agent has a tier, and LastUse when it last called. A model needs neither.
	Reaches func(tier string) bool
	LastUse func() time.Time
}

func (h Holder) mayTake(t Task) bool { return t.Model == "" && (t.Tier == "" || h.Reaches(t.Tier)) }

type hold struct {
	Holder
	progress Progress
	released chan struct{}
}

type receipt struct{ holderID, key string }

// Take gives an agent the oldest task that its tier reaches, waiting for one
// for as long as wait, but taking none once ctx has ended. A repeat under the
// same key gets the same task, whatever has become of it.
func (q *Queue) Take(ctx context.Context, holder Holder, key string, wait time.Duration) (task Task, found bool, err error) {
	for timeout := time.After(wait); ; {
		q.lock()
		arrived := q.arrived
		if ctx.Err() == nil && holder.Context.Err() == nil {
			task, found, err = q.take(holder, key)
		}
		q.mu.Unlock()
		if found || err != nil {
			return task, found, err
		}
		select {
		case <-arrived:
		case <-timeout:
			return Task{}, false, nil
		case <-ctx.Done():
			return Task{}, false, nil
		}
	}
}

func (q *Queue) take(holder Holder, key string) (Task, bool, error) {
	keyed := receipt{holder.ID, key}
	if id, repeat := q.receipts[keyed]; repeat {
		task, err := q.get(id)
		return task, err == nil, err
	}
	queued, err := q.query("status = 'queued'")
	i := slices.IndexFunc(queued, holder.mayTake)
	if i < 0 {
		return Task{}, false, err
	}
	task, err := q.hand(queued[i], holder, ledger.ByAgent)
	if err == nil && key != "" {
		q.receipts[keyed] = task.ID
		context.AfterFunc(holder.Context, func() {
			q.lock()
			defer q.mu.Unlock()
			delete(q.receipts, keyed)
		})
	}
	return task, err == nil, err
}

// Assign gives one queued task to a holder.
func (q *Queue) Assign(id string, holder Holder) (Task, error) {
	q.lock()
	defer q.mu.Unlock()
	task, err := q.get(id)
	if err != nil {
		return Task{}, err
	}
	if task.Status != Queued {
		return Task{}, errEnded.With("id", id).With("status", task.Status)
	}
	return q.hand(task, holder, ledger.ByBridge)
}

// Transfer gives a holder's tasks to its successor, but for those that need a higher tier.
func (q *Queue) Transfer(holderID string, successor Holder) error {
	q.lock()
	defer q.mu.Unlock()
	running, err := q.query("status = 'running'")
	for _, task := range running {
		if task.RunID == holderID && successor.mayTake(task) {
			_, failure := q.hand(task, successor, ledger.ByBridge)
			err = errors.Join(err, failure)
		}
	}
	return err
}

func (q *Queue) hand(task Task, holder Holder, by ledger.By) (Task, error) {
	if task.Status != Running {
		task.Status, task.Started = Running, now()
	}
	task.Holder, task.RunID = holder.Name, holder.ID
	if err := q.save(task, TaskTaken, by); err != nil {
		return Task{}, err
	}
	q.release(task.ID)
	q.held[task.ID] = &hold{Holder: holder, released: make(chan struct{})}
	go q.watch(task.ID, q.held[task.ID])
	return task, nil
}

// Held returns the ids of the tasks that a holder has yet to finish.
func (q *Queue) Held(holderID string) []string {
	q.lock()
	defer q.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(q.held)), func(id string) bool { return q.held[id].ID != holderID })
}

// Report shows the operator how far a task's holder has got.
func (q *Queue) Report(id, holderID string, progress Progress) {
	q.lock()
	defer q.mu.Unlock()
	if held := q.held[id]; held != nil && held.ID == holderID {
		held.progress = progress
		q.changes.Publish(Topic)
	}
}

// Finish ends a task with its holder's result, as failed if failure is not
// nil. A holder that fell silent may still finish, until the task is requeued.
func (q *Queue) Finish(id string, holder Holder, result string, failure error) error {
	if len(result) > maxResult {
		return fault.Newf(fault.TooLarge, "The result is over the limit of 64 KiB.").Hintf("Send a summary.")
	}
	q.lock()
	defer q.mu.Unlock()
	task, err := q.get(id)
	switch {
	case err != nil:
		return err
	case task.RunID != holder.ID || holder.Context.Err() != nil:
		return fault.Newf(fault.Forbidden, "You do not hold the task %s.", id).Hintf("Take one with next_task.")
	case task.Status == Done && task.Result == result:
		return nil // a repeat whose first answer was lost
	case task.Status != Running && task.Status != Interrupted:
		return fault.Newf(fault.Conflict, "The task %s is already %s, so this result was not kept.", id, task.Status).Hintf("Do no more work on it.")
	}
	status, by := Done, ledger.ByAgent
	if failure != nil {
		status = Failed
	}
	if task.Model != "" {
		by = ledger.ByBridge
	}
	task.Result = result
	_, err = q.end(task, status, failure, by)
	return err
}

// watch interrupts a task when its holder vanishes.
func (q *Queue) watch(id string, held *hold) {
	for checks := time.Tick(time.Minute); ; {
		select {
		case <-held.released:
			return
		case <-held.Context.Done():
		case <-checks:
		}
		q.lock()
		if q.held[id] == held && held.LastUse != nil && time.Since(held.LastUse()) >= maxSilence {
			held.Withdrawn(q.interrupt(id, errSilent), ledger.ByBridge)
		}
		q.mu.Unlock()
	}
}

// lock takes the lock, and first interrupts the tasks whose holders have
// ended, so that none is ever seen as running after its grant.
func (q *Queue) lock() {
	q.mu.Lock()
	for id, held := range q.held {
		if held.Context.Err() != nil {
			q.interrupt(id, errVanished)
		}
	}
}

func (q *Queue) interrupt(id string, cause error) Task {
	task, err := q.get(id)
	if err == nil {
		_, err = q.end(task, Interrupted, cause, ledger.ByBridge)
	}
	if err != nil { // the next Open mends it
		slog.Error("recording an interrupted task", "task", id, "error", err)
		q.release(id)
	}
	task.ID, task.Status = id, Interrupted
	return task
}

func (q *Queue) release(id string) {
	if held := q.held[id]; held != nil {
		close(held.released)
		delete(q.held, id)
	}
}

// UnderWay returns how many tasks are being worked on.
func (q *Queue) UnderWay() int {
	q.lock()
	defer q.mu.Unlock()
	return len(q.held)
}
