// Package edit takes a patch from an agent's request to the disk. It
// plans the patch on the real files, puts it before the operator as an action,
// and has package history write it.
//
// Planning, which can be slow, holds no lock that the operator needs. So files
// may change under a patch at any time, and it is computed again whenever it is
// looked at and before it is written. An approval stands for as long as the
// changed lines and their context come out the same.
package edit

import (
	"context"
	"maps"
	"path"
	"slices"
	"sync"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/change/history"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/mask"
)

// The waiting patches of all grants may hold maxHeld bytes. So that one can't shut the others out, each may always hold assured.
const maxHeld, assured = 80 << 20, 1 << 20

var (
	errTooMuchWaiting = fault.Newf(fault.Busy, "The waiting patches would hold over 80 MiB of memory, which is the limit.").
				Hintf("Wait for the operator to decide some, or withdraw some with cancel_action.")
	errSuperseded = fault.Define(fault.Conflict, "edit.superseded",
		"Its files were changed while it waited, and the agent has proposed it anew. Nothing was written.", "Decide on the new one.")
)

// A Queue holds one workspace's unfinished patches.
type Queue struct {
	ws      *workspace.Workspace
	history *history.History
	actions *action.Engine
	changes *notify.Hub
	memory  *memory.Budget
	reads   readLog
	lineage lineage
	links   sensitiveLinks

	// disk is held to write files, and shared to read one, so that none is read half-way through.
	disk sync.RWMutex
	// planning holds a channel for each grant, with a token for each of its patches being computed.
	planning sync.Map
	// submitting lets one patch at a time join the queue, leave it or outgrow its allowance.
	submitting sync.Mutex

	mu      sync.Mutex         // never held while a file is read or a patch computed
	open    map[string]*draft  // by action id
	watcher *workspace.Watcher // nil if the system has none to spare
}

// A draft is an unfinished patch.
type draft struct {
	Request
	id     string
	grant  *access.Grant
	branch string          // at the time of the proposal
	life   context.Context // ends with its action
	end    context.CancelFunc
	// allowance is the memory that it may hold whatever else waits: a little more than at its proposal.
	allowance int

	// turn holds a token while it is computed again or written, and guards the next three.
	turn      chan struct{}
	digest    string             // of the proposal that shows its revision
	branchNow string             // as that proposal has it
	misfit    map[string]version // the files on which it was last computed in vain

	// These two change under both turn and the queue's mu, so either lock may read them.
	*revision
	stale []string

	nextRefresh chan struct{} // guarded by the queue's mu
}

// A Request is an agent's patch.
type Request struct {
	Patch    patch.Patch
	Mask     *mask.Masker // through which the agent has seen the files
	Tool     string
	Summary  string
	Encoding string
	Preview  bool
	// Sensitive says that its files were taken back from the sandbox, since other programs obey them, whatever their names.
	Sensitive bool
	// Whole says that the patch replaces a file without quoting it, so only
	// what the agent last read can show that the file has changed under it.
	Whole       bool
	Fingerprint string
}

// Open returns a queue whose patches are written into a history.
func Open(past *history.History, ws *workspace.Workspace, actions *action.Engine, changes *notify.Hub, budget *memory.Budget) *Queue {
	q := &Queue{ws: ws, history: past, actions: actions, changes: changes, memory: budget, open: map[string]*draft{}, reads: readLog{byGrant: map[string]map[string]knowledge{}}}
	// Without a watcher, a stale patch is still marked whenever it is shown, and refused at the write.
	q.watcher, _ = ws.Watch(func() { changes.Publish(notify.Actions) })
	return q
}

// Close waits for a write under way.
func (q *Queue) Close() {
	q.disk.Lock()
	defer q.disk.Unlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.watcher != nil {
		_ = q.watcher.Close()
		q.watcher = nil
	}
}

// Propose plans a patch and submits it, or joins an identical unfinished one.
// The planning ends with ctx.
func (q *Queue) Propose(ctx context.Context, grant *access.Grant, request Request) (view action.View, joined bool, err error) {
	p := &draft{Request: request, grant: grant, branch: q.branch(), turn: make(chan struct{}, 1)}
	if p.revision, err = q.plan(ctx, p, request, nil); err != nil {
		return action.View{}, false, err
	}
	p.allowance = p.size + p.size/8
	p.turn <- struct{}{} // it may be approved at once, but can't be written before it has its id
	defer func() { <-p.turn }()
	q.submitting.Lock()
	defer q.submitting.Unlock()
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
		Kind: action.KindPatch, Owner: grant.Owner(), Intent: intent, Proposal: q.proposal(p, p.revision, p.branch), Fingerprint: request.Fingerprint,
		Run:     func(ctx context.Context, approval action.Approval) action.Outcome { return q.write(ctx, p, approval) },
		Release: q.release,
	})
	if err == nil && !joined && !view.Finished() {
		p.id, p.digest, p.branchNow = view.ID, view.Digest, p.branch
		p.life, p.end = context.WithCancel(grant.Context())
		q.mu.Lock()
		q.open[p.id] = p
		q.watch()
		q.mu.Unlock()
	}
	if joined && intent == action.Perform {
		view, err = q.actions.Ask(view.ID)
	}
	return view, joined, err
}

// makeRoom ends a stale twin of p, which p would otherwise join and share the
// fate of, and refuses p if the queue holds too much memory already.
func (q *Queue) makeRoom(p *draft) error {
	if err := q.history.RoomFor(p.set); err != nil {
		return err
	}
	var twins []string
	q.mu.Lock()
	for id, other := range q.open {
		if p.sameAs(other) && (other.absorbed || len(q.lineage.foreign(other.basis, p.basis)) > 0) {
			twins = append(twins, id)
		}
	}
	q.mu.Unlock()
	for _, id := range twins {
		q.actions.Abort(id, action.Failure(errSuperseded))
	}
	if !q.fits(p, p.size) && p.grant.Tier.Includes(access.TierCode) {
		return errTooMuchWaiting
	}
	return nil
}

// sameAs reports whether another patch is p itself, or the same request of the same grant.
func (p *draft) sameAs(other *draft) bool {
	return other == p || other.grant == p.grant && p.Fingerprint != "" && other.Fingerprint == p.Fingerprint
}

// fits reports whether p may hold so much memory beside the other waiting patches. The caller holds q.submitting.
func (q *Queue) fits(p *draft, size int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	held, own := 0, size
	for _, other := range q.open {
		if p.sameAs(other) {
			continue
		}
		if held += other.size; other.grant == p.grant {
			own += other.size
		}
	}
	return held == 0 || own <= assured || held+size <= maxHeld
}

// Kept returns the memory that the waiting patches hold.
func (q *Queue) Kept() (bytes int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, p := range q.open {
		bytes += int64(p.size)
	}
	return bytes
}

func (q *Queue) release(id string) {
	q.submitting.Lock()
	defer q.submitting.Unlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	if p, ok := q.open[id]; ok {
		p.end()
	}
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
