package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/workspace"
)

const maxSummaryLen = 300

var (
	errOvertaken = fault.Define(fault.Conflict, "edit.overtaken",
		"Another patch changed the same files first, and this one no longer fits, so nothing was written. {cause}",
		"The agent can read them again and propose a new patch.")
	errChangedMeanwhile = fault.Define(fault.Conflict, "edit.changed_meanwhile", "Someone else has changed one of its files too.", "")

	warnLink = fault.DefineNotice("edit.through_link", "{link} is a symbolic link, so the change goes to {target}.", "")
)

// A draft is an unfinished patch. The queue's lock guards it.
type draft struct {
	Request
	grant *access.Grant

	set      change.Set
	basis    map[string]version // of each file that planning looked at
	detail   Detail
	digest   string // of the proposal that shows these writes
	conflict error  // why it can no longer be written
}

func (p *draft) size() (bytes int) {
	for _, f := range p.set {
		bytes += int(f.Before.Size + f.After.Size)
	}
	return bytes
}

// A version is the SHA-256 of a file's bytes in hex, or "" if it is missing.
type version = string

func versionOf(file patch.File) version { return file.Version().Hash }

func plain(file workspace.File) patch.File {
	return patch.File{Path: file.Path, Exists: file.Exists, Data: file.Data, Mode: file.Mode}
}

// A reading is the files that one planning has loaded.
type reading struct {
	ws       *workspace.Workspace
	expected map[string]version
	files    map[string]workspace.File // by real path
	basis    map[string]version
	links    map[string]string // real path to the link by which the patch named it
	refused  []string
	warnings []action.Warning // any makes the patch wait for a person
}

func (r *reading) refuse(name string, err error) error {
	r.refused = append(r.refused, name)
	return err
}

func (r *reading) load(name string) (patch.File, error) {
	file, err := r.ws.Load(name)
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
	if expected, ok := r.expected[file.Path]; r.expected != nil && (!ok || expected != r.basis[file.Path]) {
		return patch.File{}, errChangedMeanwhile
	}
	return plain(file), nil
}

// sensitive judges a real path, and any link by which the patch named it.
func (r *reading) sensitive(name string) bool {
	return r.files[name].Class != workspace.Ordinary || r.ws.Classify(name) != workspace.Ordinary || r.ws.IsObeyedByGit(name)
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

// plan computes p's writes from the disk. If expected is set, each file must be at that version.
func (q *Queue) plan(p *draft, expected map[string]version) (action.Proposal, error) {
	r := &reading{ws: q.ws, expected: expected, files: map[string]workspace.File{}, basis: map[string]version{}, links: map[string]string{}}
	planned, err := p.Patch.Plan(r.load, p.Encoding)
	if missing, ok := errors.AsType[*patch.MissingError](err); ok {
		err = r.refuse(missing.Name, q.ws.Missing(missing.Name))
	}
	if err == nil {
		err = q.review(p, &planned, r)
	}
	if err != nil {
		failed := &PlanError{Err: err, Refused: r.refused}
		if miss, ok := errors.AsType[*patch.MissError](err); ok && r.files[miss.Path].Exists {
			failed.Quoted = []string{miss.Path}
		}
		return action.Proposal{}, failed
	}
	detail, body := describe(planned, r), planned.Diffs
	change.LimitTexts(body)
	if !p.grant.Tier.Includes(access.TierCode) { // nobody reviews these, and nothing bounds their number
		for i := range body {
			body[i].Texts = nil
		}
	}
	detail.Summary = fmt.Sprintf("%.*s", maxSummaryLen, p.Summary)
	p.set, p.basis, p.detail = planned.Set, r.basis, detail
	return action.Proposal{
		Title: detail.title(), Detail: detail, Body: body, Warnings: r.warnings,
		// The operator may have marked one of its files sensitive since.
		Routine: func() bool { return !detail.Sensitive && !slices.ContainsFunc(detail.Paths(), q.protected) },
		Audit:   ledger.Details{Tool: p.Tool, Paths: detail.Paths()},
	}, nil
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
