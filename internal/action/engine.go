package action

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/v2"
	"slices"
	"sync"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/platform/notify"
)

var (
	errTooMany = fault.Define(fault.Busy, "action.too_many", "You already have {limit} actions waiting, which is the limit.",
		"Wait for the operator to decide some, or withdraw some with cancel_action.").With("limit", MaxPending)
	errOwnerGone = fault.Define(fault.Forbidden, "action.owner_gone", "This grant has ended.", "Ask the operator for a new pairing code.")
)

// An Engine holds one workspace's unfinished actions. Finished ones are in the ledger.
type Engine struct {
	store   store
	changes *notify.Hub

	// mu is held while a step is written down, so the ledger's order is the true one.
	mu         sync.Mutex
	live       map[string]*action
	unattended unattended
}

// An action is an unfinished action. The engine's lock guards it.
type action struct {
	Spec
	view     View
	decision Decision
	joined   bool // more than one call has waited for it
	expires  time.Time
	expiry   *time.Timer
	cancel   context.CancelCauseFunc // set while it runs
	halted   time.Time               // when its Run called [Approval.Halted]
	changed  chan struct{}           // closed and replaced at each step
}

// NewEngine returns an engine with no actions.
func NewEngine(l *ledger.Ledger, workspaceID string, changes *notify.Hub) *Engine {
	return &Engine{store: store{l, workspaceID, new(unrecorded)}, changes: changes, live: map[string]*action{}}
}

// Submit starts an action, or joins an identical unfinished one.
func (e *Engine) Submit(spec Spec) (view View, joined bool, err error) {
	proposal, err := e.encode(spec.Proposal, spec.Kind)
	if err != nil {
		return View{}, false, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if spec.Owner.Context.Err() != nil {
		return View{}, false, errOwnerGone
	}
	if view, joined = e.joinTwin(spec.Owner.ID, spec.Fingerprint); joined {
		return view, true, nil
	}
	waiting := 0
	for _, a := range e.live {
		if a.Owner.ID == spec.Owner.ID && a.view.Status.Waiting() {
			waiting++
		}
	}
	if waiting >= MaxPending {
		return View{}, false, errTooMany
	}

	a := &action{Spec: spec, changed: make(chan struct{}), expires: time.Now().Add(Lifetime).Round(0)}
	view = View{
		ID: ledger.NewID("act"), Kind: spec.Kind, Status: Pending, Asked: spec.Intent == Perform,
		OwnerID: spec.Owner.ID, Agent: spec.Owner.Name, Tier: spec.Owner.Tier, RunID: spec.Owner.RunID,
		Created: ledger.Timestamp(time.Now()), Expires: ledger.Timestamp(a.expires),
	}
	if spec.Intent == ShowOnly {
		view.Status, view.Expires = Previewed, ""
	}
	if err := e.present(a, view, proposal, ledger.ActionProposed, cmp.Or(spec.ProposedBy, ledger.ByAgent)); err != nil {
		return View{}, false, err
	}
	if spec.Intent == ShowOnly {
		return a.view, false, nil
	}
	id := view.ID
	e.live[id] = a
	a.expiry = time.AfterFunc(Lifetime, func() { e.Abort(id, Outcome{Status: Expired, Err: errExpired}) })
	e.advance(a)
	return a.view, false, nil
}

// JoinTwin joins an owner's unfinished action that has the given fingerprint, if there is one.
func (e *Engine) JoinTwin(ownerID, fingerprint string) (view View, joined bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.joinTwin(ownerID, fingerprint)
}

func (e *Engine) joinTwin(ownerID, fingerprint string) (view View, joined bool) {
	for _, a := range e.live {
		if fingerprint != "" && a.Fingerprint == fingerprint && a.Owner.ID == ownerID {
			a.joined = true
			return a.view, true
		}
	}
	return View{}, false
}

// An encodedProposal is a Proposal ready to be stored.
type encodedProposal struct {
	Proposal
	detail, body blob // the detail is masked only if it is large
	digest       string
}

// encode can be slow, so the caller must not hold the lock.
func (e *Engine) encode(p Proposal, kind Kind) (encoded encodedProposal, err error) {
	detail, err := json.Marshal(p.Detail, jsonform.Stable)
	if encoded.detail.whole = detail; len(detail) > largeDetail {
		encoded.detail, err = e.store.blobOf(detail)
	}
	if err != nil {
		return encoded, err
	}
	body, err := marshalOptional(p.Body)
	if err == nil {
		encoded.body, err = e.store.blobOf(body)
	}
	if err != nil {
		return encoded, err
	}
	digest := sha256.New()
	digest.Write(append([]byte(kind), 0))
	if p.Covers != nil {
		digest.Write(p.Covers)
	} else {
		digest.Write(detail)
		digest.Write([]byte{0})
		digest.Write(body)
	}
	p.Body = nil // the ledger will have it
	memory.MakeRoom(int64(len(body)))
	encoded.Proposal, encoded.digest = p, hex.EncodeToString(digest.Sum(nil))
	return encoded, nil
}

// present records a proposal and makes it the one that an approval must match.
func (e *Engine) present(a *action, next View, proposal encodedProposal, what ledger.Type, by ledger.By) error {
	next.Title, next.Detail, next.Digest, next.Warnings = proposal.Title, proposal.detail.whole, proposal.digest, proposal.Warnings
	e.store.whole.expect(next.ID, proposal)
	details := proposal.Audit
	details.Name, details.Digest = a.Owner.Name, next.Digest
	if err := e.step(a, next, blobs{bodyKey(next.ID): proposal.body}, e.store.event(next, what, by, details)); err != nil {
		return err
	}
	a.Proposal = proposal.Proposal
	return nil
}

// step writes down an action's next state, and only then takes it.
func (e *Engine) step(a *action, next View, attached blobs, events ...ledger.Event) error {
	if err := e.store.save(next, attached, events...); err != nil {
		return err
	}
	e.show(a, next)
	return nil
}

func (e *Engine) show(a *action, next View) {
	a.view = next
	close(a.changed)
	a.changed = make(chan struct{})
	e.changes.Publish(notify.Actions)
}

// Get returns an action of this workspace, finished or not.
func (e *Engine) Get(id string) (View, error) {
	view, _, err := e.Watch(id)
	return view, err
}

// Watch returns an action, and a channel that closes at its next step.
func (e *Engine) Watch(id string) (View, <-chan struct{}, error) {
	e.mu.Lock()
	if a, ok := e.live[id]; ok {
		defer e.mu.Unlock()
		return a.view, a.changed, nil
	}
	e.mu.Unlock()
	view, err := e.store.load(id)
	return view, nil, err
}

// Wait returns an action as soon as it has finished or satisfies until, or as
// it is when ctx ends.
func (e *Engine) Wait(ctx context.Context, id string, until func(View) bool) (View, error) {
	for {
		view, changed, err := e.Watch(id)
		if changed == nil || view.Finished() || until(view) {
			return view, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return e.Get(id)
		}
	}
}

// Unfinished returns the actions that wait or run, oldest first.
func (e *Engine) Unfinished() []View {
	e.mu.Lock()
	defer e.mu.Unlock()
	views := []View{}
	for _, a := range e.oldestFirst() {
		if !a.view.Finished() {
			views = append(views, a.view)
		}
	}
	return views
}

func (e *Engine) oldestFirst() []*action {
	actions := make([]*action, 0, len(e.live))
	for _, a := range e.live {
		actions = append(actions, a)
	}
	slices.SortFunc(actions, func(a, b *action) int {
		return cmp.Or(a.expires.Compare(b.expires), cmp.Compare(a.view.ID, b.view.ID))
	})
	return actions
}

func marshalOptional(value any) ([]byte, error) {
	if value == nil {
		return nil, nil
	}
	return json.Marshal(value, jsonform.Stable)
}
