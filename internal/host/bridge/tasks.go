package bridge

import (
	"arenabridge/internal/agent/modelrun"
	"arenabridge/internal/extension/tasks"
	"arenabridge/internal/platform/ledger"
)

func (b *Bridge) newRunner() *modelrun.Runner {
	return modelrun.New(modelrun.Config{
		WorkspaceID: b.Info.ID, Gateway: b.config.Gateway, Registry: b.Registry, Gate: b.Gate, Actions: b.Actions, Tasks: b.Tasks,
	})
}

// Drive starts a model on an order. queue puts its task in the queue, and is
// called only once the order is known to be good.
func (b *Bridge) Drive(order tasks.Order, by ledger.By, queue func(tasks.Order) (tasks.Task, error)) (tasks.Task, error) {
	b.reach.Lock()
	defer b.reach.Unlock()
	if err := b.admit(); err != nil {
		return tasks.Task{}, err
	}
	order, scope, err := b.runner.Prepare(order)
	if err == nil {
		err = CheckScope(scope)
	}
	if err != nil {
		return tasks.Task{}, err
	}
	task, err := queue(order)
	if err != nil {
		return tasks.Task{}, err
	}
	return b.runner.Start(task, WithServers(b.config.Servers, scope, scope.Tier), by)
}

// closeTasks waits for the tasks of the grants that have ended to be on the record.
func (b *Bridge) closeTasks() {
	b.runner.Wait()
	b.Tasks.Close()
}
