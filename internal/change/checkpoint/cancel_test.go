package checkpoint_test

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"strings"
	"testing"

	"arenabridge/internal/change/store"
)

// A cancellingDisk calls a function when a pack is begun.
type cancellingDisk struct {
	store.OS
	cancel func()
}

func (d cancellingDisk) Open(name string) (store.File, error) {
	if strings.HasSuffix(name, ".pack") {
		d.cancel()
	}
	return d.OS.Open(name)
}

func TestACancelledCheckpointStopsInTheMiddleOfAFile(t *testing.T) {
	r, noise := newRig(t, nil), make([]byte, 4<<20)
	_, _ = rand.Read(noise)
	r.check(os.WriteFile(r.path("large"), noise, 0o644))
	ctx, cancel := context.WithCancel(t.Context())
	r.start(cancellingDisk{cancel: cancel})
	if err, stored := r.Prepare(ctx), sizeOf(t, r.dir); !errors.Is(err, context.Canceled) || stored > 1<<20 {
		t.Errorf("got %v after %d bytes were stored, want it cancelled with next to none", err, stored)
	}
	r.command("c", nil, "large")
	if got := r.recorded["c"]; len(got) != 1 {
		t.Errorf("got %v, want the next checkpoint to cover the file", got)
	}
}
