package storage

import (
	"errors"
	"io/fs"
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

func TestACacheGoesWholeOnceItIsIdle(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	module := filepath.Join(dir, "module")
	if err := errors.Join(os.MkdirAll(module, 0o700), os.WriteFile(filepath.Join(module, "a"), make([]byte, 100), 0o400), os.Chmod(module, 0o500)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		inUse    bool
		maxBytes int64
		gone     bool
	}{{false, 100, false}, {true, 99, false}, {false, 99, true}} {
		if err := CachePart(dir, func() bool { return c.inUse }).Prune(time.Hour, c.maxBytes); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) != c.gone {
			t.Errorf("%+v: got %v", c, err)
		}
	}
	if got, _ := Measure(filepath.Dir(dir)); got != 0 {
		t.Errorf("got %d bytes left, want 0", got)
	}
}
