package operator

import (
	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/extension/tasks"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/tools"
)

// A Task is a task, with what its holder is doing now. It changes with the
// topic "tasks"; Report also with "grants", and Awaiting with "actions".
type Task struct {
	tasks.Task
	Report   tools.Progress `json:"report"`   // the holder's claim, while it runs
	Awaiting []string       `json:"awaiting"` // the holder's actions that wait for the operator
}

// Tasks returns the open workspace's tasks, oldest first.
func (o *Operator) Tasks() ([]Task, error) {
	return list(o, func(b *bridge.Bridge) (shown []Task, _ error) {
		tasks, err := b.Tasks.List()
		for _, task := range tasks {
			shown = append(shown, describeTask(b, task))
		}
		return shown, err
	})
}

// Task returns one task.
func (o *Operator) Task(id string) (Task, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return Task{}, err
	}
	task, err := b.Tasks.Get(id)
	return describeTask(b, task), err
}

// AddTask queues a task for the next agent that asks, or if it names a model, starts that model on it.
func (o *Operator) AddTask(order tasks.Order) (Task, error) {
	b, err := o.bridgeToInstruct()
	if err != nil {
		return Task{}, err
	}
	if order.Tier != "" {
		tier, err := access.ParseTier(order.Tier)
		if err != nil {
			return Task{}, err
		}
		order.Tier = string(tier)
	}
	return o.queueTask(b, order, func(order tasks.Order) (tasks.Task, error) { return b.Tasks.Add(order, o.by) })
}

// RequeueTask starts an interrupted, failed or cancelled task again from its beginning.
func (o *Operator) RequeueTask(id string) (Task, error) {
	b, err := o.bridgeToInstruct()
	if err != nil {
		return Task{}, err
	}
	task, err := b.Tasks.Get(id)
	if err != nil {
		return Task{}, err
	}
	return o.queueTask(b, task.Order, func(tasks.Order) (tasks.Task, error) { return b.Tasks.Requeue(id, o.by) })
}

// CancelTask ends a task. A model stops at once, with its pending actions; an agent is told at its next call.
func (o *Operator) CancelTask(id string) (Task, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return Task{}, err
	}
	task, err := b.Tasks.Cancel(id, o.by)
	return describeTask(b, task), err
}

// bridgeToInstruct is guarded as a widening is, because an agent takes a task as the operator's word.
func (o *Operator) bridgeToInstruct() (*bridge.Bridge, error) {
	if err := o.mayWiden(); err != nil {
		return nil, err
	}
	return o.host.Bridge()
}

func (o *Operator) queueTask(b *bridge.Bridge, order tasks.Order, queue func(tasks.Order) (tasks.Task, error)) (Task, error) {
	var task tasks.Task
	var err error
	if order.Model == "" {
		task, err = queue(order)
	} else {
		task, err = b.Drive(order, o.by, queue)
	}
	return describeTask(b, task), err
}

func describeTask(b *bridge.Bridge, task tasks.Task) Task {
	shown := Task{Task: task, Report: tools.Progress{Todos: []tools.Todo{}}, Awaiting: []string{}}
	if task.Status != tasks.Running {
		return shown
	}
	if grant, err := b.Registry.Grant(task.RunID); err == nil {
		shown.Report = b.Gate.Progress(grant)
	}
	for _, view := range b.Actions.Unfinished() {
		if view.OwnerID == task.RunID && view.Status == action.Pending {
			shown.Awaiting = append(shown.Awaiting, view.ID)
		}
	}
	return shown
}
