package command

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/workspace"
)

var (
	// ErrNoCopy refuses to give back what no warning names a copy of.
	ErrNoCopy = fault.Define(fault.NotFound, "command.no_copy",
		"That command has no copy of such a file to put back.", "Its warnings name the files that were taken back.")
	errNameTaken = fault.Define(fault.Conflict, "command.name_taken",
		"{path} is there already, so it was left as it is.", "The version that was taken back is at {copy}.")
	errNotGiven = fault.Define(fault.Unavailable, "command.not_given_back",
		"{path} could not be put back: {cause}.", "Its copy was at {copy}.")
)

// GiveBack puts a file that was taken back from the sandbox in its place again,
// as the operator's own work. warning is the one that told of it. It replaces nothing.
func (q *Queue) GiveBack(ws *workspace.Workspace, warning action.Warning, by ledger.By) error {
	notice := warning.Notice
	if notice == nil || notice.Key != warnTakenBack.Key && notice.Key != warnOffered.Key || notice.Args["copy"] == "" {
		return ErrNoCopy
	}
	name, kept := unspell(warning.Path), unspell(notice.Args["copy"])
	if _, err := ws.Lstat(name); err == nil {
		return errNameTaken.With("path", warning.Path).With("copy", kept)
	}
	set, err := q.returning(ws, name, kept)
	if err == nil {
		err = q.history.WriteOwn("given", set)
	}
	if err != nil {
		return errNotGiven.With("path", warning.Path).With("copy", kept).Because(err)
	}
	q.withdrawOffers(ws, by)
	return nil
}

// returning returns the changeset that gives a path the content of its copy.
func (q *Queue) returning(ws *workspace.Workspace, name, kept string) (change.Set, error) {
	if aside, err := filepath.Rel(ws.Root(), kept); err == nil && filepath.IsLocal(aside) && ws.Classify(filepath.ToSlash(aside)) != workspace.Secret {
		aside = filepath.ToSlash(aside) // it was only moved
		moved, err := q.history.Now(aside)
		if err == nil && moved.Kind != change.Regular {
			err = os.ErrNotExist
		}
		back := moved
		if err == nil && moved.Size <= workspace.MaxEditSize { // the guard reads it again after the write, to let it stay
			var content []byte
			content, err = moved.Read()
			back = change.Bytes(content, moved.Mode)
		}
		return change.Set{{Path: aside, Before: moved}, {Path: name, After: back, MovedFrom: aside}}.Tidy(), err
	}
	info, err := os.Stat(kept)
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(kept)
	return change.Set{{Path: name, After: change.Bytes(content, info.Mode().Perm())}}, err
}

// withdrawOffers ends the waiting patches that offer only files which are back.
func (q *Queue) withdrawOffers(ws *workspace.Workspace, by ledger.By) {
	for _, view := range q.actions.Unfinished() {
		offered := slices.DeleteFunc(slices.Clone(view.Warnings), func(w action.Warning) bool { return w.Code != "taken_back" })
		missing := slices.ContainsFunc(offered, func(w action.Warning) bool {
			_, err := ws.Lstat(unspell(w.Path))
			return err != nil
		})
		if view.Kind == action.KindPatch && view.Status.Waiting() && len(offered) > 0 && !missing {
			_, _ = q.actions.Cancel(view.ID, by) // if it stays, it no longer fits
		}
	}
}

// unspell is the inverse of [workspace.Spell].
func unspell(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}
