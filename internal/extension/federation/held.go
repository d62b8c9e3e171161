package federation

import (
	"slices"
	"sync"
)

// How many answers are held, and their size together.
const maxHeld, maxHeldBytes = 256, 32 << 20

// HeldAnswers keeps what the latest answers had besides text, until their agents
// fetch it. It is in memory only: screenshots would soon fill the ledger.
type HeldAnswers struct {
	mu   sync.Mutex
	held []heldAnswer // oldest first
	size int
}

type heldAnswer struct {
	id string
	Answer
}

// Hold keeps the attachments and the structured content of an action's answer, and reports whether it has any.
func (h *HeldAnswers) Hold(actionID string, answer Answer) bool {
	if answer.Attachments == nil && answer.Structured == nil {
		return false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	answer.Text = "" // the ledger has that
	h.held, h.size = append(h.held, heldAnswer{actionID, answer}), h.size+answer.size()
	for len(h.held) > maxHeld || h.size > maxHeldBytes {
		h.size -= h.held[0].size()
		h.held = slices.Delete(h.held, 0, 1)
	}
	return true
}

// Get returns what is still held of an action's answer.
func (h *HeldAnswers) Get(actionID string) (_ Answer, held bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if i := slices.IndexFunc(h.held, func(a heldAnswer) bool { return a.id == actionID }); i >= 0 {
		return h.held[i].Answer, true
	}
	return Answer{}, false
}
