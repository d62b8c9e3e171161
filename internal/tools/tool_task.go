package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/extension/tasks"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

// taskTools are for agents. A model that the bridge drives has its one task already.
func taskTools(grant *access.Grant) []tool {
	if grant.Origin == access.Driven {
		return nil
	}
	return []tool{nextTask, finishTask}
}

var nextTask = define(tool{
	Name: "next_task", Description: "Takes the next task that the operator has queued, waiting for one. Answer it with finish_task.",
	tier: access.TierAsk,
	// The queue recognises a repeat itself, so that even a keyed wait can end with its connection.
	pure: always,
}, func(ctx context.Context, c *call, args Waiting) (Result, error) {
	ctx, cancel := c.gate.UntilMessage(ctx, c.grant)
	defer cancel()
	if c.request.Connection != nil {
		defer context.AfterFunc(c.request.Connection, cancel)()
	}
	task, found, err := c.Tasks.Take(ctx, c.gate.holder(c.grant), c.request.IdempotencyKey, args.duration())
	if err != nil {
		return Result{}, err
	}
	var reminder string
	if held := slices.DeleteFunc(c.Tasks.Held(c.grant.ID), func(id string) bool { return id == task.ID }); len(held) > 0 {
		reminder = "[Taken earlier, and not yet finished: " + strings.Join(held, ", ") + ".]"
	}
	if !found {
		return Result{Content: Text(paragraphs("No task is queued for you. Call next_task again to go on waiting.", reminder))}, nil
	}
	c.audit.Target = task.ID
	if task.Status != tasks.Running || task.RunID != c.grant.ID {
		return Result{}, fault.Newf(fault.Conflict, "That Idempotency-Key took %s, which you no longer hold.", task.ID).Hintf("Use a new key for a new call.")
	}
	heading := fmt.Sprintf("Task %s, from the operator. When it is done, call finish_task with that id.", task.ID)
	return Result{Content: Text(paragraphs(heading, task.Text, reminder)), Meta: Meta{ID: task.ID}}, nil
})

type finishArgs struct {
	ID     string `json:"id"`
	Result string `json:"result" help:"What you did or found, for the operator"`
}

var finishTask = define(tool{
	Name: "finish_task", Description: "Ends a task that you took.",
	tier: access.TierAsk,
}, func(_ context.Context, c *call, args finishArgs) (Result, error) {
	if err := c.Tasks.Finish(args.ID, c.gate.holder(c.grant), args.Result, nil); err != nil {
		return Result{}, err
	}
	c.audit.Target = args.ID
	return Result{Content: Text("The operator has your result. next_task gives the next one."), Meta: Meta{ID: args.ID}}, nil
})

func (g *Gate) holder(grant *access.Grant) tasks.Holder {
	return tasks.Holder{
		ID: grant.ID, Name: grant.Name, Context: grant.Context(),
		LastUse: func() time.Time { return cmp.Or(grant.LastUse(), grant.Created) },
		Reaches: func(tier string) bool { return grant.Tier.Includes(access.Tier(tier)) },
		Withdrawn: func(task tasks.Task, _ ledger.By) {
			if task.Status == tasks.Cancelled {
				g.Tell(grant, fmt.Sprintf("The operator cancelled %s. Stop working on it.", task.ID))
			} else {
				g.Tell(grant, fmt.Sprintf("You were silent for so long that %s was marked interrupted. Ask the operator before doing more of it.", task.ID))
			}
		},
	}
}
