package bridge

import (
	"log/slog"
	"slices"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/platform/ledger"
)

const (
	localChanged = "the local clients' access was changed"
	// lastAnswerTime lets a call that waits for a replaced grant's last action take its answer.
	lastAnswerTime = 2 * time.Second
)

// LocalGrant returns the standing grant of the clients on this machine. A
// grant never changes, so if it no longer fits the scope, a new one takes its place.
func (b *Bridge) LocalGrant(scope access.Scope) (*access.Grant, error) {
	b.reach.Lock()
	defer b.reach.Unlock()
	if err := b.admit(); err != nil {
		return nil, err
	}
	b.retireLocal(scope, ledger.ByBridge)
	if b.local != nil && b.local.Live() {
		return b.local, nil
	}
	err := b.issueLocal(scope, "")
	return b.local, err
}

// LiveLocalGrant returns the local grant, or nil if there is none just now. It issues none.
func (b *Bridge) LiveLocalGrant() *access.Grant {
	b.reach.Lock()
	defer b.reach.Unlock()
	if b.local == nil || !b.local.Live() {
		return nil
	}
	return b.local
}

// RetireLocalGrant takes the local grant out of use unless it fits the given scope. If the
// scope takes reach away, the grant ends at once. If it only adds, what is under way goes on.
func (b *Bridge) RetireLocalGrant(scope access.Scope, by ledger.By) {
	b.reach.Lock()
	defer b.reach.Unlock()
	b.retireLocal(scope, by)
}

// retireLocal spares a grant that a change of servers would give no new tool. One that is withdrawn leaves every grant by itself.
func (b *Bridge) retireLocal(scope access.Scope, by ledger.By) {
	old := b.local
	if old != nil && old.Equal(scope) {
		return
	}
	exceeds := func(grant *access.Grant) bool {
		return !scope.Tier.Includes(grant.Tier) || grant.Tier == access.TierExec && grant.Commands != scope.Commands
	}
	reached := func(tier string) bool { return scope.Tier.Includes(access.Tier(tier)) }
	if old != nil && old.Live() && (exceeds(old) || old.Tier != scope.Tier || b.config.Servers.Adds(old.Pins, scope.Pins, reached)) {
		b.replaceLocal(old, scope)
		if _, busy := b.unfinishedOf(old); busy {
			go b.endWhenIdle(old, by)
		} else {
			b.Registry.End(old, by, localChanged)
		}
	}
	for _, grant := range b.Registry.Grants() { // those replaced earlier too
		if grant.Origin == access.Local && exceeds(grant) {
			b.Registry.End(grant, by, localChanged)
		}
	}
}

// replaceLocal issues the grant that takes over old's notes, tasks and messages. The zero scope gets none.
func (b *Bridge) replaceLocal(old *access.Grant, scope access.Scope) {
	if b.local = nil; scope.Tier == "" || b.admit() != nil {
		return
	}
	err := b.issueLocal(scope, old.ID)
	if err == nil {
		err = b.Gate.Transfer(old, b.local)
	}
	if err != nil { // the old grant must go all the same
		slog.Error("handing the local clients' work to their new grant", "error", err)
	}
}

func (b *Bridge) issueLocal(scope access.Scope, predecessor string) (err error) {
	b.local, err = b.Registry.Issue(access.Terms{Name: access.LocalName, Scope: scope, Origin: access.Local, Predecessor: predecessor}, ledger.ByBridge)
	return err
}

// unfinishedOf returns the id of one of a grant's unfinished actions, if it has any.
func (b *Bridge) unfinishedOf(grant *access.Grant) (id string, found bool) {
	views := b.Actions.Unfinished()
	if i := slices.IndexFunc(views, func(view action.View) bool { return view.OwnerID == grant.ID }); i >= 0 {
		return views[i].ID, true
	}
	return "", false
}

// endWhenIdle ends a grant that takes no more calls, once its actions have finished.
func (b *Bridge) endWhenIdle(grant *access.Grant, by ledger.By) {
	for id, busy := b.unfinishedOf(grant); busy && grant.Live(); id, busy = b.unfinishedOf(grant) {
		_, _ = b.Actions.Wait(grant.Context(), id, action.View.Finished) // only the waiting matters
	}
	select {
	case <-time.After(lastAnswerTime):
		b.Registry.End(grant, by, localChanged)
	case <-grant.Context().Done():
	}
}
