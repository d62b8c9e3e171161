// Package ledgertest opens real ledgers for tests.
package ledgertest

import (
	"path/filepath"
	"testing"

	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

// Open returns a new ledger that lasts as long as the test.
func Open(t testing.TB) *ledger.Ledger {
	t.Helper()
	l, err := ledger.Open(filepath.Join(t.TempDir(), ledger.FileName), &notify.Hub{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l
}

// Events returns the events whose type begins with prefix, oldest first.
func Events(t testing.TB, l *ledger.Ledger, prefix ledger.Type) []ledger.Event {
	t.Helper()
	events, err := l.Events(ledger.Query{Type: string(prefix)})
	if err != nil {
		t.Fatal(err)
	}
	return events
}
