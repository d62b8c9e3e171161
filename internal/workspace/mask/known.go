// Package mask keeps secrets out of what leaves for an agent or a model.
package mask

import "sync"

// Known is a set of values that are secret wherever they appear. The zero
// Known is empty, and safe for concurrent use.
type Known struct {
	mu      sync.Mutex
	values  []string
	environ []string
}

// Add adds values that are secret for certain, such as a model's key.
func (k *Known) Add(values ...string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.values = append(k.values, values...)
}

// AddEnviron adds the values of those NAME=value pairs that look secret.
func (k *Known) AddEnviron(environ []string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.environ = append(k.environ, environ...)
}
