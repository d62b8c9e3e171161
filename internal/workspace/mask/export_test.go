package mask

import (
	"testing"

	"github.com/betterleaks/betterleaks/detect"
)

// BreakScanner makes betterleaks panic until the test ends.
func BreakScanner(t *testing.T) {
	verdicts.mu.Lock()
	defer verdicts.mu.Unlock()
	clear(verdicts.byHash)
	working := detector
	detector = func() (*detect.Detector, error) { panic("broken") }
	t.Cleanup(func() { detector = working })
}
