package command

import (
	"context"
	"slices"
	"sync"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/change/checkpoint"
	"arenabridge/internal/command/planted"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/platform/fault"
)

// The result's notes say more, and what to do.
var (
	errTimedOut = fault.Define(fault.Unavailable, "jobs.timed_out", "The command ran out of its time.", "Check what it did before running it again.")
	errEnded    = fault.Define(fault.Unavailable, "jobs.ended", "The command was ended before it had finished.", "Check what it did before running it again.")
)

// run runs an approved job between its two checkpoints.
func (q *Queue) run(ctx context.Context, approval action.Approval, grant *access.Grant, j *Job) action.Outcome {
	q.working.RLock()
	defer q.working.RUnlock()
	unwatch := context.AfterFunc(ctx, approval.Halted) // with no process yet, there is nothing to stop
	defer unwatch()
	run, err := q.checkpoints.Begin(ctx, checkpoint.Command{ID: approval.ID, Text: j.request.Command, Terminal: j.request.Terminal})
	if err != nil {
		close(j.started)
		return notStarted(ctx, err)
	}
	j.tracked = run
	result, warnings, err := q.execute(ctx, approval, grant, j, unwatch)
	report := run.End()
	if err != nil {
		return notStarted(ctx, err)
	}
	warnings = append(warnings, describeChanges(&result, report)...)
	output, _, truncated := j.process.Text(0)
	outcome := action.Outcome{
		Status: action.Done, Text: result.Summary(), ExitCode: &result.ExitCode, Warnings: warnings,
		Result: stored{result, truncated}, Output: []byte(output),
		Changed: slices.Concat(result.Created, result.Changed, result.Deleted),
	}
	switch {
	case result.TimedOut:
		outcome.Status, outcome.Err = action.Failed, errTimedOut
	case result.Killed && ctx.Err() != nil:
		outcome.Status = action.Cancelled
	case result.Killed:
		outcome.Status, outcome.Err = action.Failed, errEnded
	}
	return outcome
}

func notStarted(ctx context.Context, err error) action.Outcome {
	if ctx.Err() != nil {
		return action.Outcome{Status: action.Cancelled}
	}
	return action.Failure(err)
}

// execute runs the job's process to its end, unless mayStart says no. In the sandbox, it then takes back what that has planted.
func (q *Queue) execute(ctx context.Context, approval action.Approval, grant *access.Grant, j *Job, mayStart func() bool) (result shell.Result, warnings []action.Warning, err error) {
	s := &sweeper{queue: q, id: approval.ID, grant: grant, taken: map[string]planted.File{}, offered: map[string]string{}, told: map[string]string{}}
	if j.request.Sandbox {
		s.watch, err = q.planted.Watch(ctx, approval.ID)
	}
	if err == nil && !mayStart() {
		err = ctx.Err()
	}
	if err == nil {
		j.process, err = q.runner.Start(ctx, j.request)
	}
	close(j.started)
	var sweeping sync.WaitGroup
	if err == nil {
		if j.request.Sandbox && j.request.Terminal {
			sweeping.Go(func() { s.sweepUntil(j.process.Done()) })
		}
		result = j.process.Result()
	}
	approval.Halted()
	if sweeping.Wait(); s.watch != nil {
		warnings = s.finish(&result)
	}
	return result, warnings, err
}
