package workspace

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestHintsHaveABudgetThatComesBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var budget hintBudget
		for range 2 {
			began := time.Now()
			for range 200 {
				budget.spend(func() { time.Sleep(suggestTime / 5) })
			}
			if got := time.Since(began); got < suggestTime || got > 2*suggestTime {
				t.Errorf("200 slow hints took %v, want about %v", got, suggestTime)
			}
			time.Sleep(time.Minute)
		}
	})
}
