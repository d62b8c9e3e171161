// Package modelrun drives a configured model through the bridge's own tools: the
// run whose execution owner is the bridge.
//
// It is a plain loop: ask the model, make the calls that it proposes, give it
// the answers, until it proposes none. The model gets a grant like any agent's,
// and its calls pass the same gate and wait for the same approvals. Ending that
// grant, by Cancel, Revoke or Stop, ends the run and all that it has under way.
package modelrun

import (
	"cmp"
	"log/slog"
	"slices"
	"sync"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/agent/gateway"
	"arenabridge/internal/extension/tasks"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/tools"
)

const (
	defaultSteps  = 50
	maxSteps      = 1000
	defaultTokens = 1_000_000
	maxTokens     = 1_000_000_000
	maxRuns       = 8
)

var (
	errLimit = fault.Define(fault.Invalid, "runner.limit", "{field} can't be {value}.", "Use a whole number from 1 to {max}.")
	errBusy  = fault.Define(fault.Busy, "runner.busy",
		"Models are already working on {limit} tasks here, which is the limit.", "Let one finish, or cancel one.")
)

// Config is what a [Runner] works with.
type Config struct {
	WorkspaceID string
	Gateway     *gateway.Gateway
	Registry    *access.Registry
	Gate        *tools.Gate
	Actions     *action.Engine
	Tasks       *tasks.Queue
}

// A Runner drives the model tasks of one workspace.
type Runner struct {
	config Config
	runs   sync.WaitGroup
}

// New returns a runner with nothing under way.
func New(config Config) *Runner { return &Runner{config: config} }

// Prepare checks that an order can be run now. It returns the order with its
// defaults filled in, and the scope that it asks for.
func (r *Runner) Prepare(order tasks.Order) (tasks.Order, access.Scope, error) {
	model, err := r.config.Gateway.Model(order.Model)
	if err != nil {
		return order, access.Scope{}, err
	}
	scope, err := access.ParseScope(cmp.Or(order.Tier, string(access.TierCode)), order.Commands)
	order.Model, order.Tier, order.Commands = model.Alias, string(scope.Tier), string(scope.Commands)
	order.MaxSteps, order.MaxTokens = cmp.Or(order.MaxSteps, new(defaultSteps)), cmp.Or(order.MaxTokens, new(defaultTokens))
	driven := slices.DeleteFunc(r.config.Registry.Grants(), func(g *access.Grant) bool { return g.Origin != access.Driven })
	switch {
	case *order.MaxSteps < 1 || *order.MaxSteps > maxSteps:
		err = errLimit.With("field", "max_steps").With("value", *order.MaxSteps).With("max", maxSteps)
	case *order.MaxTokens < 1 || *order.MaxTokens > maxTokens:
		err = errLimit.With("field", "max_tokens").With("value", *order.MaxTokens).With("max", maxTokens)
	case len(driven) >= maxRuns:
		err = errBusy.With("limit", maxRuns)
	}
	return order, scope, err
}

// Start begins a queued task, whose order and scope came from [Runner.Prepare].
func (r *Runner) Start(task tasks.Task, scope access.Scope, by ledger.By) (tasks.Task, error) {
	registry, queue := r.config.Registry, r.config.Tasks
	grant, err := registry.Issue(access.Terms{Name: task.Model, Scope: scope, Origin: access.Driven}, by)
	if err != nil {
		return tasks.Task{}, err
	}
	holder := tasks.Holder{ID: grant.ID, Name: grant.Name, Context: grant.Context(), Withdrawn: func(_ tasks.Task, by ledger.By) {
		registry.End(grant, by, "its task was cancelled")
	}}
	if task, err = queue.Assign(task.ID, holder); err != nil {
		registry.End(grant, ledger.ByBridge, "its task could not start")
		return tasks.Task{}, err
	}
	r.runs.Go(func() {
		result, failure := (&run{Config: r.config, task: task, grant: grant}).loop(grant.Context())
		if !grant.Live() {
			return // whoever ended the grant records why
		}
		if err := queue.Finish(task.ID, holder, result, failure); fault.CodeOf(err) == fault.Unavailable {
			slog.Error("recording the end of a task", "task", task.ID, "error", err)
		}
		registry.End(grant, ledger.ByBridge, "its task ended")
	})
	return task, nil
}

// Wait returns when no run is left. End their grants first.
func (r *Runner) Wait() { r.runs.Wait() }
