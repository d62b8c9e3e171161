package history

import (
	"cmp"
	"encoding/json/v2"
	"slices"
	"strings"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/journal"
	"arenabridge/internal/workspace"
)

// A step is a record that an action made, and what has become of it since.
type step struct {
	journal.Entry
	action string
	undos  []journal.Entry // those that took back all or part of it and weren't redone, oldest first
}

func (s step) undone() bool {
	return slices.ContainsFunc(s.undos, func(undo journal.Entry) bool { return slices.Contains(undo.Undoes, s.ID) })
}

// actionsOf returns the action that made a record and, if the ledger has it, the input that it followed.
func (h *History) actionsOf(recordID string) []string {
	if input := h.journal.Entry(recordID).Input; input != "" {
		if _, err := h.actions.Get(input); err == nil {
			return []string{input, actionOf(recordID)}
		}
	}
	return []string{actionOf(recordID)}
}

// actionOf returns the action that made a record, or "" if none did.
func actionOf(recordID string) string {
	if id, _, _ := strings.Cut(recordID, "-"); strings.HasPrefix(id, "act_") {
		return id
	}
	return ""
}

// steps returns the steps for which keep is true, oldest first.
func (h *History) steps(keep func(step) bool) []step {
	entries := h.journal.Entries()
	redone := map[string]bool{}
	for _, e := range entries {
		redone[e.Redoes] = redone[e.Redoes] || e.State == journal.Applied
	}
	undos := map[string][]journal.Entry{}
	for _, e := range entries {
		if e.State == journal.Undone { // in format 1, a record stands for its own undo
			e.Undoes = []string{e.ID}
		} else if e.State != journal.Applied {
			continue
		}
		for _, id := range slices.Concat(e.Undoes, e.Trims) {
			if !redone[e.ID] {
				undos[id] = append(undos[id], e)
			}
		}
	}
	var steps []step
	for _, e := range entries {
		s := step{Entry: e, action: actionOf(e.ID), undos: undos[e.ID]}
		if s.action == "" || e.State == journal.NotApplied {
			continue
		}
		if s.Time.IsZero() && s.State != journal.Pruned {
			h.fillFromLedger(&s)
		}
		if keep(s) {
			slices.SortFunc(s.undos, byTime)
			steps = append(steps, s)
		}
	}
	slices.SortFunc(steps, func(a, b step) int { return byTime(a.Entry, b.Entry) })
	return steps
}

func byTime(a, b journal.Entry) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) }

func (h *History) stepsOf(id string) []step {
	return h.steps(func(s step) bool { return s.action == id || s.Input == id })
}

// fillFromLedger gives a step in format 1 the time and grant that its record lacks.
func (h *History) fillFromLedger(s *step) {
	known, ok := h.format1.Load(s.action)
	if !ok {
		view, err := h.actions.Get(s.action)
		if err != nil || view.Ended == "" {
			return
		}
		known, _ = h.format1.LoadOrStore(s.action, view)
	}
	view := known.(action.View)
	s.Grant, s.Time = view.OwnerID, timeOf(view.Ended)
}

// standing returns the files of a step that no undo has taken back.
func (h *History) standing(s step) (change.Set, error) {
	set, err := h.journal.Set(s.ID)
	return slices.DeleteFunc(set, func(f change.File) bool {
		return slices.ContainsFunc(s.undos, func(undo journal.Entry) bool { return slices.Contains(undo.Paths, workspace.Spell(f.Path)) })
	}).Tidy(), err
}

// Options say what the operator can do about an action's changes.
type Options struct {
	CanUndo bool `json:"can_undo"`
	CanRedo bool `json:"can_redo"`
	Pruned  bool `json:"backups_pruned,omitzero"` // it changed files, but can no longer be undone
}

// Options returns what can be done about a finished action.
func (h *History) Options(id string) (o Options) {
	if !h.journal.Concerns(id) {
		return o
	}
	for _, s := range h.stepsOf(id) {
		if s.State == journal.Pruned {
			return Options{Pruned: true}
		}
		o.CanUndo, o.CanRedo = o.CanUndo || !s.undone(), o.CanRedo || len(s.undos) > 0
	}
	return o
}

// Of returns all that an action changed, undone or not, or nil once that is pruned.
func (h *History) Of(id string) (change.Set, error) {
	var sets []change.Set
	for _, s := range h.stepsOf(id) {
		if s.State == journal.Pruned {
			return nil, nil
		}
		set, err := h.journal.Set(s.ID)
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	return change.Compose(sets...)
}

// Net returns the net change that still stands of a grant's patches and
// commands, or for "", of everyone's since the folder was opened. Left out are
// others' edits in between, and files that are back as they were.
func (h *History) Net(grantID string) (change.Set, error) {
	var sets []change.Set
	for _, s := range h.stepsBy(grantID) {
		set, err := h.standing(s)
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	net, err := change.Compose(sets...)
	return slices.DeleteFunc(net, h.isBack).Tidy(), err
}

// Committable returns the paths of a set that a commit may name: no folder, and no secret file.
func (h *History) Committable(set change.Set) (paths []string) {
	for _, f := range set {
		if f.Before.Hash+f.After.Hash+f.Before.Target+f.After.Target != "" && h.ws.Classify(f.Path) != workspace.Secret {
			paths = append(paths, workspace.Spell(f.Path))
		}
	}
	return paths
}

// MadeBy reports whether a file with the given hash is wholly a grant's work: it created it, and nobody else has changed it.
func (h *History) MadeBy(grantID, path, hash string) bool {
	for _, s := range slices.Backward(h.stepsBy(grantID)) {
		set, _ := h.standing(s) // a damaged record vouches for nothing
		f, found := set.Find(path)
		if !found {
			continue
		} else if f.After.Hash != hash || !s.Patch && h.isTerminal(s.action) {
			return false
		}
		if f.MovedFrom != "" {
			f, _ = set.Find(f.MovedFrom)
		}
		if path, hash = f.Path, f.Before.Hash; !f.Before.Exists() {
			return true
		}
	}
	return false
}

// isTerminal reports whether a command may have run for hours, in which a person made files too.
func (h *History) isTerminal(id string) bool {
	var detail struct {
		Terminal bool `json:"terminal"`
	}
	view, err := h.actions.Get(id)
	return err != nil || json.Unmarshal(view.Detail, &detail) != nil || detail.Terminal
}

func (h *History) stepsBy(grantID string) []step {
	return h.steps(func(s step) bool {
		return s.State != journal.Pruned && !s.undone() && (grantID == "" && s.Time.After(*h.began.Load()) || grantID != "" && s.Grant == grantID)
	})
}

// isBack reports whether a file is as it was before a change, by whoever's hand.
func (h *History) isBack(f change.File) bool {
	// Most differ in size, and need not be read.
	if info, err := h.ws.Lstat(f.Path); err == nil && info.Mode().IsRegular() && (f.Before.Kind != change.Regular || info.Size() != f.Before.Size) {
		return false
	}
	now, err := h.journal.Now(f.Path)
	return err == nil && now.SameContent(f.Before) && (now.Mode == f.Before.Mode || !f.Before.SameContent(f.After))
}

// Divergences compares what an action would have left with what is on disk.
func (h *History) Divergences(id string) ([]change.Diff, error) {
	set, err := h.Of(id)
	if err != nil {
		return nil, err
	}
	var diverged change.Set
	for _, f := range set {
		now, err := h.journal.Now(f.Path)
		if err != nil {
			return nil, err
		}
		if !now.SameContent(f.After) {
			diverged = append(diverged, change.File{Path: f.Path, Before: f.After, After: now})
		}
	}
	return diverged.Diffs()
}
