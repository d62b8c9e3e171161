package patch

import "arenabridge/internal/change"

// diffs tells the story of a set: which file came from where, and what is lost.
func (p *planner) diffs(set change.Set) ([]change.Diff, error) {
	written := map[*slot]bool{}
	for _, f := range set {
		written[p.slots[f.Path]] = true
	}
	var diffs []change.Diff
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
		case s.now == nil || s.now.origin == s && !s.now.recreated:
			diff, err = style.Compare(f)
		case s.now.origin == nil || s.now.origin == s:
			diff, err = style.Compare(f)
			diff.Op, diff.Overwrites = change.Create, f.Before.Exists()
		default:
			f.MovedFrom = s.now.origin.before.Path
			diff, err = style.CompareMoved(f, s.now.origin.before.Version())
		}
		if err != nil {
			return nil, err
		}
		diffs = append(diffs, diff)
	}
	return diffs, nil
}
