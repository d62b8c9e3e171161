package notify_test

import (
	"iter"
	"slices"
	"testing"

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
