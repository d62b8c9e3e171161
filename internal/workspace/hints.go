package workspace

import (
	"sync"
	"time"
)

// Suggestions may take suggestTime at once, and after that a tenth of the time that passes.
const hintShare = 10

// A hintBudget bounds the time that suggestions take, however many names are missing.
type hintBudget struct {
	mu     sync.Mutex
	paidAt time.Time // when all the time spent so far will have been earned
}

// spend calls work, unless the budget is used up.
func (b *hintBudget) spend(work func()) {
	began := time.Now()
	b.mu.Lock()
	owed := b.paidAt.Sub(began)
	b.mu.Unlock()
	if owed >= hintShare*suggestTime {
		return
	}
	work()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.paidAt.Before(began) {
		b.paidAt = began
	}
	b.paidAt = b.paidAt.Add(hintShare * time.Since(began))
}
