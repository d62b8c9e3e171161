package tasks

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/ledger/ledgertest"
	"arenabridge/internal/platform/notify"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func agent(ctx context.Context, id string) Holder {
	return Holder{ID: id, Context: ctx, Withdrawn: func(Task, ledger.By) {}, LastUse: time.Now}
}

func open(t *testing.T) *Queue { return must(Open(ledgertest.Open(t), "here", &notify.Hub{})) }

func wantStatus(t *testing.T, m *Queue, id string, want Status) {
	t.Helper()
	if got := must(m.Get(id)).Status; got != want {
		t.Errorf("the task is %s, want %s", got, want)
	}
}

func TestManyWaitersShareOneTaskOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := open(t)
		var takers atomic.Int32
		var waiters sync.WaitGroup
		for i := range 10 {
			waiters.Go(func() {
				if _, found, _ := m.Take(t.Context(), agent(t.Context(), fmt.Sprint(i)), "", time.Second); found {
					takers.Add(1)
				}
			})
		}
		synctest.Wait()
		must(m.Add(Order{Text: "work"}, ledger.ByBridge))
		if waiters.Wait(); takers.Load() != 1 {
			t.Errorf("%d agents took the task", takers.Load())
		}
	})
}

func TestAnEndedWaitOrHolderTakesNothing(t *testing.T) {
	m := open(t)
	task := must(m.Add(Order{Text: "work"}, ledger.ByBridge))
	ended, end := context.WithCancel(t.Context())
	end()
	_, _, dropped := m.Take(ended, agent(t.Context(), "a"), "key", time.Hour)
	_, _, revoked := m.Take(t.Context(), agent(ended, "b"), "", 0)
	must(0, errors.Join(dropped, revoked))
	wantStatus(t, m, task.ID, Queued)
}

func TestACrashInterruptsOnlyWhatWasUnderWay(t *testing.T) {
	m := open(t)
	held, waiting := must(m.Add(Order{Text: "a"}, ledger.ByBridge)), must(m.Add(Order{Text: "b"}, ledger.ByBridge))
	unstarted := must(m.Add(Order{Text: "c", Model: "mine"}, ledger.ByBridge))
	must(m.Assign(held.ID, agent(t.Context(), "a")))
	if tasks := must(must(Open(m.ledger, "elsewhere", m.changes)).List()); len(tasks) > 0 {
		t.Errorf("another workspace sees %+v", tasks)
	}
	next := must(Open(m.ledger, "here", m.changes))
	wantStatus(t, next, held.ID, Interrupted)
	wantStatus(t, next, waiting.ID, Queued)
	wantStatus(t, next, unstarted.ID, Interrupted)
	must(m.Cancel(held.ID, ledger.ByBridge))
}

func TestASilentHolderMayFinishUntilItsTaskIsRequeued(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, silent, last := open(t), agent(t.Context(), "a"), time.Now()
		silent.LastUse = func() time.Time { return last }
		late, lost := must(m.Add(Order{Text: "a"}, ledger.ByBridge)), must(m.Add(Order{Text: "b"}, ledger.ByBridge))
		must(m.Assign(late.ID, silent))
		must(m.Assign(lost.ID, silent))
		time.Sleep(maxSilence - time.Second)
		wantStatus(t, m, late.ID, Running)
		time.Sleep(time.Minute)
		wantStatus(t, m, late.ID, Interrupted)
		must(m.Requeue(lost.ID, ledger.ByBridge))
		if kept, refused := m.Finish(late.ID, silent, "r", nil), m.Finish(lost.ID, silent, "r", nil); kept != nil || refused == nil {
			t.Errorf("finishing gave %v and %v", kept, refused)
		}
	})
}
