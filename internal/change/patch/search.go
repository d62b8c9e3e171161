package patch

import (
	"strings"
	"unicode"

	"arenabridge/internal/platform/fault"
)

// likenesses are the ways in which two lines can match, strictest first.
var likenesses = [...]struct {
	ignoring *fault.Notice
	key      func(line string) string
}{
	{nil, chomp},
	{trailingSpace, func(line string) string { return strings.TrimRightFunc(line, unicode.IsSpace) }},
	{anySpace, func(line string) string { return strings.Join(strings.Fields(line), " ") }},
}

const (
	exact   = 0
	loosest = len(likenesses) - 1
)

// matches reports whether want stands in s from line at on.
func (s *sheet) matches(want []string, at, likeness int) bool {
	if at < 0 || at+len(want) > len(s.lines) {
		return false
	}
	key := likenesses[likeness].key
	for i, line := range want {
		if line != s.lines[at+i] && key(line) != key(s.lines[at+i]) {
			return false
		}
	}
	return true
}

// linesLike returns the indexes of the lines that match line.
func (s *sheet) linesLike(line string, likeness int) []int {
	key := likenesses[likeness].key
	if s.indexes[likeness] == nil {
		index := map[string][]int{}
		for i, line := range s.lines {
			k := key(line)
			index[k] = append(index[k], i)
		}
		s.indexes[likeness] = index
	}
	return s.indexes[likeness][key(line)]
}

// search returns every index from which want stands in s. It tries only the
// places of want's rarest line.
func (p *planner) search(s *sheet, want []string, likeness int) ([]int, error) {
	var rarest []int
	offset, size := 0, 0
	for i, line := range want {
		if like := s.linesLike(line, likeness); i == 0 || len(like) < len(rarest) {
			rarest, offset = like, i
		}
		size += len(line) + lineCost
	}
	if err := p.spend(len(rarest), size); err != nil {
		return nil, err
	}
	var places []int
	for _, at := range rarest {
		if s.matches(want, at-offset, likeness) {
			places = append(places, at-offset)
		}
	}
	return places, nil
}

// reindent mends the added lines of a loose match whose removed lines were
// wrongly indented. It acts only if each added line is indented just like some
// removed one, so that the file itself shows what was meant.
func (h *placement) reindent(s *sheet, blocks []block) (changed bool) {
	actual := map[string]string{}
	for _, b := range blocks {
		for i := b.from; i < b.to; i++ {
			written, meant := indentOf(h.old[i-h.places[0]]), indentOf(s.lines[i])
			if isBlank(s.lines[i]) {
				continue
			}
			if known, ok := actual[written]; ok && known != meant {
				return false
			}
			actual[written] = meant
		}
	}
	for _, line := range h.lines {
		if _, ok := actual[indentOf(line.text)]; line.kind == added && !ok && !isBlank(line.text) {
			return false
		}
	}
	for _, b := range blocks {
		for i, line := range b.lines {
			if written := indentOf(line); !isBlank(line) && actual[written] != written {
				b.lines[i], changed = actual[written]+line[len(written):], true
			}
		}
	}
	return changed
}
