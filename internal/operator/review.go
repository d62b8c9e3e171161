package operator

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/edit"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
)

// listPatience is how long a list waits for its patches to be computed again. It shows the rest as they were.
const listPatience = 400 * time.Millisecond

var (
	errOnlyPatches = fault.Define(fault.Invalid, "operator.only_patches",
		"Action {id} is a {kind}. Only a patch can be taken in part, edited or commented on by line.", "Leave that out. A note or a reason goes with any action.")
	errNeverShown = fault.Define(fault.Conflict, "operator.never_shown",
		"The files or the branch changed after {id} was proposed, so it is no longer what the agent sent.", "Look at it with `arenabridge show {id}`, then decide.")
)

// A showing is a waiting action as a door last gave it out. It lets a door
// that sends no digest still approve only what it saw.
type showing struct {
	digest string
	layout edit.Layout // of a patch whose lines were shown
}

// noteShown remembers what this door has given out, and forgets the actions that have ended.
func (o *Operator) noteShown(b *bridge.Bridge, shown ...Action) {
	unfinished := map[string]bool{}
	for _, view := range b.Actions.Unfinished() {
		unfinished[view.ID] = true
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, a := range shown {
		if a.Diffs != nil || o.shown[a.ID].digest != a.Digest {
			o.shown[a.ID] = showing{a.Digest, edit.LayoutOf(a.Diffs)}
		}
	}
	maps.DeleteFunc(o.shown, func(id string, _ showing) bool { return !unfinished[id] })
}

func (o *Operator) lastShown(id string) showing {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.shown[id]
}

// refresh has waiting patches computed on the files as they are now, and waits a while for that.
func (o *Operator) refresh(b *bridge.Bridge, patience time.Duration, ids ...string) {
	ctx, cancel := context.WithTimeout(o.host.Context(), patience)
	defer cancel()
	b.Edits.Refresh(ctx, ids...)
}

// decision turns a request into the approval of exactly what this door was shown.
func (o *Operator) decision(b *bridge.Bridge, request ApproveRequest) (action.Decision, error) {
	o.refresh(b, settleTime, request.ID)
	view, err := b.Actions.Get(request.ID)
	if err != nil {
		return action.Decision{}, err
	}
	decision := action.Decision{
		By: o.by, Digest: cmp.Or(request.Digest, o.lastShown(request.ID).digest),
		Tier: request.Tier, Remember: request.Remember, Note: strings.TrimSpace(request.Note), Message: request.Message,
	}
	if decision.Digest == "" && view.Status == action.Pending && edit.Overtaken(view) {
		return decision, errNeverShown.With("id", view.ID)
	}
	if decision.Digest = cmp.Or(decision.Digest, view.Digest); decision.Digest != view.Digest || view.Status != action.Pending {
		return decision, nil // the engine says why not
	}
	if decision.Comments, err = o.quote(b, view, request.Comments); err != nil || request.IsWhole() {
		return decision, err
	}
	if view.Kind != action.KindPatch {
		return decision, errOnlyPatches.With("id", view.ID).With("kind", view.Kind)
	}
	detail, err := edit.DetailOf(view)
	if err != nil {
		return decision, err
	}
	part := edit.Part{Only: change.Selection{}, Edits: request.Edits}
	for name, hunks := range request.Only {
		name = change.Meant(name, detail.Paths())
		if earlier, twice := part.Only[name]; !twice || len(earlier) > 0 && len(hunks) > 0 {
			part.Only[name] = slices.Concat(earlier, hunks)
		} else {
			part.Only[name] = nil
		}
	}
	decision.Part = part
	return decision, b.Edits.CheckPart(view.ID, part)
}

// quote gives each comment on a waiting patch its line.
func (o *Operator) quote(b *bridge.Bridge, view action.View, comments []action.Comment) ([]action.Comment, error) {
	if len(comments) == 0 || !view.Status.Waiting() {
		return nil, nil
	} else if view.Kind != action.KindPatch {
		return nil, errOnlyPatches.With("id", view.ID).With("kind", view.Kind)
	}
	diffs, err := b.Edits.Diffs(view)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, d := range diffs {
		paths = append(paths, d.Path)
	}
	comments = slices.Clone(comments)
	for i := range comments {
		comments[i].Path = change.Meant(comments[i].Path, paths)
	}
	return edit.Quote(diffs, o.lastShown(view.ID).layout, comments)
}

// passOnNote gives the note on an approved pairing to the new grant, as its first message.
func (o *Operator) passOnNote(b *bridge.Bridge, view action.View) error {
	if view.Kind != action.KindPairing || view.Status != action.Done || view.Note == "" {
		return nil
	}
	grant, err := b.Registry.Grant(strings.Trim(string(view.Result), `"`))
	if err == nil {
		_, err = b.Gate.Say([]*access.Grant{grant}, view.Note, o.by)
	}
	return err
}
