package ledger

import "slices"

// A Mask takes the secrets out of what is to be kept.
type Mask interface {
	Record(text string) string
	RecordJSON(data []byte) ([]byte, error)
}

type noMask struct{}

func (noMask) Record(text string) string              { return text }
func (noMask) RecordJSON(data []byte) ([]byte, error) { return data, nil }

// SetMask sets the mask that events pass, as they are written and again as they are read.
func (l *Ledger) SetMask(mask Mask) { l.mask.Store(&mask) }

// Mask returns the mask in force, for whoever keeps text in the ledger's other tables.
func (l *Ledger) Mask() Mask {
	if mask := l.mask.Load(); mask != nil {
		return *mask
	}
	return noMask{}
}

// fit makes events ready to be written, outside the ledger's lock.
func (l *Ledger) fit(events ...Event) []Event {
	events = slices.Clone(events)
	for i := range events {
		mask := l.Mask()
		if events[i].Type == WorkspaceOpened {
			// The path is in the table of workspaces anyway, and checking it could load the scanner at every start.
			mask = noMask{}
		}
		events[i].Details = events[i].fit(mask)
	}
	return events
}

// masked hides the secrets in the fields that an agent can choose. An event
// that was written before a value was known to be secret may hold it.
func (d Details) masked(mask Mask) Details {
	return d.withTexts(func(text string, _ int) string { return mask.Record(text) })
}
