package action

import (
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

var (
	errNotPending = fault.Define(fault.Conflict, "action.not_pending",
		"Action {id} is {status}, so there is nothing to decide.", "`arenabridge pending` lists the ones that wait.")
	errPreviewOnly = fault.Define(fault.Forbidden, "action.preview_only",
		"Action {id} is a preview made at the plan tier, which can never be approved or applied.", "Writing takes a grant of the code tier.")
	errChanged = fault.Define(fault.Conflict, "action.changed",
		"Action {id} has changed since it was shown to you.", "Look at it again, then decide.")
	errNoTerms = fault.Define(fault.Invalid, "action.no_terms",
		"Action {id} is a {kind}. Only a pairing takes a tier, and only a command can be remembered.", "Approve it without that option.")
	errNoMessage = fault.Define(fault.Invalid, "action.no_message",
		"Action {id} is not a commit, so it has no message to change.", "Approve it without that option.")
	errExpired = fault.Define(fault.Unavailable, "action.expired",
		"It waited 30 minutes and expired. Nothing was done.", "The agent can propose it again.")
)

// Approve turns the operator's key. The action runs at once if its owner has asked.
func (e *Engine) Approve(id string, decision Decision) (View, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	a, err := e.waiting(id)
	if err != nil {
		return View{}, err
	}
	switch {
	case a.view.Status != Pending:
		return View{}, notPending(a.view)
	case decision.Digest != "" && decision.Digest != a.view.Digest:
		return View{}, errChanged.With("id", id)
	case decision.Message != "" && !a.Kind.Traits().TakesMessage:
		return View{}, errNoMessage.With("id", id)
	case decision.Tier != "" && !a.Kind.Traits().TakesTier, decision.Remember && !a.Kind.Traits().Rememberable:
		return View{}, errNoTerms.With("id", id).With("kind", a.Kind)
	}
	if err := checkRemarks(decision.Note, decision.Comments); err != nil {
		return View{}, err
	}
	if a.Check != nil {
		if err := a.Check(decision); err != nil {
			return View{}, err
		}
	}
	err = e.approve(a, decision)
	return a.view, err
}

// approve records an approval and, if the owner has asked, starts the action in the same transaction.
func (e *Engine) approve(a *action, decision Decision) error {
	decision.Digest = a.view.Digest
	next := a.view
	next.Status, next.DecidedBy, next.Decided = Approved, &decision.By, ledger.Timestamp(time.Now())
	if decision.Note != "" || len(decision.Comments) > 0 {
		next.Note, next.Comments = decision.Note, decision.Comments
	}
	details := ledger.Details{Digest: decision.Digest, Tier: decision.Tier}
	if decision.Remember {
		details.Reason = "remembered for this grant"
	}
	approved := e.store.event(next, ledger.ActionApproved, decision.By, details)
	a.decision = decision
	if next.Asked {
		return e.start(a, next, approved)
	}
	return e.step(a, next, nil, approved)
}

// Ask turns the owner's key on a preview. The action runs at once if it is
// approved. Asking again, or after the end, changes nothing.
func (e *Engine) Ask(id string) (View, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	a, err := e.waiting(id)
	if err != nil || a.view.Asked {
		return e.current(id)
	}
	next := a.view
	next.Asked = true
	if next.Status == Approved {
		err = e.start(a, next)
	} else if err = e.step(a, next, nil); err == nil {
		e.advance(a)
	}
	return a.view, err
}

// Deny refuses an action. The reason and the comments reach its owner.
func (e *Engine) Deny(id, reason string, by ledger.By, comments ...Comment) (View, error) {
	if err := checkRemarks(reason, comments); err != nil {
		return View{}, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	a, err := e.waiting(id)
	if err != nil {
		return View{}, err
	}
	a.view.Reason, a.view.DecidedBy, a.view.Decided = reason, &by, ledger.Timestamp(time.Now())
	a.view.Note, a.view.Comments = "", comments
	e.finish(a, Outcome{Status: Denied}, by)
	return a.view, nil
}

// advance lets a standing rule approve an action that lacks nothing else.
func (e *Engine) advance(a *action) {
	if a.view.Status != Pending || !a.view.Asked {
		return
	}
	rule := a.AllowedBy
	// No rule approves the whole of something that a person took only part of.
	if rule == "" && a.Kind.Traits().Unattended && a.decision.Part == nil && e.unattended.covers(a.Owner.ID) && len(a.Warnings) == 0 && a.Routine != nil && a.Routine() {
		rule = ledger.AutoUnattended
	}
	if rule == "" {
		return
	}
	if err := e.approve(a, Decision{Actor: rule}); err != nil {
		e.finish(a, Failure(err), ledger.ByBridge)
	}
}

// waiting returns an action that can still be decided.
func (e *Engine) waiting(id string) (*action, error) {
	a, err := e.unfinished(id)
	if err != nil {
		return nil, err
	}
	// The expiry timer stands still while the machine sleeps; the wall clock does not.
	if a.view.Status.Waiting() && time.Now().After(a.expires) {
		e.finish(a, Outcome{Status: Expired, Err: errExpired}, ledger.ByBridge)
	}
	if !a.view.Status.Waiting() {
		return nil, notPending(a.view)
	}
	return a, nil
}

func (e *Engine) unfinished(id string) (*action, error) {
	if a, ok := e.live[id]; ok {
		return a, nil
	}
	view, err := e.store.load(id)
	if err != nil {
		return nil, err
	}
	return nil, notPending(view)
}

func (e *Engine) current(id string) (View, error) {
	if a, ok := e.live[id]; ok {
		return a.view, nil
	}
	return e.store.load(id)
}

func notPending(view View) error {
	if view.Status == Previewed {
		return errPreviewOnly.With("id", view.ID)
	}
	return errNotPending.With("id", view.ID).With("status", view.Status)
}
