package memory

import (
	"testing"
	"time"
)

type keeping int64

func (k keeping) Kept() int64 { return int64(k) }

func TestLargeWorkLeavesRoomForWhatIsKept(t *testing.T) {
	b := NewBudget()
	try := func(patience time.Duration, bytes int64, want error) {
		t.Helper()
		c := b.Claim(patience)
		defer c.Close()
		grow(t, c, 1<<20, nil) // from the pool, and still counted afterwards
		grow(t, c, bytes-1<<20, want)
	}
	b.Count(keeping(keptFreely))
	try(time.Second, 2*maxTogether, nil)

	b.Count(keeping(1))
	try(time.Second, maxTogether-keptFreely-1, nil)
	try(time.Second, maxTogether-keptFreely, ErrNoRoom)
	try(0, 2*maxTogether, nil)

	b.Count(keeping(maxTogether))
	try(time.Second, maxSmall, nil)
	try(time.Second, maxSmall+1, ErrNoRoom)

	b.Forget(keeping(1), keeping(maxTogether))
	try(time.Second, 2*maxTogether, nil)
	if b.pooled != 0 || len(b.turn) != 0 {
		t.Errorf("got %d bytes and %d turns still claimed, want none", b.pooled, len(b.turn))
	}
}
