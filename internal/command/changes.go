package command

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"arenabridge/internal/action"
	"arenabridge/internal/change/checkpoint"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

const (
	maxListed   = 500 // bounds each list of a result
	maxWarnings = 10  // about single files, of one sort
)

var (
	warnNoUndo = fault.DefineNotice("command.no_undo", "This command can't be undone, because {cause}.",
		"Commit or back up what matters first.")
	warnNotUndoable = fault.DefineNotice("command.not_undoable", "Some of what changed while it ran can't be undone, because {cause}.", "")
	warnNotCovered  = fault.DefineNotice("command.not_covered", "{path} changed while it ran, and no copy was kept, so an undo leaves it as it is.", "")
	warnChanged     = fault.DefineNotice("command.protected_changed", "These protected files changed while it ran: {names}.", "")
	warnDeleted     = fault.DefineNotice("command.protected_deleted", "These protected files were deleted while it ran: {names}.", "")

	noteClosed   = fault.DefineNotice("command.uncompared_closed", "The folder was closed before it could be compared.", "")
	noteUnlisted = fault.DefineNotice("command.uncompared", "The folder could not be compared: {cause}.", "")
	noteCut      = fault.DefineNotice("command.list_cut", "Only the first {max} of {count} files are listed.", "")
	noteLost     = fault.DefineNotice("command.ignored_deleted", "Deleted from ignored folders while it ran, with no copy kept: {names}.", "")
	noteOverlap  = fault.DefineNotice("command.overlapped",
		"Another command ran at the same time. Each change is listed under only one of them, which may not be the one that made it.", "")
)

// describeChanges fills in a result's lists from a checkpoint's report, and returns what a person must not miss.
func describeChanges(result *shell.Result, report checkpoint.Report) (warnings []action.Warning) {
	switch {
	case errors.Is(report.Err, context.Canceled):
		result.Note(noteClosed, "What it changed is unknown, because the folder was closed.")
	case report.Err != nil:
		result.Note(noteUnlisted.Because(report.Err), "What it changed is unknown: %v.", report.Err)
	case report.Incomplete:
		result.Note(noteUnlisted.Because(report.Shortfall), "Not all that it changed is known: %v.", report.Shortfall)
	}
	result.ChangesUnknown = report.Err != nil || report.Incomplete
	if report.Overlapped {
		result.Note(noteOverlap, "%s", noteOverlap)
	}
	var grave, lost []string
	for _, c := range report.Changes {
		list(result, c)
		if !c.Covered && !impliedByFolder(report.Changes, c) {
			result.Uncovered = append(result.Uncovered, spell(c))
			// Builds and tests write to ignored folders all the time. It is news when one goes.
			if !c.Ignored || c.Folder && !c.Exists {
				grave = append(grave, spell(c))
			} else if !c.Exists && c.Class == workspace.Ordinary { // a protected one has a warning of its own
				lost = append(lost, spell(c))
			}
		}
	}
	if names := shell.List(lost); names != "" {
		result.Note(noteLost.With("names", names), "Deleted from ignored folders, which can't be undone: %s.", names)
	}
	if names := shell.List(result.ChangedProtected); names != "" {
		result.Warn(warnChanged.With("names", names), "protected files changed while it ran: %s.", names)
	}
	if names := shell.List(result.DeletedProtected); names != "" {
		result.Warn(warnDeleted.With("names", names), "protected files were deleted while it ran: %s.", names)
	}
	if report.Shortfall != nil && (len(grave) > 0 || report.Incomplete) {
		warnings = append(warnings, action.Warn(warnNotUndoable.Because(report.Shortfall), "", 0))
	}
	for _, name := range grave[:min(len(grave), maxWarnings)] {
		warnings = append(warnings, action.Warn(warnNotCovered, name, 0))
	}
	if len(grave) > 0 {
		result.Notes = append(result.Notes, "The operator can't undo the changes to: "+shell.List(grave)+".")
	}
	cutLists(result)
	return warnings
}

// list puts one change in the lists that it belongs to.
func list(result *shell.Result, c checkpoint.Change) {
	files, protected := &result.Changed, &result.ChangedProtected
	if !c.Existed {
		files, protected = &result.Created, &result.NewProtected
	} else if !c.Exists {
		files, protected = &result.Deleted, &result.DeletedProtected
	}
	if !c.Folder && !c.Ignored {
		*files = append(*files, workspace.Spell(c.Path))
	}
	if c.Class == workspace.Secret || c.Class == workspace.Sensitive && !c.Folder {
		*protected = append(*protected, workspace.Spell(c.Path))
	}
}

// impliedByFolder reports whether c came or went with an uncovered folder, whose name says it all.
func impliedByFolder(sorted []checkpoint.Change, c checkpoint.Change) bool {
	for end := range len(c.Path) {
		if c.Path[end] != '/' {
			continue
		}
		i, found := slices.BinarySearchFunc(sorted, c.Path[:end], func(above checkpoint.Change, path string) int { return cmp.Compare(above.Path, path) })
		if found && !sorted[i].Covered && sorted[i].Existed != sorted[i].Exists {
			return true
		}
	}
	return false
}

func spell(c checkpoint.Change) string {
	if c.Folder {
		return workspace.Spell(c.Path + "/")
	}
	return workspace.Spell(c.Path)
}

func cutLists(result *shell.Result) {
	for _, l := range []struct {
		what  string
		names *[]string
	}{
		{"created files", &result.Created}, {"changed files", &result.Changed}, {"deleted files", &result.Deleted},
		{"new protected names", &result.NewProtected}, {"changed protected files", &result.ChangedProtected},
		{"deleted protected files", &result.DeletedProtected}, {"changes that can't be undone", &result.Uncovered},
	} {
		if count := len(*l.names); count > maxListed {
			result.Note(noteCut.With("max", maxListed).With("count", count), "There are %d %s in all; the list stops at %d.", count, l.what, maxListed)
			*l.names = slices.Clone((*l.names)[:maxListed])
		}
	}
}
