package command

import (
	"context"
	"sync"
	"time"

	"arenabridge/internal/change/checkpoint"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/platform/ledger"
)

// quiet is how long a terminal must be silent before its output counts as an answer.
const quiet = 500 * time.Millisecond

// A Job is one command, from its proposal on.
type Job struct {
	request   shell.Request
	allowedBy ledger.Actor // the rule by which it and its input need no approval, if any

	started chan struct{}   // closed once starting has been tried
	process *shell.Process  // set before that, if it worked
	tracked *checkpoint.Run // likewise

	mu     sync.Mutex
	read   int      // how far its agent has read
	inputs []string // the ids of the input that has waited for the operator
}

// stored is what is kept for good of a command's end.
type stored struct {
	shell.Result
	Truncated bool `json:"truncated"`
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
