package edit

import (
	"context"
	"maps"
	"slices"
	"strings"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/workspace/git/gitdir"
)

var (
	errStale = fault.Define(fault.Conflict, "edit.stale",
		"Someone changed {paths} while this patch waited, and it no longer fits, so nothing was written.",
		"The agent can read the files again and propose a new patch.")
	errOvertaken = fault.Define(fault.Conflict, "edit.overtaken",
		"Another patch changed the same files first, and this one no longer fits, so nothing was written.",
		"The agent can read them again and propose a new patch.")
	errOutgrown = fault.Define(fault.Conflict, "edit.outgrown",
		"Its files grew while it waited, and the waiting patches would hold over 80 MiB of memory. Nothing was written.",
		"The agent can propose it again once fewer are waiting.")

	warnRecomputed = fault.DefineNotice("edit.recomputed",
		"{path} was changed by someone else after this was proposed. The patch was computed again, and its lines are not the same as before.", "")
	warnBranch = fault.DefineNotice("edit.branch_changed", "This was proposed on the git branch {was}, and the folder is now on {now}.", "")
)

// Overtaken reports whether a patch is no longer what its agent proposed, for a reason outside the bridge.
func Overtaken(view action.View) bool {
	return slices.ContainsFunc(view.Warnings, func(w action.Warning) bool {
		return w.Notice.Key == warnRecomputed.Key || w.Notice.Key == warnBranch.Key
	})
}

// Refresh brings waiting patches up to date with the disk. It waits for that
// only until ctx ends; the work goes on, and announces its result.
func (q *Queue) Refresh(ctx context.Context, ids ...string) {
	var started []<-chan struct{}
	q.mu.Lock()
	for _, id := range ids {
		if p, ok := q.open[id]; ok {
			started = append(started, q.refreshSoon(p))
		}
	}
	q.mu.Unlock()
	for _, done := range started {
		select {
		case <-done:
		case <-ctx.Done():
			return
		}
	}
}

// Stale returns the files that someone else has changed so that a waiting patch
// no longer fits, as of its last refresh. Approving it would end in a conflict.
func (q *Queue) Stale(id string) []string {
	q.mu.Lock()
	defer q.mu.Unlock()
	if p, ok := q.open[id]; ok {
		return p.stale
	}
	return nil
}

// refreshSoon starts a refresh, or joins one that has yet to look at the disk. The caller holds q.mu.
func (q *Queue) refreshSoon(p *draft) <-chan struct{} {
	if p.nextRefresh != nil {
		return p.nextRefresh
	}
	done := make(chan struct{})
	p.nextRefresh = done
	go func() {
		defer close(done)
		p.turn <- struct{}{}
		defer func() { <-p.turn }()
		q.mu.Lock()
		p.nextRefresh = nil
		_, open := q.open[p.id]
		q.mu.Unlock()
		if open {
			_ = q.refresh(p.life, p) // why it doesn't fit is given again at the write
		}
	}()
	return done
}

// refresh computes p again if its files or the branch have changed, and returns
// why it can't be written, if it can't. The caller holds p.turn.
func (q *Queue) refresh(ctx context.Context, p *draft) error {
	next, now, branch := p.revision, q.onDisk(p.basis), q.branch()
	var stale []string
	switch changed := differing(p.basis, now); {
	case len(changed) == 0:
	case maps.Equal(now, p.misfit):
		stale = p.stale
	default:
		revised, foreign, err := q.recompute(ctx, p, now)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
			next = revised
		case len(foreign) > 0: // it waits on, as the person may yet take their change back
			stale, p.misfit = foreign, now
		default:
			outcome := action.Failure(errOvertaken)
			outcome.Text = err.Error() // which lines no longer match is for the agent, and has no translation
			q.actions.Abort(p.id, outcome)
			return errOvertaken
		}
	}
	if next != p.revision && next.size > p.allowance {
		q.submitting.Lock()
		defer q.submitting.Unlock()
		if !q.fits(p, next.size) {
			q.actions.Abort(p.id, action.Failure(errOutgrown))
			return errOutgrown
		}
	}
	if next != p.revision || branch != p.branchNow {
		view, err := q.actions.Revise(p.id, q.proposal(p, next, branch))
		if err != nil {
			return err
		}
		p.digest, p.branchNow = view.Digest, branch
	}
	q.mu.Lock()
	announce := !slices.Equal(p.stale, stale)
	p.revision, p.stale = next, stale
	q.mu.Unlock()
	if announce {
		q.changes.Publish(notify.Actions)
	}
	if len(stale) > 0 {
		return errStale.With("paths", strings.Join(stale, ", "))
	}
	p.misfit = nil
	return nil
}

// recompute plans p on the files as they are now. It also returns those of them
// that were changed by something other than a patch.
func (q *Queue) recompute(ctx context.Context, p *draft, now map[string]version) (next *revision, foreign []string, err error) {
	// A whole file's text would wipe out what came since, so its changes are carried over instead.
	merges := p.merged || p.Whole && len(q.lineage.foreign(p.basis, now)) > 0
	if !merges {
		next, err = q.plan(ctx, p, p.Request, nil)
	}
	if merges || p.Whole && err != nil {
		request := p.Request
		request.Whole = false
		next, err = q.plan(ctx, p, request, p.revision)
	}
	if err != nil {
		return nil, q.lineage.foreign(p.basis, now), err
	}
	foreign = q.lineage.foreign(p.basis, next.basis)
	next.absorbed = p.absorbed || len(foreign) > 0
	// What was found wrong with a whole file is not put right by computing it again, and
	// a merge carries over the very lines that were warned of.
	for _, earlier := range p.warnings {
		if earlier.Line == 0 || next.merged {
			next.warn(earlier)
		}
	}
	if next.lines != p.lines {
		for _, name := range foreign {
			next.warn(action.Warn(warnRecomputed, name, 0))
		}
	}
	return next, foreign, nil
}

// merge makes the changes of an earlier revision in the files as they are now.
func merge(earlier *revision, r *reading, encoding string) (patch.Plan, error) {
	set, conflicts, err := earlier.set.Merge(func(name string) (change.Version, error) {
		file, err := r.load(name)
		if err == nil && file.Path != name {
			err = errStale.With("paths", name)
		}
		return file.Version(), err
	})
	if err != nil {
		return patch.Plan{}, err
	} else if len(conflicts) > 0 || len(set) == 0 {
		return patch.Plan{}, errStale.With("paths", strings.Join(earlier.set.Paths(), ", "))
	}
	diffs, err := earlier.diffsOf(set, encoding)
	return patch.Plan{Set: set, Diffs: diffs}, err
}

// unreadable stands for the version of a name that no longer leads to a plain file.
const unreadable version = "unreadable"

// onDisk returns the present versions of the files in basis.
func (q *Queue) onDisk(basis map[string]version) map[string]version {
	now := make(map[string]version, len(basis))
	for name := range basis {
		q.disk.RLock()
		now[name] = q.versionOnDisk(name)
		q.disk.RUnlock()
	}
	return now
}

func (q *Queue) versionOnDisk(name string) version {
	file, err := q.ws.Load(name)
	if err != nil || file.Path != name {
		return unreadable
	}
	return versionOf(plain(file))
}

// differing returns the names whose version is another in now than in was.
func differing(was, now map[string]version) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if current, ok := now[name]; !ok || current != was[name] {
			names = append(names, name)
		}
	}
	return names
}

// branch returns the folder's git branch, or "" if it has none.
func (q *Queue) branch() string {
	if repository, ok := gitdir.Find(q.ws.Root()); ok {
		return repository.Branch()
	}
	return ""
}
