package command

import (
	"context"
	"slices"
	"sync"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

// quiet is how long a terminal must be silent before its output counts as an answer.
const quiet = 500 * time.Millisecond

// The result's notes say more, and what to do.
var (
	errTimedOut = fault.Define(fault.Unavailable, "jobs.timed_out", "The command ran out of its time.", "Check what it did before running it again.")
	errEnded    = fault.Define(fault.Unavailable, "jobs.ended", "The command was ended before it had finished.", "Check what it did before running it again.")
)

// A Job is one command, from its proposal on.
type Job struct {
	request   shell.Request
	allowedBy ledger.Actor // the rule by which it and its input need no approval, if any

	started chan struct{}  // closed once starting has been tried
	process *shell.Process // set before that, if it worked

	mu     sync.Mutex
	read   int      // how far its agent has read
	inputs []string // the ids of the input that has waited for the operator
}

// stored is what is kept for good of a command's end.
type stored struct {
	shell.Result
	Truncated bool `json:"truncated"`
}

func (j *Job) run(ctx context.Context, runner *shell.Runner) action.Outcome {
	process, err := runner.Start(ctx, j.request)
	j.process = process
	close(j.started)
	if err != nil && ctx.Err() != nil {
		return action.Outcome{Status: action.Cancelled}
	} else if err != nil {
		return action.Failure(err)
	}
	<-process.Done()
	result := process.Result()
	output, _, truncated := process.Text(0)
	outcome := action.Outcome{
		Status: action.Done, Text: result.Summary(), ExitCode: &result.ExitCode,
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

// Terminal reports whether the job runs in a terminal.
func (j *Job) Terminal() bool { return j != nil && j.request.Terminal }

// Process returns the job's process, or nil if it has none yet, or j is nil.
func (j *Job) Process() *shell.Process {
	if j == nil {
		return nil
	}
	select {
	case <-j.started:
		return j.process
	default:
		return nil
	}
}

// awaitStart reports whether a job that is running has got its process.
func (j *Job) awaitStart() bool {
	<-j.started
	return j.process != nil
}

// Unread returns the offset of the first output that the agent has not been given.
func (j *Job) Unread() int {
	if j == nil {
		return 0
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.read
}

// MarkRead notes that the agent has been given the output before offset.
func (j *Job) MarkRead(offset int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.read = max(j.read, offset)
}

// Read returns some of the output, and the offset that continues it.
func (j *Job) Read(reading shell.Reading) (text string, next int, truncated bool, err error) {
	if process := j.Process(); process != nil {
		return process.Read(reading)
	}
	return "", 0, false, nil
}

// Backlog reports whether there is more output from offset on than one answer holds.
func (j *Job) Backlog(offset int) bool {
	process := j.Process()
	return process != nil && process.Backlog(offset)
}

// AwaitAnswer waits until a terminal has printed something past offset and
// fallen silent, or ctx ends. It reports whether the terminal has ended instead.
func (j *Job) AwaitAnswer(ctx context.Context, offset int) (ended bool) {
	select {
	case <-j.started:
	case <-ctx.Done():
		return false
	}
	if j.process == nil {
		return true
	}
	for {
		changed := j.process.Changed()
		var silence <-chan time.Time
		if j.process.Unread(offset) {
			silence = time.After(quiet)
		}
		select {
		case <-j.process.Done():
			return true
		case <-changed:
		case <-silence:
			return false
		case <-ctx.Done():
			return false
		}
	}
}
