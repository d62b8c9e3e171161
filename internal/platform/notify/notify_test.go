package notify_test

import (
	"context"
	"iter"
	"slices"
	"testing"
	"testing/synctest"

	"arenabridge/internal/platform/notify"
)

func TestASlowWatcherHearsEachTopicOnce(t *testing.T) {
	var hub notify.Hub
	next, stop := iter.Pull(hub.Watch(t.Context()))
	defer stop()
	if first, _ := next(); len(first) != 0 {
		t.Fatalf("the first yield is %v", first)
	}
	for range 100 {
		hub.Publish(notify.Status)
		hub.Publish(notify.Actions)
	}
	if got, _ := next(); !slices.Equal(got, []notify.Topic{notify.Actions, notify.Status}) {
		t.Errorf("got %v", got)
	}
}

// An empty yield makes the window ask for everything again.
func TestOnlyTheFirstYieldIsEmpty(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hub notify.Hub
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var yields [][]notify.Topic
		go func() {
			for topics := range hub.Watch(ctx) {
				yields = append(yields, topics)
			}
		}()
		for range 100 {
			synctest.Wait()
			hub.Publish(notify.Actions) // wakes the watcher,
			hub.Publish(notify.Events)  // which mostly finds this one too
		}
		synctest.Wait()
		if i := slices.IndexFunc(yields[1:], func(topics []notify.Topic) bool { return len(topics) == 0 }); i >= 0 {
			t.Errorf("yield %d is empty, want only the first", i+2)
		}
	})
}
