package patch

import (
	"fmt"
	"slices"
	"strings"
)

// A placement is a hunk and where it may go.
type placement struct {
	*hunk
	name     string   // for messages
	old      []string // the lines that it expects
	places   []int    // the indexes at which they stand, rising
	likeness int
	rivals   []int // the places among which only order decides
}

// locate finds the one place of each hunk, or explains why there is none.
func (p *planner) locate(s *sheet, hunks []hunk) ([]placement, error) {
	placements := make([]placement, len(hunks))
	drift := 0 // how far off the last hunk's line number was
	for i := range hunks {
		h := &placements[i]
		*h = placement{hunk: &hunks[i], name: fmt.Sprintf("hunk %d", i+1), old: hunks[i].before()}
		if err := p.findPlaces(s, h, drift); err != nil {
			return nil, err
		}
		if len(h.places) > 1 {
			h.rivals = slices.Clone(h.places)
		} else if h.numbered {
			drift = h.places[0] - h.start
		}
	}
	// Hunks come in the file's order, which may leave each just one place.
	for i := 1; i < len(placements); i++ {
		last := placements[i-1]
		placements[i].preferExact(func(at int) bool { return at >= last.places[0]+last.reach() })
	}
	for i := len(placements) - 2; i >= 0; i-- {
		h, next := &placements[i], placements[i+1].places
		reach := h.reach()
		h.preferExact(func(at int) bool { return at+reach <= next[len(next)-1] })
	}
	for _, h := range placements {
		if len(h.places) > 1 {
			return nil, ambiguous(s.path, h.name, h.places, h.likeness).Hintf("Add context lines until it fits one place only.")
		}
	}
	for _, h := range placements {
		if len(h.rivals) > 1 {
			p.note(noteRivals.With("path", s.path).With("hunk", h.name).With("count", len(h.rivals)).With("line", h.places[0]+1))
		}
	}
	return placements, nil
}

// reach returns how many old lines h spans up to its last change, at least one
// if it has any: the next hunk may share the context after that.
func (h *placement) reach() int {
	trailing := 0
	for trailing < len(h.lines) && h.lines[len(h.lines)-1-trailing].kind == kept {
		trailing++
	}
	return max(len(h.old)-trailing, min(len(h.old), 1))
}

// preferExact narrows the places of an exact match to those that pass, if any
// does. A loose match has to be unique without such help.
func (h *placement) preferExact(pass func(at int) bool) {
	if h.likeness == exact && len(h.places) > 1 && slices.ContainsFunc(h.places, pass) {
		h.places = slices.DeleteFunc(h.places, func(at int) bool { return !pass(at) })
	}
}

// findPlaces fills in h's places, at the strictest likeness that has any.
func (p *planner) findPlaces(s *sheet, h *placement, drift int) error {
	if h.numbered && !h.atEnd && s.matches(h.old, h.start+drift, exact) {
		h.places = []int{h.start + drift}
		switch {
		case drift == 0:
		case len(h.old) == 0:
			p.note(noteDrifted.With("path", s.path).With("hunk", h.name).With("lines", fmt.Sprintf("%+d", drift)))
		case s.matches(h.old, h.start, exact): // its number may be right, or as wrong as the last
			h.places = []int{h.start + min(drift, 0), h.start + max(drift, 0)}
		}
		return nil
	}
	anchors, err := p.findAnchors(s, h)
	if err != nil {
		return err
	}
	if len(h.old) == 0 {
		return h.placeInsertion(s, anchors)
	}
	for h.likeness = range likenesses {
		if h.places, err = p.search(s, h.old, h.likeness); err != nil {
			return err
		}
		if h.atEnd || unended(h.old[len(h.old)-1]) {
			h.preferExact(func(at int) bool { return at+len(h.old) == len(s.lines) })
		}
		if anchors != nil {
			h.keepAfter(anchors)
		}
		if len(h.places) == 0 {
			continue
		}
		if h.numbered {
			h.preferExact(func(at int) bool { return at == h.start })
		}
		if h.hasCR() {
			h.preferExact(func(at int) bool { return slices.Equal(h.old, s.lines[at:at+len(h.old)]) })
		}
		return nil
	}
	if h.overshootsEnd(s) {
		return nil
	}
	return p.miss(s, h)
}

// keepAfter drops the places before anchors. Of an exact match only the first
// after each is kept; a loose one has to be unique without such help.
func (h *placement) keepAfter(anchors []int) {
	h.places = slices.DeleteFunc(h.places, func(at int) bool { return at < anchors[0] })
	if h.likeness != exact {
		return
	}
	h.rivals, h.places = h.places, firstFrom(anchors, h.places)
}

// overshootsEnd places a hunk that takes the file's final newline for one more
// line, empty, and gives that as context.
func (h *placement) overshootsEnd(s *sheet) bool {
	last, old := h.lines[len(h.lines)-1], h.old[:len(h.old)-1]
	if last.kind != kept || chomp(last.text) != "" || len(old) == 0 || !s.matches(old, len(s.lines)-len(old), exact) {
		return false
	}
	shorter := *h.hunk
	shorter.lines = h.lines[:len(h.lines)-1]
	h.hunk, h.old, h.places, h.likeness = &shorter, old, []int{len(s.lines) - len(old)}, exact
	return true
}

// placeInsertion places a hunk that has no old lines to go by.
func (h *placement) placeInsertion(s *sheet, anchors []int) error {
	if h.numbered && h.start > len(s.lines)+1 {
		return pastEnd(s, h)
	}
	if anchors == nil || h.atEnd {
		anchors = []int{len(s.lines) - 1}
	}
	for _, anchor := range anchors {
		h.places = append(h.places, anchor+1)
	}
	return nil
}

// findAnchors returns the lines that h's innermost "@@ text" may mean: whole
// lines if any match, else lines that hold the text.
func (p *planner) findAnchors(s *sheet, h *placement) ([]int, error) {
	var found []int
	for depth, anchor := range h.anchors {
		lines, err := p.search(s, []string{anchor}, loosest)
		if err != nil {
			return nil, err
		}
		if len(lines) == 0 {
			if err := p.spend(len(s.lines), lineCost); err != nil {
				return nil, err
			}
			for i, line := range s.lines {
				if strings.Contains(line, anchor) {
					lines = append(lines, i)
				}
			}
		}
		if depth > 0 {
			lines = firstFrom(found, lines)
		}
		if found = lines; len(found) == 0 {
			return nil, p.miss(s, &placement{hunk: &hunk{}, name: "the @@ line of " + h.name, old: []string{anchor}})
		}
	}
	return found, nil
}

// firstFrom returns the first of places at or after each anchor.
func firstFrom(anchors, places []int) []int {
	var first []int
	for _, anchor := range anchors {
		if i, _ := slices.BinarySearch(places, anchor); i < len(places) {
			first = append(first, places[i])
		}
	}
	return slices.Compact(first)
}
