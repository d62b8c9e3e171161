package operator

import (
	"encoding/json/v2"

	"arenabridge/internal/action"
	"arenabridge/internal/agent/pairing"
	"arenabridge/internal/change"
	"arenabridge/internal/change/edit"
	"arenabridge/internal/change/history"
	"arenabridge/internal/command"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/extension/federation"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/jsonform"
)

// An Action is a side effect as the operator sees it. The field of its kind is set.
type Action struct {
	action.View
	history.Options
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

func describe(b *bridge.Bridge, view action.View) (Action, error) {
	described := Action{View: view, Traits: view.Kind.Traits()}
	if described.Traits.Undoable && view.Finished() {
		described.Options = b.History.Options(view.ID)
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
