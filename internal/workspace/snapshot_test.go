package workspace_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"arenabridge/internal/workspace"
)

func TestASnapshotDistrustsAFreshStamp(t *testing.T) {
	stamps := map[string]workspace.Stamp{}
	for name, age := range map[string]time.Duration{"old": time.Hour, "fresh": -time.Minute, "gone": time.Hour} {
		written := time.Now().Add(-age).UnixNano()
		stamp, err := workspace.ParseStamp(fmt.Sprintf("1,%d,%d,7", written, written))
		if err != nil {
			t.Fatal(err)
		}
		stamps[name] = stamp
	}
	first := workspace.Snapshot[bool]{}.Compare()
	for name, stamp := range stamps {
		first.Note(name, stamp, true)
	}
	second := first.Commit().Compare()
	for name, want := range map[string]bool{"old": true, "fresh": false, "new": false} {
		if got := second.Meet(name).Current(stamps[name]); got != want {
			t.Errorf("%s: got current %t, want %t", name, got, want)
		}
	}
	if gone, left := second.Gone(), len(second.Commit()); !slices.Equal(gone, []string{"gone"}) || left != 2 {
		t.Errorf("got %q gone and %d left, want one and two", gone, left)
	}
}
