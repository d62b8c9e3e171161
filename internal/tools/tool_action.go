package tools

import (
	"cmp"
	"context"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/platform/ledger"
)

type waitArgs struct {
	ID       string `json:"id"`
	Offset   *int   `json:"offset,omitzero" help:"0 reads the output or diff again"`
	Encoding string `json:"encoding,omitzero" help:"Reads output again as this"`
	Waiting
}

var waitFor = define(tool{
	Name:        "wait_for",
	Description: "Waits for a pending or running action, and gives its outcome or new output. Repeat until it ends.",
	ReadOnly:    true,
	tier:        access.TierAsk,
}, func(_ context.Context, c *call, args waitArgs) (Result, error) {
	view, err := c.own(args.ID)
	if err != nil {
		return Result{}, err
	}
	c.Actions.Join(view.ID)
	switch job, offset := c.Commands.Job(terminalOf(view)), *cmp.Or(args.Offset, new(0)); {
	case args.Encoding != "" && job != nil:
		return follow{id: view.ID, offset: offset, inTurn: offset > 0, encoding: args.Encoding}.result()
	case offset > 0 && job.Backlog(offset): // there is a page to give already
		return follow{id: view.ID, offset: offset, inTurn: true}.result()
	case args.Offset == nil:
		return follow{id: view.ID, wait: args.duration(), offset: job.Unread()}.result()
	case view.Kind == action.KindPatch:
		return follow{id: view.ID, offset: *args.Offset, diff: true}.result()
	default:
		return follow{id: view.ID, wait: args.duration(), offset: *args.Offset}.result()
	}
})

type cancelArgs struct {
	ID string `json:"id"`
}

var cancelAction = define(tool{
	Name: "cancel_action", Description: "Withdraws a pending action, or ends a running command.", Destructive: true,
	tier: access.TierAsk,
}, func(_ context.Context, c *call, args cancelArgs) (Result, error) {
	if _, err := c.own(args.ID); err != nil {
		return Result{}, err
	}
	view, err := c.Actions.Cancel(args.ID, ledger.ByAgent)
	if err != nil {
		return Result{}, err
	}
	return follow{id: view.ID, offset: c.Commands.Job(view.ID).Unread()}.result()
})

// own returns one of the grant's actions. Another's looks like one that doesn't exist.
func (c *call) own(id string) (action.View, error) {
	view, err := c.Actions.Get(id)
	if err == nil && view.OwnerID != c.grant.ID && !c.grant.Succeeds(view) {
		return action.View{}, action.ErrNotFound.With("id", id)
	}
	return view, err
}
