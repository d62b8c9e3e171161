package operator

import (
	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/workspace/git/gitdir"
)

// A NetChange is what patches and commands have changed in all, as far as it still stands.
type NetChange struct {
	Files []ChangedFile `json:"files"`
	Diffs []change.Diff `json:"diffs,omitempty"` // one for each of Files
	Diff  string        `json:"diff"`
	// Commit lists the files that a commit of it would name, if the folder is in a git repository.
	Commit []string `json:"commit,omitempty"`
	// Committed says that git has nothing left to commit of its files.
	Committed bool `json:"committed,omitzero"`
}

// A ChangedFile is one file of a NetChange.
type ChangedFile struct {
	Path    string `json:"path"`
	Change  string `json:"change"` // created, changed, deleted or moved
	OldPath string `json:"old_path,omitempty"`
}

var fates = map[change.Op]string{change.Create: "created", change.Modify: "changed", change.Delete: "deleted", change.Rename: "moved"}

// Changes returns the net change by a grant, be it live or ended; with "", by all since the folder was opened.
func (o *Operator) Changes(grantID string) (NetChange, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return NetChange{}, err
	}
	b.CatchUp()
	set, err := b.History.Net(grantID)
	if err != nil {
		return NetChange{}, err
	}
	if len(set) == 0 && grantID != "" {
		if known, err := o.host.Ledger.HasRun(b.Info.ID, grantID); err != nil {
			return NetChange{}, err
		} else if !known {
			return NetChange{}, errNoSuchRun.With("id", grantID)
		}
	}
	diffs, err := set.Diffs()
	net := NetChange{Files: make([]ChangedFile, len(diffs)), Diffs: diffs, Diff: change.Unified(diffs)}
	for i, d := range diffs {
		net.Files[i] = ChangedFile{Path: d.Path, Change: fates[d.Op], OldPath: d.OldPath}
	}
	if _, versioned := gitdir.Find(b.Workspace.Root()); versioned {
		named := b.History.Committable(set)
		net.Commit = b.Commits.Uncommitted(o.host.Context(), named)
		net.Committed = len(named) > 0 && len(net.Commit) == 0
	}
	return net, err
}

// addChanges gives an action its lines: a patch's as they were proposed, and a command's from its record.
func addChanges(b *bridge.Bridge, view action.View, shown *Action) (err error) {
	if shown.Patch != nil {
		if shown.Diffs, err = b.Edits.Diffs(view); err != nil {
			return err
		}
		if shown.Patch.Amendment, err = b.Edits.Amendment(view); err != nil {
			return err
		}
	}
	if shown.Input != nil || shown.Command != nil && shown.Command.Terminal && shown.Status == action.Running {
		b.CatchUp()
	}
	if shown.Diffs == nil {
		set, err := b.History.Of(shown.ID)
		if err == nil && len(set) > 0 {
			shown.Diffs, err = set.Diffs()
		}
		if err != nil {
			return err
		}
	}
	shown.Diff = change.Unified(shown.Diffs)
	if patch := shown.Patch; patch != nil {
		patch.Pruned = shown.Diffs == nil
		if shown.Status == action.Unknown && shown.CanUndo {
			patch.Diverged, err = b.History.Divergences(shown.ID)
		}
	}
	return err
}
