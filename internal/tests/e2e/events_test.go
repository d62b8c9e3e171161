//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

func TestASearchReachesTheOldestEvent(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.recordReads(51_000) // more than one request for a text reads
	_, p := m.openConsole(m.copyPackage("encoding/csv").root)
	p.click("Raw events")
	p.fill("Search events", "file00000.txt")
	p.until(`document.querySelectorAll("main [role=option]").length === 2`)
	p.fill("Search events", "no such text")
	p.see("No event matches")
}

// recordReads starts the ledger with this many events, two for each file.
func (m *machine) recordReads(count int) {
	check(m.t, os.Mkdir(filepath.Join(m.home, "state"), 0o700))
	log, err := ledger.Open(filepath.Join(m.home, "state", ledger.FileName), &notify.Hub{})
	check(m.t, err)
	events := make([]ledger.Event, count)
	for i := range events {
		events[i] = ledger.Event{Type: ledger.ToolCalled, By: ledger.ByAgent,
			Tool: "read_files", Paths: []string{fmt.Sprintf("file%05d.txt", i/2)}}
	}
	check(m.t, log.Update(nil, events...))
	check(m.t, log.Close())
}
