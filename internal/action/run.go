package action

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

const (
	// stopPatience bounds how long a cancellation waits for a running action to end.
	stopPatience = 5 * time.Second
	// haltedPatience is how much of that an owner's end gives to one that has halted.
	haltedPatience = 400 * time.Millisecond
)

// A cancellation is the cause with which a running action's context ends.
type cancellation struct{ by ledger.By }

func (c cancellation) Error() string { return "cancelled by the " + string(c.by.Actor) }

// start consumes the approval. If that can't be written down, nothing runs.
func (e *Engine) start(a *action, next View, events ...ledger.Event) error {
	if a.Owner.Context.Err() != nil {
		return errOwnerGone
	}
	next.Status, next.Expires = Running, ""
	events = append(events, e.store.event(next, ledger.ActionStarted, ledger.ByBridge, ledger.Details{}))
	if err := e.step(a, next, nil, events...); err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(a.Owner.Context)
	a.cancel = cancel
	approval := Approval{ID: next.ID, Decision: a.decision, Halted: func() { e.halt(a) }}
	go func() {
		defer cancel(nil)
		outcome := a.Run(ctx, approval)
		e.ran(ctx, a, outcome)
	}()
	return nil
}

func (e *Engine) halt(a *action) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if a.halted.IsZero() {
		a.halted = time.Now()
		close(a.changed)
		a.changed = make(chan struct{})
	}
}

func (e *Engine) ran(ctx context.Context, a *action, outcome Outcome) {
	var err error
	if outcome.output, err = e.store.blobOf(outcome.Output); err != nil {
		slog.Error("masking an action's output, which is left out", "error", err)
		outcome.output = blob{}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if outcome.Status == Pending && ctx.Err() == nil {
		next := a.view.undecided()
		next.Expires = ledger.Timestamp(a.expires)
		if err := e.step(a, next, nil); err != nil {
			e.finish(a, Failure(err), ledger.ByBridge)
		}
		e.advance(a)
		return
	}
	if outcome.Status == Pending {
		outcome.Status = Cancelled
	}
	by := ledger.ByBridge
	if cause, ok := errors.AsType[cancellation](context.Cause(ctx)); ok && outcome.Status == Cancelled {
		by = cause.by
	}
	e.finish(a, outcome, by)
}

func (e *Engine) finish(a *action, outcome Outcome, by ledger.By) {
	e.finishAll([]*action{a}, outcome, by)
}

// finishAll ends some actions alike, in one write. An ending can't be refused, so it holds
// even when the ledger fails: a row that stays unfinished is settled at the next start.
func (e *Engine) finishAll(actions []*action, outcome Outcome, by ledger.By) {
	result, err := marshalOptional(outcome.Result)
	views, events, outputs := make([]View, len(actions)), make([]ledger.Event, len(actions)), blobs{}
	for i, a := range actions {
		next := a.view
		next.Status, next.Ended, next.EndedBy, next.Expires = outcome.Status, ledger.Timestamp(time.Now()), by.Actor, ""
		next.Text, next.Error, next.ExitCode, next.Result = outcome.Text, fault.From(outcome.Err), outcome.ExitCode, result
		next.Warnings = slices.Concat(next.Warnings, outcome.Warnings)
		details := ledger.Details{
			Code: string(fault.CodeOf(outcome.Err)), Reason: next.Reason, ExitCode: outcome.ExitCode, Paths: outcome.Changed,
		}
		views[i], events[i], outputs[outputKey(next.ID)] = next, e.store.event(next, ledger.ActionFinished, by, details), outcome.output
	}
	if err == nil && len(actions) > 0 {
		err = e.store.saveAll(views, outputs, events)
	}
	for i, a := range actions {
		a.expiry.Stop()
		e.show(a, views[i])
		if err == nil {
			delete(e.live, a.view.ID)
		} else {
			slog.Error("recording the end of an action", "action", a.view.ID, "error", err)
			a.Fingerprint = "" // it stays in memory, so that its owner learns the truth
		}
		if a.Release != nil {
			go a.Release(a.view.ID)
		}
	}
}

// Abort ends an action with the given outcome, if it is still waiting.
func (e *Engine) Abort(id string, outcome Outcome) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if a, ok := e.live[id]; ok && a.view.Status.Waiting() {
		e.finish(a, outcome, ledger.ByBridge)
	}
}

// Cancel ends an action, and returns it as it ended: one that had already
// taken effect is not called cancelled.
func (e *Engine) Cancel(id string, by ledger.By) (View, error) {
	e.awaitEnds(e.cancelWhere(by, func(a *action) bool { return a.view.ID == id }), false)
	return e.Get(id)
}

// Join notes that another call waits for an action.
func (e *Engine) Join(id string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if a, ok := e.live[id]; ok {
		a.joined = true
	}
}

// Abandon cancels an action whose caller has gone, unless another has joined it.
// A call also ends with its owner, and [Engine.CancelOwner] then says by whose doing.
func (e *Engine) Abandon(id string) {
	e.awaitEnds(e.cancelWhere(ledger.ByAgent, func(a *action) bool { return a.view.ID == id && !a.joined && a.Owner.Context.Err() == nil }), false)
}

// CancelOwner ends all of an owner's actions, and unattended mode for it. When it
// returns none can act any more, but one may still be recording what it did.
func (e *Engine) CancelOwner(ownerID string, by ledger.By) {
	e.awaitEnds(e.cancelWhere(by, func(a *action) bool { return a.Owner.ID == ownerID }), true)
	e.uncover(ownerID, by)
}

// AwaitCancelled waits for the actions whose owners have ended to record what they did.
func (e *Engine) AwaitCancelled() {
	e.mu.Lock()
	stopping := slices.DeleteFunc(e.oldestFirst(), func(a *action) bool { return a.Owner.Context.Err() == nil })
	e.mu.Unlock()
	e.awaitEnds(stopping, false)
}

// Stopping returns the actions that have outlived their owners, and are yet to record what they did.
func (e *Engine) Stopping() (views []View) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, a := range e.oldestFirst() {
		if a.view.Status == Running && a.Owner.Context.Err() != nil {
			views = append(views, a.view)
		}
	}
	return views
}

// cancelWhere returns those of the matching actions that were running.
func (e *Engine) cancelWhere(by ledger.By, match func(*action) bool) (stopping []*action) {
	e.mu.Lock()
	defer e.mu.Unlock()
	var waiting []*action
	for _, a := range e.oldestFirst() {
		switch {
		case !match(a):
		case a.view.Status.Waiting():
			waiting = append(waiting, a)
		case a.view.Status == Running:
			a.cancel(cancellation{by})
			stopping = append(stopping, a)
		}
	}
	e.finishAll(waiting, Outcome{Status: Cancelled}, by)
	return stopping
}

// awaitEnds waits until each action has ended or, if brief, has been halted for a moment.
func (e *Engine) awaitEnds(stopping []*action, brief bool) {
	limit := time.Now().Add(stopPatience)
	for len(stopping) > 0 {
		e.mu.Lock()
		a, until := stopping[0], limit
		changed, running := a.changed, a.view.Status == Running
		if brief && !a.halted.IsZero() {
			until = a.halted.Add(haltedPatience)
		}
		e.mu.Unlock()
		if running {
			select {
			case <-changed:
				continue
			case <-time.After(time.Until(until)):
			}
		}
		stopping = stopping[1:]
	}
}
