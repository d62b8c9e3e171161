package operator

import (
	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/commit"
	"arenabridge/internal/host/bridge"
)

// maxHookOutput is how much of the end of a commit's output is shown.
const maxHookOutput = 64 << 10

// A Commit is what a commit action does.
type Commit struct {
	commit.Detail
	Result *commit.Result `json:"result,omitzero"`  // once it is made
	Output string         `json:"output,omitempty"` // the end of what its hooks printed; only Show sets it
}

// A CommitRequest names files or folders to commit.
type CommitRequest struct {
	Paths []string `json:"paths"`
}

// ProposeCommit prepares a commit of the operator's own. Like an agent's, it
// waits until it is approved, and the approval brings its message.
func (o *Operator) ProposeCommit(request CommitRequest) (Action, error) {
	if err := o.mayWiden(); err != nil {
		return Action{}, err
	}
	return o.act(func(b *bridge.Bridge) (action.View, error) {
		owner := action.Owner{ID: commit.OperatorID, Name: "the operator", Context: o.host.Context()}
		view, _, err := b.Commits.Propose(owner.Context, commit.Request{Owner: owner, By: o.by, Paths: request.Paths, Fingerprint: "commit"})
		return view, err
	})
}

func addCommitLines(b *bridge.Bridge, shown *Action) (err error) {
	if shown.Diffs, err = b.Commits.Diffs(shown.ID); err != nil {
		return err
	}
	output, err := b.Actions.Output(shown.ID)
	shown.Diff, shown.Commit.Output = change.Unified(shown.Diffs), commit.Tail(string(output), maxHookOutput)
	return err
}
