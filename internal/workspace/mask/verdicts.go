package mask

import (
	"hash/maphash"
	"sync"
)

const maxVerdicts = 16 << 10

// verdicts remembers what betterleaks found in the latest lines. It can take
// half a millisecond over one, and a command's output is masked several times:
// for each read, for the ledger and in the gate.
var verdicts = verdictCache{seed: maphash.MakeSeed(), byHash: map[uint64][]Span{}}

type verdictCache struct {
	seed   maphash.Seed
	mu     sync.Mutex
	byHash map[uint64][]Span
}

// keysIn is [providerKeys], asked once for each line.
func (c *verdictCache) keysIn(line []byte) ([]Span, error) {
	hash := maphash.Bytes(c.seed, line)
	c.mu.Lock()
	keys, known := c.byHash[hash]
	c.mu.Unlock()
	if known {
		return keys, nil
	}
	keys, err := providerKeys(string(line))
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.byHash) == maxVerdicts {
		clear(c.byHash)
	}
	c.byHash[hash] = keys
	return keys, nil
}
