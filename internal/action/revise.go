package action

import (
	"slices"

	"arenabridge/internal/platform/ledger"
)

// Revise replaces what an action would do. If that changes its digest, any
// approval is void; if the action is running, its Run must notice and return Pending.
func (e *Engine) Revise(id string, proposal Proposal) (View, error) {
	encoded, err := e.encodeFor(id, proposal)
	if err != nil {
		return View{}, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	a, err := e.unfinished(id)
	if err != nil {
		return View{}, err
	}
	next := a.view
	if encoded.digest == next.Digest {
		encoded.Audit.Reason = "its lines are the same"
	} else if next.Revision++; next.Status != Running {
		next = next.undecided()
	}
	if err := e.present(a, next, encoded, ledger.ActionRevised, ledger.ByBridge); err != nil {
		return View{}, err
	}
	e.advance(a)
	return a.view, nil
}

// Amend is for a Run whose approval took only part of the proposal, or changed
// it. It records what will really be done, in the name of whoever approved it.
func (e *Engine) Amend(id string, proposal Proposal) error {
	encoded, err := e.encodeFor(id, proposal)
	if err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	a, err := e.unfinished(id)
	if err != nil {
		return err
	}
	return e.present(a, a.view, encoded, ledger.ActionAmended, a.decision.By)
}

func (e *Engine) encodeFor(id string, proposal Proposal) (encodedProposal, error) {
	view, err := e.Get(id)
	if err != nil {
		return encodedProposal{}, err
	}
	return e.encode(proposal, view.Kind)
}

// undecided returns v waiting for the operator again. What they wrote is kept for their next decision.
func (v View) undecided() View {
	v.Status, v.DecidedBy, v.Decided = Pending, nil, ""
	return v
}

// Warn adds warnings to an action that is still running, for what can't wait until its end.
func (e *Engine) Warn(id string, warnings ...Warning) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	a, err := e.unfinished(id)
	if err != nil || len(warnings) == 0 {
		return err
	}
	next := a.view
	next.Warnings = slices.Concat(next.Warnings, warnings)
	return e.step(a, next, nil)
}
