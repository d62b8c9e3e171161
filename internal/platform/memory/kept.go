package memory

import "arenabridge/internal/platform/fault"

// What is kept between calls has limits of its own, and so has one call, but all
// of them at once would not fit. Up to keptFreely is allowed for, so that the
// largest call works beside a usual queue.
const (
	keptFreely  = 16 << 20
	maxTogether = 192 << 20
)

// ErrNoRoom is the refusal of work that doesn't fit beside what is kept. Unlike [ErrBusy], a short wait won't help.
var ErrNoRoom = fault.Define(fault.Busy, "memory.no_room",
	"This is too large to fit in memory beside the {megabytes} MiB of waiting patches, waiting commits and kept model answers.",
	"Do less in one call, or wait for the operator to decide some, or withdraw some with cancel_action. A model's answers are kept for 10 minutes.")

// A Keeper holds memory between calls, as a queue of waiting patches does.
type Keeper interface {
	Kept() (bytes int64)
}

// Count has large work leave room for what some keepers hold.
func (b *Budget) Count(keepers ...Keeper) {
	for _, k := range keepers {
		b.keepers.Store(k, nil)
	}
}

// Forget undoes [Budget.Count].
func (b *Budget) Forget(keepers ...Keeper) {
	for _, k := range keepers {
		b.keepers.Delete(k)
	}
}

func (b *Budget) kept() (bytes int64) {
	for k := range b.keepers.Range {
		bytes += k.(Keeper).Kept()
	}
	return bytes
}

// growLarge adds to the claim whose turn it is. One with endless patience is for work that can't be refused.
func (c *Claim) growLarge(bytes int64) error {
	total := c.bytes + bytes
	if c.patience > 0 && total > maxSmall && c.beside > keptFreely && c.beside+total > maxTogether {
		return ErrNoRoom.With("megabytes", c.beside>>20)
	}
	c.bytes = total
	return nil
}
