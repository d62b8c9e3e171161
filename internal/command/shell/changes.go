package shell

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"arenabridge/internal/workspace"
)

// maxListed bounds each list of a Result.
const maxListed = 500

// compare fills in result with what has changed since s was taken.
func (s *snapshot) compare(ctx context.Context, ws *workspace.Workspace, result *Result) {
	now := s
	if s.err == nil {
		now = takeSnapshot(ctx, ws)
	}
	if ctx.Err() != nil {
		result.ChangesUnknown = true
		result.note(noteClosed, "What it changed is unknown, because the workspace was closed.")
		return
	} else if now.err != nil {
		result.ChangesUnknown = true
		result.note(noteUnlisted.Because(now.err), "What it changed is unknown: %v.", now.err)
		return
	}

	created, changed, deleted := difference(s.files, now.files)
	// A change to .gitignore neither creates nor deletes anything.
	created = slices.DeleteFunc(created, s.ignores)
	if hidden := slices.DeleteFunc(slices.Clone(deleted), func(name string) bool { return !now.ignores(name) }); len(hidden) > 0 {
		result.note(noteIgnored.With("names", list(hidden)), "Now ignored, and so not compared: %s.", list(hidden))
		deleted = slices.DeleteFunc(deleted, now.ignores)
	}
	newProtected, changedProtected, deletedProtected := difference(s.protected, now.protected)
	if len(changedProtected) > 0 {
		result.warn(warnChanged.With("names", list(changedProtected)), "protected files were changed: %s.", list(changedProtected))
	}
	// A name also drops out of sight when its folder is newly ignored, or a link to it goes.
	deletedProtected = slices.DeleteFunc(deletedProtected, func(name string) bool {
		_, err := os.Lstat(filepath.Join(ws.Root(), name))
		return err == nil
	})
	if len(deletedProtected) > 0 {
		result.warn(warnDeleted.With("names", list(deletedProtected)), "protected files were deleted: %s.", list(deletedProtected))
	}
	result.ChangedProtected = changedProtected[:min(len(changedProtected), maxListed)]
	result.DeletedProtected = deletedProtected[:min(len(deletedProtected), maxListed)]
	cut := func(what string, names []string) []string {
		if len(names) <= maxListed {
			return names
		}
		result.note(noteCut.With("max", maxListed).With("count", len(names)), "There are %d %s in all; the list stops at %d.", len(names), what, maxListed)
		return slices.Clone(names[:maxListed])
	}
	result.Created, result.Changed = cut("created files", created), cut("changed files", changed)
	result.Deleted, result.NewProtected = cut("deleted files", deleted), cut("new protected names", newProtected)
}

// difference returns the sorted names that are new, changed and gone.
func difference[V comparable](before, after map[string]V) (created, changed, deleted []string) {
	for name, stamp := range after {
		if old, existed := before[name]; !existed {
			created = append(created, name)
		} else if old != stamp {
			changed = append(changed, name)
		}
	}
	for name := range before {
		if _, exists := after[name]; !exists {
			deleted = append(deleted, name)
		}
	}
	slices.Sort(created)
	slices.Sort(changed)
	slices.Sort(deleted)
	return created, changed, deleted
}
