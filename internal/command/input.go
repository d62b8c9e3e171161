package command

import (
	"cmp"
	"context"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

// An InputDetail is what the operator is shown of input to a terminal.
type InputDetail struct {
	Text       string `json:"text"`
	TerminalID string `json:"terminal_id"`
	Command    string `json:"command"` // that the terminal was started with
	Cwd        string `json:"cwd"`
}

// Input submits text to be typed into one of the grant's terminals. It waits
// for the operator exactly when the terminal's mode does.
func (q *Queue) Input(grant *access.Grant, terminalID, text, fingerprint string) (view action.View, joined bool, err error) {
	terminal, err := q.actions.Get(terminalID)
	if err != nil || terminal.OwnerID != grant.ID && !grant.Succeeds(terminal) {
		return action.View{}, false, action.ErrNotFound.With("id", terminalID)
	}
	job := q.Job(terminalID)
	switch {
	case terminal.Status != action.Running:
		err = fault.Newf(fault.Conflict, "%s is %s, not running, so it takes no input.", terminalID, terminal.Status).
			Hintf("Call wait_for to see where it stands.")
	case !job.Terminal():
		err = fault.Newf(fault.Invalid, "%s is not a terminal, and its stdin is closed.", terminalID).Hintf("Run the command with terminal: true.")
	case !job.awaitStart():
		err = fault.Newf(fault.Conflict, "%s did not start.", terminalID).Hintf("Call wait_for to see why.")
	case text == "":
		err = fault.Newf(fault.Invalid, "text is empty.").Hintf(`Send "\n" to press Enter, or call wait_for to read more output.`)
	default:
		err = job.process.CheckInput(text)
	}
	if err != nil {
		return action.View{}, false, err
	}
	detail := InputDetail{Text: text, TerminalID: terminalID, Command: job.request.Command, Cwd: job.request.Dir}
	recorded := detail
	recorded.Text = cmp.Or(job.process.SecretInput(text), text)
	job.mu.Lock()
	defer job.mu.Unlock()
	view, joined, err = q.actions.Submit(action.Spec{
		Kind: action.KindInput, Owner: grant.Owner(), Fingerprint: fingerprint, AllowedBy: job.allowedBy,
		Title: text, Detail: detail, StandIn: &action.StandIn{Title: recorded.Text, Detail: recorded},
		Audit: ledger.Details{Tool: "send_input", Command: recorded.Text, Target: terminalID},
		Run: func(ctx context.Context, approval action.Approval) action.Outcome {
			if err := job.tracked.BeforeInput(ctx, approval.ID); err != nil {
				return notStarted(ctx, err)
			}
			if err := job.process.Write(text); err != nil {
				return action.Failure(err)
			}
			return action.Outcome{Status: action.Done}
		},
	})
	if view.Status.Waiting() {
		job.inputs = append(job.inputs, view.ID)
	}
	return view, joined, err
}

// dropInputs ends the input that still waits for a terminal that has ended.
func (j *Job) dropInputs(actions *action.Engine) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, id := range j.inputs {
		actions.Abort(id, action.Failure(errTerminalEnded))
	}
}
