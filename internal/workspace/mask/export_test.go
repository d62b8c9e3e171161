package mask

import "testing"

// BreakScanner makes betterleaks panic until the test ends.
func BreakScanner(t *testing.T) {
	verdicts.mu.Lock()
	defer verdicts.mu.Unlock()
	clear(verdicts.byHash)
	working := providerRules
	providerRules = func() (*ruleSet, error) { panic("broken") }
	t.Cleanup(func() { providerRules = working })
}
