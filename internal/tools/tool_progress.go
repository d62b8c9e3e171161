package tools

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

const (
	maxTodos       = 50
	maxProgressLen = 2 << 10
)

// Progress is what an agent last said of its work. It is a claim, and so is no event: it is kept like output, until pruned.
type Progress struct {
	Message string `json:"message"`
	Todos   []Todo `json:"todos"`
	Time    string `json:"time"` // "" if it has said nothing
}

// A Todo is one item of an agent's plan.
type Todo struct {
	Text   string `json:"text"`
	Status string `json:"status,omitzero" enum:"pending,in_progress,done"`
}

type progressArgs struct {
	Message string `json:"message,omitzero"`
	Todos   []Todo `json:"todos,omitzero" help:"Replaces your whole list"`
}

var reportProgress = define(tool{
	Name: "report_progress", Description: "Shows the operator what you are doing, and your to-do list.", ReadOnly: true,
	tier: access.TierAsk,
}, func(_ context.Context, c *call, args progressArgs) (Result, error) {
	if len(args.Message) > maxProgressLen || len(args.Todos) > maxTodos ||
		slices.ContainsFunc(args.Todos, func(todo Todo) bool { return len(todo.Text) > maxProgressLen }) {
		return Result{}, fault.Newf(fault.TooLarge, "A report has at most %d to-dos, and 2 KiB in each text.", maxTodos).Hintf("Be briefer.")
	}
	c.session.mu.Lock() // so that a report with no list can't bring back the one that another has just replaced
	defer c.session.mu.Unlock()
	progress, err := c.progressOf(c.grant.ID)
	if err != nil {
		return Result{}, err
	}
	progress.Message, progress.Time = c.hide(args.Message), ledger.Timestamp(time.Now()) // it goes to disk
	if args.Todos != nil {
		progress.Todos = args.Todos
	}
	for i, todo := range args.Todos {
		progress.Todos[i].Text = c.hide(todo.Text)
	}
	if err := c.store(progressKey(c.grant.ID), progress); err != nil {
		return Result{}, err
	}
	c.Changes.Publish(notify.Grants)
	return Result{Content: Text("Shown to the operator.")}, nil
})

// Progress returns what a grant's agent, or the one that it took over from, last reported.
func (g *Gate) Progress(grant *access.Grant) Progress {
	progress, err := g.parts.progressOf(grant.ID)
	if err != nil { // the operator must still be shown the grant, to revoke it
		slog.Error("reading an agent's report", "grant", grant.ID, "error", err)
	}
	return progress
}
