package tools

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/memory"
)

// maxWait is under the 30 s at which the least patient clients give up.
const maxWait = 25 * time.Second

// Waiting is the argument of every tool that may block.
type Waiting struct {
	Wait *float64 `json:"wait,omitzero" help:"Seconds, 0-25 (default 25)"`
}

func (w Waiting) duration() time.Duration {
	if w.Wait == nil {
		return maxWait
	}
	return time.Duration(min(*w.Wait, maxWait.Seconds()) * float64(time.Second))
}

// A follow says which action a call's answer is about, and how to wait for it.
// It is fixed before the waiting, so that a repeat of the call reads the same output.
type follow struct {
	id       string
	wait     time.Duration
	offset   int    // where in its output or diff to begin
	inTurn   bool   // give a command's output from there on, not its start and end
	encoding string // in which to read a command's output again
	diff     bool   // show a patch's diff
	started  bool   // this call began the action
	// answered is shared with the call's repeats. Only the first answer counts
	// output as read: the agent gets that one or a longer, but maybe not the longest.
	answered *sync.Once
}

func (f follow) result() (Result, error) {
	f.answered = new(sync.Once)
	return Result{follow: &f}, nil
}

// waiting returns the first call's result as its repeat should get it: with the repeat's own wait.
func (r Result) waiting(args arguments) Result {
	var repeat Waiting
	if r.follow != nil && !r.follow.diff && args.decode(&repeat) == nil {
		r.follow = new(*r.follow)
		r.follow.wait = repeat.duration()
	}
	return r
}

func (c *call) await(ctx context.Context, f follow) Result {
	if f.wait > 0 {
		c.claim.Release()
	}
	whole := ctx
	ctx, cancel := context.WithTimeout(ctx, f.wait)
	defer cancel()
	ctx, stop := c.gate.UntilMessage(ctx, c.grant)
	defer stop()
	job := c.Commands.Job(f.id)
	view, err := c.Actions.Wait(ctx, f.id, func(v action.View) bool {
		return v.Status == action.Approved || v.Status == action.Running && job.Terminal()
	})
	if err != nil {
		return failure(err)
	}
	var result Result
	switch view.Kind {
	case action.KindPatch:
		result, err = c.patchAnswer(whole, view, f)
	case action.KindCommand:
		result, err = c.commandAnswer(ctx, view, f)
	case action.KindInput:
		result, err = c.inputAnswer(ctx, view, f)
	case action.KindCommit:
		result, err = c.commitAnswer(view)
	case action.KindCall:
		result, err = c.callAnswer(whole, view, f.offset)
	default:
		result = answer(view, "")
	}
	if err != nil {
		return failure(err)
	}
	result.remarks = c.remarksOn(view)
	return result
}

// answer words an action's state, with body after it if it is unfinished and before it otherwise.
func answer(view action.View, body string) Result {
	result := Result{IsError: view.Status.IsError(), Meta: Meta{ID: view.ID, Status: view.Status, ExitCode: view.ExitCode}}
	if view.Finished() && view.Kind != action.KindPatch {
		result.Content = Content{{Text: body}, {Text: standing(view)}}
	} else {
		result.Content = Content{{Text: standing(view)}, {Text: body}}
	}
	if view.Error != nil {
		result.Meta.Code = view.Error.Code
	} else if result.IsError {
		result.Meta.Code = map[action.Status]fault.Code{action.Denied: fault.Forbidden, action.Cancelled: fault.Unavailable}[view.Status]
	}
	return result
}

func standing(view action.View) string {
	what := fmt.Sprintf("%s %s", view.Kind, view.ID)
	switch view.Status {
	case action.Previewed:
		return "Nothing is applied: this grant can only preview."
	case action.Pending:
		if !view.Asked {
			return fmt.Sprintf("Nothing is applied yet: %s is a preview. To apply it, call apply_patch with that patch_id, then wait_for.", what)
		}
		if view.Kind != action.KindPatch {
			return fmt.Sprintf("Nothing is done yet: %s waits for the operator's approval. Call wait_for with that id.", what)
		}
		return fmt.Sprintf("Nothing is applied yet: %s waits for the operator's approval. Call wait_for with that id.", what)
	case action.Approved:
		return fmt.Sprintf("Nothing is applied yet: the operator approved %s. Call apply_patch with that patch_id.", what)
	case action.Running:
		if view.Kind != action.KindPatch {
			return fmt.Sprintf("Not finished yet: %s is running. Call wait_for with that id.", what)
		}
		return fmt.Sprintf("Nothing is applied yet: %s is under way. Call wait_for with that id.", what)
	case action.Undone:
		return fmt.Sprintf("The operator undid %s after it was applied.", what)
	case action.Denied:
		if view.Reason == "" && len(view.Comments) > 0 {
			return fmt.Sprintf("The operator denied %s. Nothing was done. Their comments follow.", what)
		}
		if view.Reason == "" {
			return fmt.Sprintf("The operator denied %s, giving no reason. Nothing was done. Ask them before trying again.", what)
		}
		return fmt.Sprintf("The operator denied %s. Nothing was done. Their reason: %s", what, view.Reason)
	case action.Cancelled:
		if view.EndedBy == ledger.Operator {
			return paragraphs(view.Text, fmt.Sprintf("The operator cancelled %s. Ask them before trying again.", what))
		}
		if view.EndedBy != ledger.Agent {
			return paragraphs(view.Text, fmt.Sprintf("The %s was cancelled, because ArenaBridge was closed or lost its connection. Send it again if it is still needed.", what))
		}
		return paragraphs(view.Text, fmt.Sprintf("The %s was cancelled, by cancel_action or because the call that started it was dropped.", what))
	}
	if view.Error != nil {
		return paragraphs(view.Text, view.Error.Error())
	}
	return view.Text
}

// tooBusyToShow stands in for a part of an answer for which there was no memory, and names the call that gets it later.
func tooBusyToShow(what string, refusal error, call string) string {
	when := "In 5 seconds"
	if errors.Is(refusal, memory.ErrNoRoom) {
		when = "Once fewer large patches and commits are waiting"
	}
	return "[ArenaBridge is too busy to show the " + what + ". " + when + ", call " + call + ".]"
}
