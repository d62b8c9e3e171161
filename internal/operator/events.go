package operator

import (
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/ledger"
)

const runsPerPage = 50

// Events returns a page of the ledger, oldest first.
func (o *Operator) Events(query ledger.Query) ([]ledger.Event, error) {
	return o.host.Ledger.Events(query)
}

// VerifyLog fails if the ledger's hash chain is broken.
func (o *Operator) VerifyLog() (ledger.Verification, error) { return o.host.Ledger.Verify() }

// Runs returns this workspace's latest 50 runs, newest first. To go further
// back, pass the last one's start as before.
func (o *Operator) Runs(before string) ([]ledger.Run, error) {
	return list(o, func(b *bridge.Bridge) ([]ledger.Run, error) {
		return o.host.Ledger.Runs(b.Info.ID, before, runsPerPage)
	})
}
