package patch

import (
	"slices"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/fault"
)

// maxDeletedShown bounds the bytes of deleted files whose lines one patch shows.
const maxDeletedShown = 2 << 20

// maxShown bounds the bytes of all the lines that one patch shows. They are copied several times on their way to the ledger.
const maxShown = 32 << 20

var errTooMuchShown = fault.Newf(fault.TooLarge, "The patch's diff would hold over %d MiB.", maxShown>>20).Hintf("Split it into smaller patches.")

// diffs tells the story of a set: which file came from where, and what is lost.
func (p *planner) diffs(set change.Set) ([]change.Diff, error) {
	written := map[*slot]bool{}
	for _, f := range set {
		written[p.slots[f.Path]] = true
	}
	var diffs []change.Diff
	deleted, lines, shown := int64(0), 0, 0
	for _, f := range set {
		s := p.slots[f.Path]
		if s.original != nil && s.original != s.now && s.original.survives() && written[s.original.home] {
			if s.now == nil {
				continue // told with the file's new name
			}
			f.Before = change.Version{}
		}
		style := change.Style{Charset: p.charset, Authored: s.now != nil && s.now.edited && !s.now.opaque}
		var diff change.Diff
		var err error
		switch {
		case s.now == nil && deleted+f.Before.Size > maxDeletedShown:
			diff, err = style.CountDeleted(f)
		case s.now == nil:
			diff, err = style.Compare(f)
			deleted += f.Before.Size
		case s.now.origin == s && !s.now.recreated:
			diff, err = style.Compare(f)
		case s.now.origin == nil || s.now.origin == s:
			diff, err = style.Compare(f)
			diff.Op, diff.Overwrites = change.Create, f.Before.Exists()
		default:
			if f.MovedFrom = s.now.origin.before.Path; s.now.recreated {
				p.rewritten = append(p.rewritten, f.MovedFrom)
			}
			diff, err = style.CompareMoved(f, s.now.origin.before.Version())
		}
		if err != nil {
			return nil, err
		}
		for _, hunk := range slices.Concat(diff.Hunks, diff.MovedHunks) {
			for _, run := range hunk.Runs {
				for _, line := range run.Lines {
					lines, shown = lines+1, shown+len(line)
				}
			}
		}
		if lines > change.MaxLines {
			return nil, change.ErrTooManyLines
		} else if shown > maxShown {
			return nil, errTooMuchShown
		}
		diffs = append(diffs, diff)
		if size := f.Before.Size + f.After.Size; size > maxDeletedShown {
			change.LimitTexts(diffs) // before the next file's are made
		}
	}
	return diffs, nil
}
