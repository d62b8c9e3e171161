package journal

import (
	"testing"

	"arenabridge/internal/change"
)

func TestFindingWhatRecordsNeedKeepsNoWriteWaiting(t *testing.T) {
	r, shared := newRig(t, nil), change.Bytes([]byte("kept by a checkpoint"), 0o600)
	r.store.shared = shared.Store
	must(t, r.Record("one", change.Set{{Path: "a", Before: shared}}, Label{}, r.Tick()))
	r.mu.Lock() // as a write does
	defer r.mu.Unlock()
	if needed, err := r.Needs(); err != nil || !needed[shared.Hash] {
		t.Errorf("got %v and %v, want %s needed", needed, err, shared.Hash)
	}
}
