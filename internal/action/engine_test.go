package action_test

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/ledger/ledgertest"
	"arenabridge/internal/platform/notify"
)

var operator = ledger.By{Actor: ledger.Operator, Door: ledger.DoorWindow}

type fixture struct {
	*action.Engine
	t      *testing.T
	ledger *ledger.Ledger
	runs   atomic.Int32
}

// inBubble runs a test on a real ledger and a fake clock.
func inBubble(t *testing.T, test func(*testing.T, *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		l := ledgertest.Open(t)
		test(t, &fixture{Engine: action.NewEngine(l, "ws", &notify.Hub{}), t: t, ledger: l})
	})
}

func (f *fixture) spec(owner string) action.Spec {
	return action.Spec{
		Kind: action.KindPatch, Owner: action.Owner{ID: owner, Context: f.t.Context()}, Detail: "v1", Routine: func() bool { return true },
		Run: func(context.Context, action.Approval) action.Outcome {
			f.runs.Add(1)
			return action.Outcome{Status: action.Done}
		},
	}
}

func (f *fixture) submit(change func(*action.Spec)) action.View {
	f.t.Helper()
	spec := f.spec("agent")
	if change != nil {
		change(&spec)
	}
	view, _, err := f.Submit(spec)
	if err != nil {
		f.t.Fatal(err)
	}
	return view
}

func (f *fixture) approve(id, digest string) error {
	_, err := f.Approve(id, action.Decision{By: operator, Digest: digest})
	return err
}

func (f *fixture) want(id string, status action.Status, runs int32) {
	f.t.Helper()
	synctest.Wait()
	if view, err := f.Get(id); err != nil || view.Status != status || f.runs.Load() != runs {
		f.t.Fatalf("it is %s after %d runs (%v), want %s after %d", view.Status, f.runs.Load(), err, status, runs)
	}
}

func preview(spec *action.Spec) { spec.Intent = action.Preview }

func TestBothKeysAreNeededInEitherOrder(t *testing.T) {
	inBubble(t, func(_ *testing.T, f *fixture) {
		first, second := f.submit(preview), f.submit(preview)
		_ = f.approve(first.ID, "")
		f.want(first.ID, action.Approved, 0)
		_, _ = f.Ask(second.ID)
		f.want(second.ID, action.Pending, 0)
		_, _ = f.Ask(first.ID)
		f.want(first.ID, action.Done, 1)
		_ = f.approve(second.ID, "")
		f.want(second.ID, action.Done, 2)
	})
}

func TestAnApprovalIsConsumedOnce(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		view := f.submit(preview)
		var racers sync.WaitGroup
		for range 10 {
			racers.Go(func() { _ = f.approve(view.ID, "") })
			racers.Go(func() { _, _ = f.Ask(view.ID) })
		}
		racers.Wait()
		f.want(view.ID, action.Done, 1)

		var got []ledger.Type
		for _, event := range ledgertest.Events(t, f.ledger, "") {
			got = append(got, event.Type)
			if event.Type == ledger.ActionApproved && (event.By != operator || event.Digest != view.Digest) {
				t.Errorf("the approval is recorded as %+v", event)
			}
		}
		if !slices.Equal(got, []ledger.Type{ledger.ActionProposed, ledger.ActionApproved, ledger.ActionStarted, ledger.ActionFinished}) {
			t.Errorf("the ledger has %v", got)
		}
	})
}

func TestAnApprovalIsBoundToWhatWasShown(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		shown := f.submit(preview)
		_ = f.approve(shown.ID, shown.Digest)
		revised, _ := f.Revise(shown.ID, action.Proposal{Detail: "v1", Body: "other lines"})
		_, _ = f.Ask(shown.ID)
		if err := f.approve(shown.ID, shown.Digest); fault.CodeOf(err) != fault.Conflict {
			t.Errorf("the old digest: got %v", err)
		}
		f.want(shown.ID, action.Pending, 0)
		_ = f.approve(shown.ID, revised.Digest)
		f.want(shown.ID, action.Done, 1)
	})
}

func TestWhatWaitsExpires(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		undecided, unapplied := f.submit(nil), f.submit(preview)
		_ = f.approve(unapplied.ID, "")
		time.Sleep(action.Lifetime + time.Second)
		_, _ = f.Ask(unapplied.ID)
		if f.approve(undecided.ID, "") == nil {
			t.Error("an expired action was approved")
		}
		f.want(undecided.ID, action.Expired, 0)
		f.want(unapplied.ID, action.Expired, 0)
	})
}

func TestNothingRunsOffTheRecord(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		view := f.submit(nil)
		if _, err := f.ledger.DB.Exec("CREATE TRIGGER full BEFORE INSERT ON event_log BEGIN SELECT RAISE(FAIL, 'disk full'); END"); err != nil {
			t.Fatal(err)
		}
		if err := f.approve(view.ID, ""); fault.CodeOf(err) != fault.Unavailable {
			t.Errorf("approving: got %v", err)
		}
		if _, _, err := f.Submit(f.spec("agent")); err == nil {
			t.Error("an action was submitted")
		}
		f.want(view.ID, action.Pending, 0)
		f.CancelOwner("agent", operator) // taking away needs no record
		f.want(view.ID, action.Cancelled, 0)
	})
}

func TestAnOwnerHasAtMostFiftyWaiting(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		for range action.MaxPending {
			f.submit(nil)
		}
		if _, _, err := f.Submit(f.spec("agent")); fault.CodeOf(err) != fault.Busy {
			t.Errorf("got %v", err)
		}
		if _, _, err := f.Submit(f.spec("another")); err != nil {
			t.Errorf("another owner: %v", err)
		}
	})
}

func TestCancellingWaitsForARunToEnd(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		view := f.submit(func(spec *action.Spec) {
			spec.AllowedBy = ledger.AutoOpen
			spec.Run = func(ctx context.Context, _ action.Approval) action.Outcome {
				<-ctx.Done()
				time.Sleep(time.Second)
				return action.Outcome{Status: action.Cancelled}
			}
		})
		if got, err := f.Cancel(view.ID, operator); err != nil || got.Status != action.Cancelled {
			t.Errorf("got %s, %v", got.Status, err)
		}
		if by := ledgertest.Events(t, f.ledger, ledger.ActionFinished)[0].By; by != operator {
			t.Errorf("it is recorded as ended by %+v", by)
		}
	})
}

func TestUnattendedModeCoversRoutineWorkOfNamedOwnersForATime(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		waiting := f.submit(nil)
		if _, err := f.StartUnattended([]string{"agent"}, 10*time.Minute, operator); err != nil {
			t.Fatal(err)
		}
		f.want(waiting.ID, action.Done, 1)
		f.want(f.submit(nil).ID, action.Done, 2)
		f.want(f.submit(func(spec *action.Spec) { spec.Routine = nil }).ID, action.Pending, 2)
		f.want(f.submit(func(spec *action.Spec) { spec.Owner.ID = "later" }).ID, action.Pending, 2)
		previewed := f.submit(preview)

		time.Sleep(11 * time.Minute)
		_, _ = f.Ask(previewed.ID)
		f.want(previewed.ID, action.Pending, 2)
		if f.Unattended().On || len(ledgertest.Events(t, f.ledger, ledger.UnattendedOff)) != 1 {
			t.Error("it outlasted its time")
		}
		for _, event := range ledgertest.Events(t, f.ledger, ledger.ActionApproved) {
			if event.By != (ledger.By{Actor: ledger.AutoUnattended}) {
				t.Errorf("approved by %+v", event.By)
			}
		}
	})
}

func TestSettleEndsWhatACrashLeft(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		waiting := f.submit(nil)
		running := f.submit(func(spec *action.Spec) {
			spec.AllowedBy = ledger.AutoOpen
			spec.Run = func(ctx context.Context, _ action.Approval) action.Outcome {
				<-ctx.Done()
				return action.Outcome{Status: action.Cancelled}
			}
		})
		crashed := f.Engine
		defer crashed.CancelOwner("agent", operator)

		f.Engine = action.NewEngine(f.ledger, "ws", &notify.Hub{})
		if err := f.Settle(func(action.View) action.Outcome { return action.Outcome{} }); err != nil {
			t.Fatal(err)
		}
		f.want(waiting.ID, action.Cancelled, 0)
		f.want(running.ID, action.Unknown, 0)
		if _, err := action.NewEngine(f.ledger, "other", &notify.Hub{}).Get(running.ID); fault.CodeOf(err) != fault.NotFound {
			t.Errorf("from another workspace: got %v", err)
		}
	})
}

func TestAnOwnersEndWaitsOnlyBrieflyForARunThatHasHalted(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		life, end := context.WithCancel(t.Context())
		var ids []string
		for range 3 {
			ids = append(ids, f.submit(func(spec *action.Spec) {
				spec.Owner.Context, spec.AllowedBy = life, ledger.AutoOpen
				spec.Run = func(ctx context.Context, approval action.Approval) action.Outcome {
					<-ctx.Done()
					time.Sleep(300 * time.Millisecond)
					approval.Halted()
					time.Sleep(3 * time.Second)
					return action.Outcome{Status: action.Cancelled}
				}
			}).ID)
		}
		began := time.Now()
		end()
		f.CancelOwner("agent", operator)
		if took := time.Since(began); took < 300*time.Millisecond || took >= time.Second {
			t.Errorf("it took %v, want it to outlast the halt, and end within a second", took)
		}
		f.AwaitCancelled()
		for _, id := range ids {
			f.want(id, action.Cancelled, 0)
		}
	})
}

func TestACallThatEndsWithItsOwnerDoesNotCancelInTheAgentsName(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		life, end := context.WithCancel(t.Context())
		id := f.submit(func(spec *action.Spec) { spec.Owner.Context = life }).ID
		end()
		f.Abandon(id)
		f.CancelOwner("agent", operator)
		if got, err := f.Get(id); err != nil || got.EndedBy != ledger.Operator {
			t.Errorf("got it ended by %q (%v), want %q", got.EndedBy, err, ledger.Operator)
		}
	})
}

func TestAnOwnersWaitingActionsAreCancelledInOneWrite(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		first, second := f.submit(nil).ID, f.submit(nil).ID
		_, err := f.ledger.DB.Exec(`CREATE TRIGGER full BEFORE UPDATE ON actions WHEN new.id = '` + second + `' BEGIN SELECT raise(ABORT, 'disk full'); END`)
		if err != nil {
			t.Fatal(err)
		}
		f.CancelOwner("agent", operator)
		f.want(first, action.Cancelled, 0)
		f.want(second, action.Cancelled, 0)
		if stored, err := f.Statuses(); err != nil || stored[first] != stored[second] {
			t.Errorf("got %v and %v, want both recorded or neither", stored, err)
		}
	})
}
