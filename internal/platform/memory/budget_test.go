package memory

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func grow(t *testing.T, c *Claim, bytes int64, want error) {
	t.Helper()
	if got := c.Grow(t.Context(), bytes); !errors.Is(got, want) {
		t.Errorf("growing by %d: got %v, want %v", bytes, got, want)
	}
}

func TestLargeWorkTakesTurnsWhileSmallWorkGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBudget()
		first, second := b.Claim(time.Second), b.Claim(time.Second)
		grow(t, first, 100<<20, nil)
		grow(t, second, maxSmall, nil)
		grow(t, second, 1, ErrBusy)
		grow(t, first, 100<<20, nil)
		time.AfterFunc(time.Second/2, first.Release)
		grow(t, second, 1, nil)
		second.Release()
		if b.pooled != 0 || len(b.turn) != 0 {
			t.Errorf("got %d bytes and %d turns still claimed, want none", b.pooled, len(b.turn))
		}
	})
}

func TestAClaimThatShrinksHoldsWhatIsLeft(t *testing.T) {
	b := NewBudget()
	c := b.Claim(0)
	for _, step := range []struct {
		grow, keep, pooled int64
		turns              int
	}{
		{100, 200, 100, 0}, {100, 50, 50, 0}, {2 * maxSmall, maxSmall + 1, 0, 1}, {0, maxSmall, maxSmall, 0}, {1, 0, 0, 0},
	} {
		grow(t, c, step.grow, nil)
		if c.ShrinkTo(step.keep); b.pooled != step.pooled || len(b.turn) != step.turns {
			t.Errorf("got %d bytes and %d turns claimed, want %+v", b.pooled, len(b.turn), step)
		}
	}
}

func TestAFullPoolAdmitsOnlyTrivialWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBudget()
		grow(t, b.Claim(0), maxSmall+1, nil)
		var last *Claim
		for range poolSize / maxSmall {
			last = b.Claim(0)
			grow(t, last, maxSmall, nil)
		}
		grow(t, b.Claim(time.Second), trivial, nil)
		grow(t, b.Claim(time.Second), trivial+1, ErrBusy)
		time.AfterFunc(time.Hour, last.Release)
		grow(t, b.Claim(0), trivial+1, nil)

		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if got := Reserve(NewContext(ctx, b.Claim(0)), maxSmall+1); !errors.Is(got, context.DeadlineExceeded) {
			t.Errorf("got %v, want the wait to end with its context", got)
		}
	})
}

func TestAClosedClaimTakesNothing(t *testing.T) {
	b := NewBudget()
	c := b.Claim(0)
	grow(t, c, maxSmall+1, nil)
	c.Close()
	grow(t, c, maxSmall+1, context.Canceled)
	if len(b.turn) != 0 {
		t.Error("the turn is still taken, want it free")
	}
}
