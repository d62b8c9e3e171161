package storage

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestTheLargestPartsGiveWayFirst(t *testing.T) {
	for _, c := range []struct {
		fixed int64
		sizes []int64
		want  int64
	}{
		{0, []int64{10, 20, 70}, 100},
		{0, []int64{500, 10, 20}, 70},
		{0, []int64{500, 10, 60}, 45},
		{20, []int64{500, 0}, 80},
		{900, []int64{500}, 50},
	} {
		parts := []Part{{Counted: c.fixed}}
		for _, size := range c.sizes {
			parts = append(parts, Part{Counted: size, Prune: func(time.Duration, int64) error { return nil }})
		}
		if got := Share(parts, 100); got != c.want {
			t.Errorf("%v beside %d fixed: got a share of %d, want %d", c.sizes, c.fixed, got, c.want)
		}
	}
}

func TestACacheGoesWholeOnceItsUsersAreDoneWithIt(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	var oldestUser time.Time // zero if there is none
	kind := Commands
	prune := func(when string, maxBytes, wantCurrent, wantAll int64) {
		t.Helper()
		part := CachePart(dir, func(t time.Time) Users {
			if oldestUser.IsZero() || !oldestUser.Before(t) {
				return Nobody
			}
			return kind
		})
		if err := part.Prune(time.Hour, maxBytes); err != nil {
			t.Fatal(err)
		}
		current, _ := Measure(dir)
		if all, _ := Measure(filepath.Dir(dir)); current != wantCurrent || all != wantAll {
			t.Errorf("%s: got %d bytes in the cache and %d in all, want %d and %d", when, current, all, wantCurrent, wantAll)
		}
	}
	fill := func(bytes int, age time.Duration) {
		t.Helper()
		file, written := filepath.Join(dir, "module", "a"), time.Now().Add(-age)
		err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, make([]byte, bytes), 0o600),
			os.Chtimes(file, written, written), os.Chmod(file, 0o400), os.Chmod(filepath.Dir(file), 0o500))
		if err != nil {
			t.Fatal(err)
		}
	}
	fill(100, 0)
	prune("within its share", 100, 100, 100)
	oldestUser = time.Now().Add(-time.Hour)
	prune("in use", 99, 0, 100)
	fill(10, 0)
	prune("filled anew", 99, 10, 110)
	oldestUser = time.Now().Add(time.Second)
	prune("used only by later commands", 99, 10, 10)
	prune("with no user", 9, 0, 0)
	fill(100, quietTime+time.Minute)
	oldestUser = time.Now().Add(-time.Hour)
	prune("beside an idle terminal", 99, 0, 0)
	fill(100, 0)
	kind = OnlyServers
	prune("beside a language server", 99, 0, 0)
}
