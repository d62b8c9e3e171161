// Package command joins commands to actions. It applies a grant's command mode,
// which decides whether a command waits for the operator and whether it is
// confined, and it keeps each command's output within reach of its agent.
package command

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"sync"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

// keepFinished is how many finished jobs stay in memory. Older output is read from the ledger.
const keepFinished = 32

var (
	errRememberInSandbox = fault.Define(fault.Forbidden, "jobs.remember_in_sandbox",
		"This grant's sandboxed commands change files unseen, so they could rewrite what a remembered command runs outside the sandbox.",
		"Approve it just this once.")
	errTerminalEnded = fault.Define(fault.Conflict, "jobs.terminal_ended",
		"The terminal ended before this was typed.", "The agent can start another.")
)

// A Queue holds one workspace's commands.
type Queue struct {
	runner  *shell.Runner
	actions *action.Engine

	mu         sync.Mutex
	jobs       map[string]*Job // by action id
	finished   []string
	remembered map[permit]bool
}

// A permit is one exact command that the operator has allowed one grant to repeat.
type permit struct {
	grantID, command, dir string
	terminal              bool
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
func NewQueue(runner *shell.Runner, actions *action.Engine) *Queue {
	return &Queue{runner: runner, actions: actions, jobs: map[string]*Job{}, remembered: map[permit]bool{}}
}

// Shell describes the shell that commands run in.
func (q *Queue) Shell() string { return q.runner.Shell() }

// Run submits a command, or joins an identical unfinished one.
func (q *Queue) Run(grant *access.Grant, request Request) (view action.View, joined bool, err error) {
	// A repeat needs no seat of its own, so it joins before seats are counted.
	if view, joined = q.actions.JoinTwin(grant.ID, request.Fingerprint); joined {
		return view, true, nil
	}
	request.Sandbox = grant.Commands == access.CommandsSandbox && !request.Unsandboxed
	checked, err := q.runner.Check(request.Request)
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
	repeat := permit{grant.ID, checked.Command, checked.Dir, checked.Terminal}

	q.mu.Lock()
	defer q.mu.Unlock()
	allowedBy := job.allowedBy
	// While patches land unseen, the agent could rewrite what a remembered command runs.
	if allowedBy == "" && q.remembered[repeat] && !q.actions.Unattended().On {
		allowedBy = ledger.AutoRemembered
	}
	view, joined, err = q.actions.Submit(action.Spec{
		Kind: action.KindCommand, Owner: grant.Owner(), Fingerprint: request.Fingerprint, AllowedBy: allowedBy,
		Title: checked.Command,
		Detail: Detail{
			Command: checked.Command, Cwd: checked.Dir, TimeoutSeconds: int(math.Ceil(checked.Timeout.Seconds())),
			Terminal: checked.Terminal, Sandboxed: checked.Sandbox, Mode: grant.Commands,
		},
		Audit: ledger.Details{Tool: "run_command", Command: checked.Command, Cwd: checked.Dir, Commands: string(grant.Commands)},
		Check: func(decision action.Decision) error {
			if decision.Remember && grant.Commands == access.CommandsSandbox {
				return errRememberInSandbox
			}
			return nil
		},
		Run: func(ctx context.Context, approval action.Approval) action.Outcome {
			if approval.Remember {
				q.remember(grant, repeat)
			}
			return job.run(ctx, q.runner)
		},
		Release: q.retire,
	})
	if err == nil && !joined {
		q.jobs[view.ID] = job
	}
	return view, joined, err
}

func (q *Queue) remember(grant *access.Grant, repeat permit) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.remembered[repeat] = true
	context.AfterFunc(grant.Context(), func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		delete(q.remembered, repeat)
	})
}

func (q *Queue) retire(id string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs[id].dropInputs(q.actions)
	q.finished = append(q.finished, id)
	if len(q.finished) > keepFinished {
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
	err = json.Unmarshal(view.Result, &result)
	return "[It ended long ago, so this is its output from the start.]\n" + string(output), result.Truncated, err
}
