package git

import (
	"context"
	"path"
	"slices"
	"strings"

	"arenabridge/internal/workspace"
)

// Uncommitted returns those of some files, as [workspace.Spell] names them, that differ from the
// last commit and aren't ignored. Where git can't tell, it keeps them. A person waits for this,
// so it takes no turn among agents' reads.
func (c *Client) Uncommitted(ctx context.Context, paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, readTime, errTimeout)
	defer cancel()
	r, err := c.open(".")
	if err == nil {
		err = r.disablePrograms(ctx)
	}
	if err != nil {
		return paths
	}
	status, err := r.must(ctx, r.statusCommand(".", "--untracked-files=all", "--no-renames"))
	if err != nil {
		return paths
	}
	entries, _, err := r.settleLFS(ctx, parseStatus(status))
	if err != nil {
		return paths
	}
	changed, ours := map[string]bool{}, map[string]bool{}
	for _, entry := range entries {
		if rel, inside := r.fromRoot(entry.name); inside {
			changed[workspace.Spell(rel)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		if changed[name] {
			return false
		}
		dir := path.Dir(strings.Trim(name, `"`))
		if _, known := ours[dir]; !known { // the status says nothing of a nested repository's files
			other, err := c.locate(dir)
			ours[dir] = err == nil && other.Top == r.Top
		}
		return ours[dir]
	})
}
