package operator

import (
	"encoding/json/v2"

	"arenabridge/internal/action"
	"arenabridge/internal/agent/pairing"
	"arenabridge/internal/change"
	"arenabridge/internal/change/edit"
	"arenabridge/internal/command"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/extension/federation"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/ledger"
)

// An Action is a side effect as the operator sees it. The field of its kind is set.
type Action struct {
	ID         string           `json:"id"`
	Kind       action.Kind      `json:"kind"`
	Status     action.Status    `json:"status"`
	Title      string           `json:"title"`
	OwnerID    string           `json:"owner_id"`
	Agent      string           `json:"agent"` // the owner's name: its own claim
	Tier       string           `json:"tier"`
	RunID      string           `json:"run_id,omitempty"`
	Digest     string           `json:"digest"`
	Revision   int              `json:"revision"` // how often it was computed again
	Asked      bool             `json:"asked"`    // false for a preview that the agent hasn't asked to apply
	Created    string           `json:"created"`
	Expires    string           `json:"expires,omitempty"`
	DecidedBy  *ledger.By       `json:"decided_by,omitzero"`
	Decided    string           `json:"decided,omitempty"`
	Ended      string           `json:"ended,omitempty"`
	EndedBy    ledger.Actor     `json:"ended_by,omitempty"`
	Reason     string           `json:"reason,omitempty"` // the operator's, for a denial
	Text       string           `json:"text,omitempty"`   // the outcome, as the agent is told it
	Error      *fault.Error     `json:"error,omitzero"`
	ExitCode   *int             `json:"exit_code,omitzero"`
	BeforeUndo action.Status    `json:"before_undo,omitempty"` // the status that a redo gives back
	Warnings   []ActionWarning  `json:"warnings,omitempty"`
	Note       string           `json:"note,omitempty"` // the operator's, with an approval
	Comments   []action.Comment `json:"comments,omitempty"`

	CanUndo       bool `json:"can_undo"`
	CanRedo       bool `json:"can_redo"`
	BackupsPruned bool `json:"backups_pruned,omitzero"` // it changed files, but can no longer be undone

	Traits  action.Traits          `json:"traits"` // of its kind
	Pairing *pairing.PairingDetail `json:"pairing,omitzero"`
	Patch   *Patch                 `json:"patch,omitzero"`
	Command *Command               `json:"command,omitzero"`
	Input   *command.InputDetail   `json:"input,omitzero"`
	Call    *federation.CallDetail `json:"call,omitzero"`
	Commit  *Commit                `json:"commit,omitzero"`
	// Only Show sets these: what it changes, file by file, and that printed as one unified diff.
	Diffs []change.Diff `json:"diffs,omitempty"`
	Diff  string        `json:"diff,omitempty"`
}

// A Patch is what a patch action does.
type Patch struct {
	edit.Detail
	Stale   []string `json:"stale,omitempty"` // files that have changed under it: approving it would end in a conflict
	CanUndo bool     `json:"can_undo"`        // false for a done patch whose backups were pruned

	// Only Show sets these.
	Pruned    bool            `json:"pruned,omitzero"`    // its lines are no longer kept
	Amendment *edit.Amendment `json:"amendment,omitzero"` // if it was written in part, or edited
	Diverged  []change.Diff   `json:"diverged,omitempty"` // from its version of a file to the disk's, if its outcome is unknown
}

// A Command is what a command action runs.
type Command struct {
	command.Detail
	Result *shell.Result `json:"result,omitzero"` // once it has ended
}

// An ActionWarning is something about an action that the operator should see before deciding, or after it ran.
type ActionWarning struct {
	Code   string        `json:"code"`          // for programs, such as "placeholder"
	Path   string        `json:"path"`          // "" if it concerns no one file
	Line   int           `json:"line,omitzero"` // in the file's new version, from 1; 0 is the whole file
	Notice *fault.Notice `json:"notice"`        // the words, which the window translates
}

func actionOf(v action.View) Action {
	return Action{
		ID: v.ID, Kind: v.Kind, Status: v.Status, Title: v.Title, OwnerID: v.OwnerID, Agent: v.Agent, Tier: v.Tier, RunID: v.RunID,
		Digest: v.Digest, Revision: v.Revision, Asked: v.Asked, Created: v.Created, Expires: v.Expires, DecidedBy: v.DecidedBy,
		Decided: v.Decided, Ended: v.Ended, EndedBy: v.EndedBy, Reason: v.Reason, Text: v.Text, Error: v.Error,
		ExitCode: v.ExitCode, BeforeUndo: v.BeforeUndo,
		Warnings: each(v.Warnings, func(w action.Warning) ActionWarning { return ActionWarning(w) }), Note: v.Note, Comments: v.Comments,
		Traits: v.Kind.Traits(),
	}
}

func describe(b *bridge.Bridge, view action.View) (Action, error) {
	described := actionOf(view)
	if described.Traits.Undoable && view.Finished() {
		options := b.History.Options(view.ID)
		described.CanUndo, described.CanRedo, described.BackupsPruned = options.CanUndo, options.CanRedo, options.Pruned
	}
	var detail any
	switch view.Kind {
	case action.KindPairing:
		detail = &described.Pairing
	case action.KindPatch:
		described.Patch = &Patch{}
		if view.Status.Waiting() {
			described.Patch.Stale = b.Edits.Stale(view.ID)
		}
		described.Patch.CanUndo = described.CanUndo
		detail = &described.Patch.Detail
	case action.KindCommand:
		described.Command = &Command{}
		if view.Result != nil {
			if err := json.Unmarshal(view.Result, &described.Command.Result, jsonform.Tolerant); err != nil {
				return Action{}, err
			}
		}
		detail = &described.Command.Detail
	case action.KindCommit:
		described.Commit = &Commit{}
		if view.Result != nil {
			if err := json.Unmarshal(view.Result, &described.Commit.Result, jsonform.Tolerant); err != nil {
				return Action{}, err
			}
		}
		detail = &described.Commit.Detail
	case action.KindInput:
		detail = &described.Input
	case action.KindCall:
		detail = &described.Call
	}
	err := json.Unmarshal(view.Detail, detail, jsonform.Tolerant)
	return described, err
}

func describeAll(b *bridge.Bridge, views []action.View) ([]Action, error) {
	actions := make([]Action, len(views))
	for i, view := range views {
		var err error
		if actions[i], err = describe(b, view); err != nil {
			return nil, err
		}
	}
	return actions, nil
}
