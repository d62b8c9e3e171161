package tools

import (
	"cmp"
	"slices"

	"arenabridge/internal/change/edit"
	"arenabridge/internal/platform/ledger"
)

// The operator's "which files has it seen?" is answered from two kinds of event. A tool that answers at
// once lists the files in its call's audit.Paths. An answer that is put together after the call was
// recorded, as an action's is, calls noteShown. Either lists a file only if some of its content is in
// the answer, and names it by its resolved path.

// noteShown records that an action's answer holds content of some files. If it fails, the answer must be withheld.
func (c *call) noteShown(actionID string, paths []string) error {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return slices.Contains(c.noted, path) })
	if len(paths) == 0 {
		return nil
	}
	c.noted = append(c.noted, paths...)
	return c.Ledger.Note(ledger.Event{
		Type: ledger.Shown, By: ledger.ByBridge, WorkspaceID: c.WorkspaceID, RunID: c.grant.ID, ActionID: actionID,
		Name: c.grant.Name, Paths: paths,
	})
}

// showsIfInProject adds a file to the call's audit, if its absolute path lies in the workspace.
func (c *call) showsIfInProject(path string) {
	if resolved, err := c.Workspace.Resolve(path); err == nil && path != "" && !slices.Contains(c.audit.Paths, resolved) {
		c.audit.Paths = append(c.audit.Paths, resolved)
	}
}

// quotedIn returns the files on disk whose lines are in a page of a patch's diff. A new file has only the agent's own.
func quotedIn(shown page, detail edit.Detail, diffs []string) (paths []string) {
	start := 0
	for i := range diffs {
		file, end := detail.Files[i], start+len(diffs[i])
		if shown.overlaps(start, end) && file.BeforeHash != "" && !file.Binary && file.Added+file.Removed > 0 {
			paths = append(paths, cmp.Or(file.OldPath, file.Path))
		}
		start = end
	}
	return paths
}
