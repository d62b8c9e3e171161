package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/workspace"
)

const maxSummaryLen = 300

// maxPlanning is how many of one grant's patches are computed at once. The rest wait their turn.
const maxPlanning = 2

var warnLink = fault.DefineNotice("edit.through_link", "{link} is a symbolic link, so the change goes to {target}.", "")

var warnTakenBack = fault.DefineNotice("edit.taken_back",
	"{path} was written while a command ran in the sandbox, so it was taken out of the project: other programs would obey it. If it is your own, approve to have it back.", "")

// A version is the SHA-256 of a file's bytes in hex, or "" if it is missing.
type version = string

func versionOf(file patch.File) version { return file.Version().Hash }

func plain(file workspace.File) patch.File {
	return patch.File{Path: file.Path, Exists: file.Exists, Data: file.Data, Mode: file.Mode}
}

// A reading is the files that one planning has loaded.
type reading struct {
	allSensitive bool
	linkedTo     []string // what sensitive links lead to
	ws           *workspace.Workspace
	disk         *sync.RWMutex
	reserve      func(bytes int64) error   // waits for memory
	files        map[string]workspace.File // by real path
	basis        map[string]version
	links        map[string]string // real path to the link by which the patch named it
	refused      []string
	warnings     []action.Warning // any makes the patch wait for a person
}

func (r *reading) refuse(name string, err error) error {
	r.refused = append(r.refused, name)
	return err
}

func (r *reading) load(name string) (patch.File, error) {
	if err := r.reserve(patch.MemoryCost * r.ws.LoadSize(name)); err != nil {
		return patch.File{}, err
	}
	r.disk.RLock()
	file, err := r.ws.Load(name)
	r.disk.RUnlock()
	if err != nil {
		return patch.File{}, r.refuse(name, err)
	}
	if file.Link {
		r.links[file.Path] = name
	}
	// Two spellings of one file must see the same bytes, and the stricter class.
	if first, ok := r.files[file.Path]; ok {
		first.Class = cmp.Or(first.Class, file.Class)
		file = first
	}
	r.files[file.Path], r.basis[file.Path] = file, versionOf(plain(file))
	return plain(file), nil
}

// sensitive judges a real path, and any link by which the patch named it.
func (r *reading) sensitive(name string) bool {
	return r.allSensitive || r.files[name].Class != workspace.Ordinary || r.ws.Classify(name) != workspace.Ordinary || r.ws.IsObeyedByGit(name) ||
		slices.ContainsFunc(r.linkedTo, func(target string) bool { return workspace.IsIn(name, target) })
}

// A PlanError is a patch's refusal, with the files that it concerned.
type PlanError struct {
	Err     error
	Quoted  []string // whose lines are in the refusal
	Refused []string
}

func (e *PlanError) Error() string { return e.Err.Error() }

// Unwrap returns the refusal.
func (e *PlanError) Unwrap() error { return e.Err }

// plan computes a request on the files as they are now. If earlier is set, its
// changes are made in them instead.
func (q *Queue) plan(ctx context.Context, p *draft, request Request, earlier *revision) (*revision, error) {
	if memory.FromContext(ctx) == nil { // no call waits for this, so it can wait for room
		claim := q.memory.Claim(0)
		defer claim.Release()
		ctx = memory.NewContext(ctx, claim)
	}
	done, err := q.admit(ctx, p.grant)
	if err != nil {
		return nil, err
	}
	defer done()
	ctx = memory.BeforeWaiting(ctx, done)
	r := &reading{allSensitive: p.Sensitive, ws: q.ws, disk: &q.disk, files: map[string]workspace.File{}, basis: map[string]version{}, links: map[string]string{}}
	linkedTo := q.links.find(q.ws)
	r.reserve = func(bytes int64) error { return memory.Reserve(ctx, bytes) }
	var planned patch.Plan
	if earlier == nil {
		planned, err = r.planMasked(ctx, p.Request)
	} else {
		planned, err = merge(earlier, r, p.Encoding)
	}
	if missing, ok := errors.AsType[*patch.MissingError](err); ok {
		err = r.refuse(missing.Name, q.ws.Missing(missing.Name))
	}
	if err != nil && ctx.Err() != nil {
		err = patch.ErrAbandoned
	}
	if err == nil {
		err = q.review(&draft{Request: request, grant: p.grant}, &planned, r)
	}
	if err == nil {
		err = r.findSlips(planned, request.Whole)
	}
	if err != nil {
		failed := &PlanError{Err: err, Refused: r.refused}
		if miss, ok := errors.AsType[*patch.MissError](err); ok && r.files[miss.Path].Exists {
			failed.Quoted = []string{miss.Path}
		}
		return nil, failed
	}
	switch {
	case p.Sensitive:
		for _, d := range planned.Diffs {
			r.warnings = append(r.warnings, action.Warn(warnTakenBack, d.Path, 0))
		}
	case earlier == nil:
		q.findUnseen(p, planned, r)
	}
	r.linkedTo = linkedTo(ctx, q.actions.Unattended().On)
	detail, body := describe(planned, r), planned.Diffs
	change.LimitTexts(body)
	if !p.grant.Tier.Includes(access.TierCode) { // nobody reviews these, and nothing bounds their number
		for i := range body {
			body[i].Texts, body[i].Pictures = nil, nil
		}
	}
	detail.Summary = fmt.Sprintf("%.*s", maxSummaryLen, p.Summary)
	return &revision{
		set: planned.Set, diffs: body, detail: detail, warnings: r.warnings, basis: r.basis,
		lines: linesOf(detail.Files, body), size: sizeOf(planned.Set, body), merged: earlier != nil,
	}, nil
}

// admit waits until a grant may compute another patch. done may be called more than once.
func (q *Queue) admit(ctx context.Context, grant *access.Grant) (done func(), err error) {
	if memory.FromContext(ctx).Large() { // those ahead of it may be waiting for its memory
		return func() {}, nil
	}
	stored, known := q.planning.LoadOrStore(grant, make(chan struct{}, maxPlanning))
	if !known {
		context.AfterFunc(grant.Context(), func() { q.planning.Delete(grant) })
	}
	tokens := stored.(chan struct{})
	select {
	case tokens <- struct{}{}:
		return sync.OnceFunc(func() { <-tokens }), nil
	case <-ctx.Done():
		return nil, patch.ErrAbandoned
	}
}

func (q *Queue) protected(name string) bool {
	return q.ws.Classify(name) != workspace.Ordinary || q.ws.IsObeyedByGit(name)
}

// review refuses the writes that would fail, or do something else than the agent thinks.
func (q *Queue) review(p *draft, planned *patch.Plan, r *reading) error {
	for _, write := range planned.Set {
		name := write.Path
		if p.Whole && q.reads.changedSince(p.grant, name, r.basis[name]) {
			return r.refuse(name, fault.Newf(fault.Conflict, "%s has changed since you read it, and writing it whole would lose that change.", name).
				Hintf("Read it again first."))
		}
		if write.Before.Exists() && write.Before.Mode&0o200 == 0 {
			return r.refuse(name, fault.Newf(fault.Forbidden, "%s is read-only.", name).Hintf("Ask the operator to make it writable."))
		}
		link, linked := r.links[name]
		if linked && !write.After.Exists() {
			return r.refuse(link, fault.Newf(fault.Invalid, "%s is a symbolic link to %s, and a patch can't delete or move a link.", link, name).
				Hintf("Ask the operator to do it."))
		}
		if linked {
			planned.Notes = append(planned.Notes, warnLink.With("link", link).With("target", name))
		}
	}
	return nil
}
