// Package edit takes a patch from an agent's request to the disk and back. It
// plans the patch on the real files, puts it before the operator as an action,
// writes it through the journal, and undoes it.
//
// One lock covers planning and writing, so each patch is planned on files that
// no other is half-way through. When one lands, those still waiting that touch
// the same files are planned again and need a new approval. A change by anyone
// else is never absorbed like that: it makes them conflict.
package edit

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"sync"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/change/journal"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/workspace"
)

// maxHeld bounds the bytes, before and after, of one grant's waiting patches.
const maxHeld = 64 << 20

var (
	errTooMuchWaiting = fault.Newf(fault.Busy, "Your waiting patches would hold over 64 MiB of files, which is the limit.").
				Hintf("Wait for the operator to decide some, or withdraw some with cancel_action.")
	errSuperseded = fault.Define(fault.Conflict, "edit.superseded",
		"Its files were changed while it waited, and the agent has proposed it anew. Nothing was written.", "Decide on the new one.")
)

// A Queue holds one workspace's unfinished patches.
type Queue struct {
	ws      *workspace.Workspace
	journal *journal.Journal
	actions *action.Engine
	watcher *workspace.Watcher // nil if the system has none to spare
	reads   readLog

	mu   sync.Mutex
	open map[string]*draft // by action id
}

// A Request is an agent's patch.
type Request struct {
	Patch    patch.Patch
	Tool     string
	Summary  string
	Encoding string
	Preview  bool
	// Whole says that the patch replaces a file without quoting it, so only
	// what the agent last read can show that the file has changed under it.
	Whole       bool
	Fingerprint string
}

// Open returns a queue whose undo data is in dir. It first finishes or rolls
// back whatever a crash interrupted, and settles those actions.
func Open(dir string, ws *workspace.Workspace, actions *action.Engine, changes *notify.Hub) (*Queue, error) {
	j, err := journal.Open(dir, ws)
	if err != nil {
		return nil, err
	}
	q := &Queue{ws: ws, journal: j, actions: actions, open: map[string]*draft{}, reads: readLog{byGrant: map[string]map[string]version{}}}
	if err := q.recover(); err != nil {
		return nil, err
	}
	// Without a watcher, a stale patch is still marked whenever it is shown, and refused at the write.
	q.watcher, _ = ws.Watch(func() { changes.Publish(notify.Actions) })
	return q, nil
}

// Close waits for a write under way.
func (q *Queue) Close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.watcher != nil {
		_ = q.watcher.Close()
		q.watcher = nil
	}
}

// Propose plans a patch and submits it, or joins an identical unfinished one.
func (q *Queue) Propose(grant *access.Grant, request Request) (view action.View, joined bool, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	p := &draft{Request: request, grant: grant}
	proposal, err := q.plan(p, nil)
	if err != nil {
		return action.View{}, false, err
	}
	if err := q.makeRoom(p); err != nil {
		return action.View{}, false, err
	}
	intent := action.Perform
	if !grant.Tier.Includes(access.TierCode) {
		intent = action.ShowOnly
	} else if request.Preview {
		intent = action.Preview
	}
	view, joined, err = q.actions.Submit(action.Spec{
		Kind: action.KindPatch, Owner: grant.Owner(), Intent: intent, Proposal: proposal, Fingerprint: request.Fingerprint,
		Run:     func(ctx context.Context, approval action.Approval) action.Outcome { return q.write(ctx, p, approval) },
		Release: q.release,
	})
	if err == nil && !joined && !view.Finished() {
		p.digest = view.Digest
		q.open[view.ID] = p
		q.watch()
	}
	if joined && intent == action.Perform {
		view, err = q.actions.Ask(view.ID)
	}
	return view, joined, err
}

// makeRoom ends a stale twin of p, which p would otherwise join and share the
// fate of, and refuses p if its grant holds too much memory already.
func (q *Queue) makeRoom(p *draft) error {
	held := 0
	for id, other := range q.open {
		switch {
		case other.grant != p.grant:
		case p.Fingerprint == "" || other.Fingerprint != p.Fingerprint:
			held += other.size()
		case !maps.Equal(other.basis, p.basis):
			q.actions.Abort(id, action.Failure(errSuperseded))
		}
	}
	if held > 0 && held+p.size() > maxHeld {
		return errTooMuchWaiting
	}
	return nil
}

func (q *Queue) write(ctx context.Context, p *draft, approval action.Approval) action.Outcome {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case ctx.Err() != nil:
		return action.Outcome{Status: action.Cancelled}
	case p.conflict != nil:
		return action.Failure(p.conflict)
	case p.digest != approval.Digest:
		return action.Outcome{Status: action.Pending}
	}
	delete(q.open, approval.ID)
	err := q.journal.Apply(approval.ID, p.set)
	if errors.Is(err, journal.ErrUnknown) {
		return action.Outcome{Status: action.Unknown, Err: err}
	} else if err != nil {
		return action.Failure(err)
	}
	q.reads.wrote(p)
	q.replanAfter(p)
	return applied(p.detail)
}

func applied(detail Detail) action.Outcome {
	return action.Outcome{Status: action.Done, Text: "Applied.\n" + detail.String(), Changed: detail.Paths()}
}

// replanAfter plans again each open patch that shares a file with one that has landed.
func (q *Queue) replanAfter(landed *draft) {
	for id, p := range q.open {
		expected, shared := maps.Clone(p.basis), false
		for _, write := range landed.set {
			if before, ok := p.basis[write.Path]; ok {
				shared = true
				if before == landed.basis[write.Path] {
					expected[write.Path] = write.After.Hash
				}
			}
		}
		if !shared || p.conflict != nil {
			continue
		}
		if err := q.revise(id, p, expected); err != nil {
			p.conflict = errOvertaken.Because(err)
			q.actions.Abort(id, action.Failure(p.conflict))
		}
	}
}

func (q *Queue) revise(id string, p *draft, expected map[string]version) error {
	proposal, err := q.plan(p, expected)
	if err != nil {
		return err
	}
	view, err := q.actions.Revise(id, proposal)
	p.digest = view.Digest
	return err
}

func (q *Queue) release(id string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.open, id)
	q.watch()
}

// watch follows the folders of the open patches, so that the operator hears at once when one goes stale.
func (q *Queue) watch() {
	if q.watcher == nil {
		return
	}
	folders := map[string]bool{}
	for _, p := range q.open {
		for name := range p.basis {
			folders[path.Dir(name)] = true
		}
	}
	q.watcher.Set(slices.Collect(maps.Keys(folders)))
}

// Stale returns the files of a waiting patch that someone else has changed
// since it was planned. If there are any, approving it ends in a conflict.
func (q *Queue) Stale(id string) []string {
	q.mu.Lock()
	defer q.mu.Unlock()
	var stale []string
	if p, ok := q.open[id]; ok {
		for _, write := range p.set {
			name := write.Path
			planned, loaded := p.basis[name] // a file that takes a folder's place never was
			if file, err := q.ws.Load(name); loaded && (err != nil || file.Path != name || versionOf(plain(file)) != planned) {
				stale = append(stale, name)
			}
		}
	}
	return stale
}
