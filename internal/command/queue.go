// Package command joins commands to actions. It applies a grant's command mode,
// which decides whether a command waits for the operator and whether it is
// confined. It runs each command between two checkpoints, so that what it
// changes can be undone, and keeps its output within reach of its agent.
package command

import (
	"context"
	"encoding/json/v2"
	"math"
	"slices"
	"sync"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/change/checkpoint"
	"arenabridge/internal/change/edit"
	"arenabridge/internal/change/history"
	"arenabridge/internal/command/planted"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/command/shell/output"
	"arenabridge/internal/command/shell/sandbox"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/workspace/mask"
)

// keepFinished is how many finished jobs stay in memory, if their output fits. Older output is read from the ledger.
const keepFinished = 32

var (
	errTerminalEnded = fault.Define(fault.Conflict, "jobs.terminal_ended",
		"The terminal ended before this was typed.", "The agent can start another.")
)

// Config is the parts that a [Queue] joins.
type Config struct {
	Runner      *shell.Runner
	Actions     *action.Engine
	Remembered  *Remembered
	History     *history.History
	Checkpoints *checkpoint.Tracker
	Planted     *planted.Guard
	Edits       *edit.Queue  // is offered what Planted takes back
	Mask        *mask.Masker // for those patches
}

// A Queue holds one workspace's commands.
type Queue struct {
	Remembered *Remembered

	runner      *shell.Runner
	actions     *action.Engine
	history     *history.History
	checkpoints *checkpoint.Tracker
	planted     *planted.Guard
	edits       *edit.Queue
	mask        *mask.Masker
	working     sync.RWMutex // each job that runs holds it for reading

	mu       sync.Mutex
	jobs     map[string]*Job // by action id
	finished []string
	networks map[string]*sandbox.Network // by grant id
}

// A Request is an agent's command.
type Request struct {
	shell.Request
	Unsandboxed bool
	Fingerprint string
}

// A Detail is what the operator is shown of a command.
type Detail struct {
	Command        string             `json:"command"`
	Cwd            string             `json:"cwd"`
	TimeoutSeconds int                `json:"timeout_seconds"` // 0 for a terminal
	Terminal       bool               `json:"terminal"`
	Sandboxed      bool               `json:"sandboxed"`
	Mode           access.CommandMode `json:"mode"`
}

// NewQueue returns a queue with no jobs.
func NewQueue(c Config) *Queue {
	return &Queue{
		Remembered: c.Remembered, runner: c.Runner, actions: c.Actions,
		history: c.History, checkpoints: c.Checkpoints, planted: c.Planted, edits: c.Edits, mask: c.Mask,
		jobs: map[string]*Job{}, networks: map[string]*sandbox.Network{},
	}
}

// Close ends every command, and returns when none touches the workspace any more.
func (q *Queue) Close() {
	q.runner.Close()
	q.checkpoints.Close()
	q.working.Lock()
	defer q.working.Unlock()
}

// Expect takes the first checkpoint in the background, if a new grant may run commands.
func (q *Queue) Expect(grant *access.Grant) {
	if grant.Tier.Includes(access.TierExec) {
		go func() { _ = q.checkpoints.Prepare(grant.Context()) }() // its first command tries again, and reports
	}
}

// Shell describes the shell that commands run in.
func (q *Queue) Shell() string { return q.runner.Shell() }

// Run submits a command, or joins an identical unfinished one.
func (q *Queue) Run(grant *access.Grant, request Request) (view action.View, joined bool, err error) {
	// A repeat starts nothing, so it joins before the limit on commands is checked.
	if view, joined = q.actions.JoinTwin(grant.ID, request.Fingerprint); joined {
		return view, true, nil
	}
	request.Sandbox = grant.Commands == access.CommandsSandbox && !request.Unsandboxed
	checked, err := q.runner.Check(request.Request)
	if err == nil {
		err = q.history.Room(0) // what it will change is unknown
	}
	if err != nil {
		return action.View{}, false, err
	}
	job := &Job{request: checked, started: make(chan struct{})}
	switch {
	case checked.Sandbox:
		job.allowedBy = ledger.AutoSandbox
	case grant.Commands == access.CommandsOpen:
		job.allowedBy = ledger.AutoOpen
	}
	detail := Detail{
		Command: checked.Command, Cwd: checked.Dir, TimeoutSeconds: int(math.Ceil(checked.Timeout.Seconds())),
		Terminal: checked.Terminal, Sandboxed: checked.Sandbox, Mode: grant.Commands,
	}
	var warnings []action.Warning
	if job.allowedBy == "" { // a person may be asked
		if err := q.checkpoints.Shortfall(grant.Context()); err != nil {
			warnings = append(warnings, action.Warn(warnNoUndo.Because(err), "", 0))
		}
	}

	q.mu.Lock()
	defer q.mu.Unlock()
	if checked.Sandbox {
		job.request.Network = q.network(grant)
	}
	allowedBy := job.allowedBy
	if allowedBy == "" && q.allows(grant, detail) {
		allowedBy = ledger.AutoRemembered
	}
	view, joined, err = q.actions.Submit(action.Spec{
		Kind: action.KindCommand, Owner: grant.Owner(), Fingerprint: request.Fingerprint, AllowedBy: allowedBy,
		Title:  checked.Command,
		Detail: detail, Warnings: warnings,
		Audit: ledger.Details{Tool: "run_command", Command: checked.Command, Cwd: checked.Dir, Commands: string(grant.Commands)},
		Check: func(decision action.Decision) error {
			if decision.Remember {
				return CheckRemember(detail)
			}
			return nil
		},
		Run: func(ctx context.Context, approval action.Approval) action.Outcome {
			if approval.Remember {
				q.Remembered.allowGrant(grant, detail)
			}
			return q.run(ctx, approval, grant, job)
		},
		Release: q.retire,
	})
	if err == nil && !joined {
		q.jobs[view.ID] = job
	}
	return view, joined, err
}

func (q *Queue) retire(id string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs[id].dropInputs(q.actions)
	q.finished = append(q.finished, id)
	held := 0
	for _, id := range q.finished {
		held += q.jobs[id].Process().Held()
	}
	for len(q.finished) > keepFinished || held > output.SharedBudget {
		held -= q.jobs[q.finished[0]].Process().Held()
		delete(q.jobs, q.finished[0])
		q.finished = slices.Delete(q.finished, 0, 1)
	}
}

// Job returns the command with the given action id, or nil if it is long finished.
func (q *Queue) Job(id string) *Job {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.jobs[id]
}

// Stored returns the output of a command that is long finished, from the ledger.
func (q *Queue) Stored(view action.View) (text string, truncated bool, err error) {
	output, err := q.actions.Output(view.ID)
	if len(output) == 0 {
		return "", false, err
	}
	var result stored
	err = json.Unmarshal(view.Result, &result, jsonform.Tolerant)
	return "[It ended long ago, so this is its output from the start, as it was first read. What was cut is no longer kept.]\n" + string(output), result.Truncated, err
}
