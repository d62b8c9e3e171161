package history

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/journal"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

var (
	errUndone = fault.Define(fault.Conflict, "history.undone",
		"Action {id} has been undone already.", "To have its changes back, redo it.")
	errNotUndone = fault.Define(fault.Conflict, "history.not_undone",
		"Action {id} has not been undone, so there is nothing to redo.", "Check the id.")
	errNoChanges = fault.Define(fault.Conflict, "history.no_changes",
		"No change to the folder's files is on record for action {id}, so there is nothing to undo.",
		"Only a patch that was applied, or a command that changed files, can be undone.")
	errRunning = fault.Define(fault.Conflict, "history.running",
		"“{title}” ({id}) is still running, so nothing was undone.", "Wait for it to end, or stop it.")
	errRecording = fault.Define(fault.Conflict, "history.recording",
		"“{title}” ({id}) has been stopped, but what it changed is not yet on record, so nothing was undone.", "Try again in a moment.")
	errNothing = fault.Define(fault.NotFound, "history.nothing",
		"There is nothing left to undo there.", "Its changes may have been undone already, or their backups pruned.")
	errNoPath = fault.Define(fault.NotFound, "history.no_path",
		"None of those changes touches {path}.", "Name a file as the list of changes does.")
)

// A Target says what to take back.
type Target struct {
	// Action names one action. Without it, the target is all that Grant changed,
	// or without that, all since the folder was opened.
	Action string
	Grant  string
	Since  bool   // every later change too, by any agent
	Path   string // only this file
	Redo   bool   // the latest undo of Action, in place of Action itself
}

// takesIn reports whether a target covers what an action is yet to record.
func (t Target) takesIn(view action.View) bool {
	if t.Action != "" {
		return t.Since || t.Action == view.ID
	}
	return t.Grant == "" || t.Grant == view.OwnerID
}

// A Plan is what an undo or a redo would do to the files as they are now.
type Plan struct {
	Set       change.Set
	Conflicts []change.Conflict // if there are any, nothing can be written
	Actions   []Touched         // latest first

	label journal.Label
}

// A Touched is an action whose changes a plan takes back, or brings back.
type Touched struct {
	ID    string
	Paths []string
}

// Digest identifies what the plan writes, so that a person's consent can be bound to it.
func (p Plan) Digest() string {
	sum := sha256.New()
	for _, f := range p.Set {
		for _, v := range []change.Version{f.Before, f.After} {
			_, _ = fmt.Fprintf(sum, "%q %s %s %o %q\n", f.Path, v.Kind, v.Hash, v.Mode, v.Target) // a hash never fails to write
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

func (p *Plan) touch(id string, paths []string) {
	i := slices.IndexFunc(p.Actions, func(t Touched) bool { return t.ID == id })
	if i < 0 {
		i, p.Actions = len(p.Actions), append(p.Actions, Touched{ID: id})
	}
	for _, path := range paths {
		p.Actions[i].Paths = append(p.Actions[i].Paths, workspace.Spell(path))
	}
	p.Actions[i].Paths = slices.Compact(slices.Sorted(slices.Values(p.Actions[i].Paths)))
}

// Plan works out an undo or a redo, and writes nothing.
func (h *History) Plan(target Target) (Plan, error) {
	if target.Redo {
		return h.planRedo(target.Action)
	}
	steps, err := h.choose(target)
	if err != nil {
		return Plan{}, err
	}
	slices.Reverse(steps)
	sets := make([]change.Set, len(steps))
	for i, s := range steps {
		if sets[i], err = h.standing(s); err != nil {
			return Plan{}, err
		}
	}
	var plan Plan
	if target.Path != "" {
		if plan.label.Paths = namesOf(target.Path, sets); len(plan.label.Paths) == 0 {
			return Plan{}, errNoPath.With("path", target.Path)
		}
	}
	var inverses []change.Set
	for i, s := range steps {
		part, whole := sets[i], true
		if target.Path != "" {
			if part, whole = only(plan.label.Paths, part); len(part) == 0 {
				continue
			}
		}
		if view, err := h.actions.Get(s.action); err == nil && !view.Finished() {
			return Plan{}, stillRunning(view)
		}
		if whole {
			plan.label.Undoes = append(plan.label.Undoes, s.ID)
		} else {
			plan.label.Trims = append(plan.label.Trims, s.ID)
		}
		for _, id := range h.actionsOf(s.ID) {
			plan.touch(id, part.Paths())
		}
		inverses = append(inverses, part.Invert())
	}
	plan.Set, plan.Conflicts, err = change.MergeAll(inverses, h.now)
	return plan, err
}

func stillRunning(view action.View) error {
	return errRunning.With("id", view.ID).With("title", fmt.Sprintf("%.60s", view.Title))
}

// choose returns the steps that an undo takes back, oldest first.
func (h *History) choose(target Target) (steps []step, err error) {
	// Stop doesn't wait for a command's last checkpoint, and an undo of everything must not pass over that.
	for _, view := range h.actions.Stopping() {
		if view.Kind == action.KindCommand && target.takesIn(view) {
			return nil, errRecording.With("id", view.ID).With("title", fmt.Sprintf("%.60s", view.Title))
		}
	}
	if target.Action == "" {
		steps = h.stepsBy(target.Grant)
	} else if steps, err = h.chooseFrom(target); err != nil {
		return nil, err
	}
	if len(steps) == 0 {
		return nil, errNothing
	}
	return steps, nil
}

func (h *History) chooseFrom(target Target) ([]step, error) {
	view, err := h.actions.Get(target.Action)
	if err != nil {
		return nil, err
	}
	own := h.stepsOf(view.ID)
	switch {
	case !view.Finished() && view.Decided != "":
		return nil, stillRunning(view)
	case slices.ContainsFunc(own, func(s step) bool { return s.State == journal.Pruned }):
		return nil, journal.ErrPruned.With("id", view.ID)
	case target.Since:
		return h.stepsSince(view, own), nil
	case len(own) == 0:
		return nil, errNoChanges.With("id", view.ID)
	}
	if own = slices.DeleteFunc(own, step.undone); len(own) == 0 {
		return nil, errUndone.With("id", view.ID)
	}
	return own, nil
}

// stepsSince returns the standing steps of an action, which are given, and those of all later ones.
func (h *History) stepsSince(view action.View, own []step) []step {
	decided, recorded := timeOf(cmp.Or(view.Decided, view.Created)), timeOf(cmp.Or(view.Ended, view.Created))
	if len(own) > 0 {
		recorded = own[0].Time
	}
	return h.steps(func(s step) bool {
		switch {
		case s.State == journal.Pruned, s.undone():
			return false
		case !s.Time.Before(recorded):
			return true
		case s.Time.Before(decided):
			return false
		}
		// A command is recorded when it ends, and so after what was approved while it ran.
		other, err := h.actions.Get(cmp.Or(s.Input, s.action))
		return err == nil && timeOf(other.Decided).After(decided)
	})
}

// timeOf reads one of the ledger's times.
func timeOf(stamp string) time.Time {
	at, _ := time.Parse(time.RFC3339Nano, stamp) // the zero time, for none
	return at
}

// namesOf returns every name that the file at a path has had in some changesets, as [workspace.Spell] gives them.
func namesOf(path string, sets []change.Set) []string {
	all := map[string]bool{}
	for _, set := range sets {
		for _, f := range set {
			all[workspace.Spell(f.Path)] = true
		}
	}
	path = change.Meant(path, slices.Collect(maps.Keys(all)))
	names := map[string]bool{}
	for grown := true; grown; {
		known := len(names)
		for _, set := range sets {
			for _, f := range set {
				to, from := workspace.Spell(f.Path), workspace.Spell(f.MovedFrom)
				if to != path && !names[to] && !names[from] {
					continue
				}
				if names[to] = true; from != "" {
					names[from] = true
				}
			}
		}
		grown = len(names) > known
	}
	return slices.Sorted(maps.Keys(names))
}

// only returns the named files of a set, with the folders that it makes or
// removes above them, and whether that is all of it.
func only(names []string, set change.Set) (part change.Set, whole bool) {
	for _, f := range set {
		if slices.Contains(names, workspace.Spell(f.Path)) {
			part = append(part, f)
		}
	}
	for _, folder := range set {
		above := slices.ContainsFunc(part, func(f change.File) bool { return strings.HasPrefix(f.Path, folder.Path+"/") })
		if above && folder.Before.Exists() != folder.After.Exists() && !slices.Contains(names, workspace.Spell(folder.Path)) {
			part = append(part, folder)
		}
	}
	part.Sort()
	return part, len(part) == len(set)
}

func (h *History) planRedo(id string) (Plan, error) {
	if _, err := h.actions.Get(id); err != nil {
		return Plan{}, err
	}
	var undos []journal.Entry
	for _, s := range h.stepsOf(id) {
		if undos = append(undos, s.undos...); s.State == journal.Pruned {
			return Plan{}, journal.ErrPruned.With("id", id)
		}
	}
	if len(undos) == 0 {
		return Plan{}, errNotUndone.With("id", id)
	}
	undo := slices.MaxFunc(undos, byTime)
	set, err := h.journal.Set(undo.ID)
	if err != nil {
		return Plan{}, err
	}
	if undo.State != journal.Undone { // else it is a patch in format 1, standing for its own undo
		set = set.Invert()
	}
	plan := Plan{label: journal.Label{Redoes: undo.ID}}
	for _, stepID := range slices.Concat(undo.Undoes, undo.Trims) {
		made, _ := h.journal.Set(stepID) // an older one may have been pruned
		paths := slices.DeleteFunc(made.Paths(), func(path string) bool {
			return len(undo.Paths) > 0 && !slices.Contains(undo.Paths, workspace.Spell(path))
		})
		for _, id := range h.actionsOf(stepID) {
			plan.touch(id, paths)
		}
	}
	plan.Set, plan.Conflicts, err = change.MergeAll([]change.Set{set}, h.now)
	return plan, err
}

// now returns what stands at f's path. Content that is on record already is not stored again.
func (h *History) now(f change.File) (change.Version, error) {
	now, err := h.journal.Now(f.Path)
	if now.Kind == change.Regular && now.Mode&0o200 == 0 && f.Before.Mode&0o200 != 0 && !now.SameContent(f.After) {
		return now, journal.ErrReadOnly.With("path", workspace.Spell(f.Path)) // a person has locked it since
	}
	if now.SameContent(f.Before) {
		now.Store = f.Before.Store
	}
	return now, err
}
