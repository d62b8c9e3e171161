package edit

import (
	"encoding/json/v2"
	"fmt"
	"strings"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
)

// A storedDiff is one file of a patch's body in the ledger.
type storedDiff struct {
	change.Diff
	// The first release stored these instead.
	Text   string `json:"diff"`
	Whole  bool   `json:"whole"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Diffs returns the lines of a patch, in the order of its files, or nil once they are pruned.
func (q *Queue) Diffs(view action.View) ([]change.Diff, error) {
	detail, err := DetailOf(view)
	if err != nil {
		return nil, err
	}
	body, err := q.actions.Body(view.ID)
	if body == nil {
		return nil, err
	}
	var stored []storedDiff
	if err := json.Unmarshal(body, &stored); err != nil {
		return nil, err
	}
	diffs := make([]change.Diff, len(stored))
	for i, s := range stored {
		if diffs[i] = s.Diff; s.Text != "" && i < len(detail.Files) {
			diffs[i] = s.upgrade(detail.Files[i].Summary)
		}
	}
	return diffs, nil
}

// upgrade reads a diff that was stored as text. Nothing else parses one of our diffs.
func (s storedDiff) upgrade(summary change.Summary) change.Diff {
	d := change.Diff{Summary: summary}
	if s.Whole {
		d.Texts = &change.Texts{Before: s.Before, After: s.After}
	}
	kinds := map[byte]change.LineKind{' ': change.Kept, '-': change.Removed, '+': change.Added}
	hunks, headers := &d.Hunks, 0
	var oldLeft, newLeft int
	for line := range strings.Lines(s.Text) {
		switch kind := kinds[line[0]]; {
		case line[0] == '\\':
			runs := (*hunks)[len(*hunks)-1].Runs
			lines := runs[len(runs)-1].Lines
			lines[len(lines)-1] = strings.TrimSuffix(lines[len(lines)-1], "\n")
		case oldLeft+newLeft > 0:
			h := &(*hunks)[len(*hunks)-1]
			if len(h.Runs) == 0 || h.Runs[len(h.Runs)-1].Kind != kind {
				h.Runs = append(h.Runs, change.Run{Kind: kind})
			}
			run := &h.Runs[len(h.Runs)-1]
			if run.Lines = append(run.Lines, line[1:]); kind != change.Added {
				oldLeft--
			}
			if kind != change.Removed {
				newLeft--
			}
		case line[0] == '@':
			var h change.Hunk
			_, _ = fmt.Sscanf(line, "@@ -%d,%d +%d,%d", &h.Old, &oldLeft, &h.New, &newLeft) // we printed it
			// An empty range names the line before it.
			h.Old, h.New = h.Old+1-min(oldLeft, 1), h.New+1-min(newLeft, 1)
			*hunks = append(*hunks, h)
		case line[0] == '-':
			if headers++; headers > 1 {
				hunks = &d.MovedHunks
			}
		case line[0] == 'B' && d.Sizes == nil:
			d.Sizes = &change.Sizes{}
			_, _ = fmt.Sscanf(line, "Binary file: %d bytes before, %d after", &d.Sizes.Before, &d.Sizes.After)
		}
	}
	return d
}
