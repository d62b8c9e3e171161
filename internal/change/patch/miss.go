package patch

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
)

// How much a refusal shows.
const (
	shownPlaces = 20
	shownLines  = 12
	shownBytes  = 240 // of one line
)

// hintBudget is the size of file beyond which a miss looks only for equal lines, and not for similar ones.
const hintBudget = 2 << 20

func ambiguous(path, what string, places []int, likeness int) *fault.Error {
	var numbers []string
	for _, at := range places[:min(len(places), shownPlaces)] {
		numbers = append(numbers, strconv.Itoa(at+1))
	}
	list := strings.Join(numbers, ", ")
	if len(places) > shownPlaces {
		list += " and more"
	}
	if likeness != exact {
		list += ", ignoring " + likenesses[likeness].ignoring.Message
	}
	return fault.Newf(fault.Invalid, "In %s, %s fits more than one place: lines %s.", path, what, list)
}

func pastEnd(s *sheet, h *placement) error {
	return fault.Newf(fault.Invalid, "In %s, %s inserts after line %d, but the file has %d lines.", s.path, h.name, h.start, len(s.lines)).
		Hintf("Give the hunk some context lines.")
}

// miss explains that h fits nowhere, and shows the real lines most like it.
func (p *planner) miss(s *sheet, h *placement) error {
	var message strings.Builder
	fmt.Fprintf(&message, "In %s, %s was not found", s.path, h.name)
	if len(h.anchors) > 0 {
		fmt.Fprintf(&message, " after %q", clip(h.anchors[len(h.anchors)-1]))
	}
	message.WriteString(".")
	if after := h.after(); !isBlank(strings.Join(after, "")) {
		if places, err := p.search(s, after, exact); err == nil && len(places) == 1 {
			fmt.Fprintf(&message, " Its result is at line %d already.", places[0]+1)
		}
	}
	if len(s.lines) == 0 {
		message.WriteString(" The file is empty.")
	} else {
		s.showNearest(&message, h.old)
	}
	hint := "Copy the lines exactly as the file has them, or read it again."
	if !s.valid {
		hint = fmt.Sprintf("The file is not valid %s. %s", s.charset.Name, encodingHint)
	}
	refusal := fault.Newf(fault.Invalid, "%s", message.String()).Hintf("%s", hint)
	if len(s.lines) == 0 {
		return refusal
	}
	return &MissError{Path: s.path, refusal: refusal}
}

// A MissError says that a hunk fits nowhere. It is the only refusal that quotes lines of a file.
type MissError struct {
	Path    string
	refusal *fault.Error
}

func (e *MissError) Error() string { return e.refusal.Error() }

// Unwrap returns the refusal as a [fault.Error].
func (e *MissError) Unwrap() error { return e.refusal }

func (s *sheet) showNearest(message *strings.Builder, want []string) {
	at, found := s.nearest(want)
	if !found {
		fmt.Fprintf(message, " It expects %q. No line is the same, and the file is too large to look for similar ones: use search.", clip(chomp(want[0])))
		return
	}
	differs := 0
	for differs < len(want)-1 && s.matches(want[differs:differs+1], at+differs, loosest) {
		differs++
	}
	fmt.Fprintf(message, " It expects %q. The nearest lines are:\n", clip(chomp(want[differs])))
	first := min(max(at-1, at+differs-shownLines/2, 0), len(s.lines)-1)
	for i := first; i < min(max(at+len(want)+1, first+1), first+shownLines, len(s.lines)); i++ {
		fmt.Fprintf(message, "%d\t%s\n", i+1, clipAround(chomp(s.lines[i]), want[differs]))
	}
}

// nearest returns the index at which want agrees best with the file.
func (s *sheet) nearest(want []string) (at int, found bool) {
	const common = 100 // a line that occurs more often says little of the place
	votes, best, longest := map[int]int{}, 0, 0
	for i, line := range want {
		weight := len(strings.TrimSpace(line))
		if weight > len(strings.TrimSpace(want[longest])) {
			longest = i
		}
		like := s.linesLike(line, loosest)
		for _, at := range like[:min(len(like), common)] {
			if votes[at-i] += weight; votes[at-i] > votes[best] {
				best = at - i
			}
		}
	}
	if 2*votes[best] >= len(strings.TrimSpace(want[longest])) && votes[best] > 0 {
		return best, true
	} else if len(s.text) > hintBudget {
		return best, votes[best] > 0
	}
	return s.mostSimilar(strings.TrimSpace(want[longest])) - longest, true
}

// mostSimilar returns the line that shares the most pairs of bytes with want.
func (s *sheet) mostSimilar(want string) int {
	pair := func(text string, i int) int { return int(text[i-1])<<8 | int(text[i]) }
	seenIn := make([]int, 1<<16) // for each of want's pairs, one more than the last line that had it
	for i := 1; i < len(want); i++ {
		seenIn[pair(want, i)] = -1
	}
	best, bestScore := 0, 0.0
	for n, line := range s.lines {
		line = strings.TrimSpace(line)
		shared := 0
		for i := 1; i < len(line); i++ {
			if seen := &seenIn[pair(line, i)]; *seen != 0 && *seen != n+1 {
				*seen = n + 1
				shared++
			}
		}
		// want may be part of a line, so a line's extra length counts for little.
		if score := float64(shared) / float64(4*len(want)+min(len(line), shownBytes)+1); score > bestScore {
			best, bestScore = n, score
		}
	}
	return best
}

// clipAround shortens a long line to the part where want's start or end is.
func clipAround(line, want string) string {
	const probe = 12
	want = strings.TrimSpace(want)
	at := strings.Index(line, want[:min(len(want), probe)])
	if at < 0 {
		at = strings.Index(line, want[max(len(want)-probe, 0):])
	}
	if at -= shownBytes / 2; len(line) <= shownBytes || at <= 0 {
		return clip(line)
	}
	return "…" + clip(line[runeStart(line, at):])
}

func clip(line string) string { return charset.Clip(line, shownBytes, "…") }

func runeStart(text string, at int) int {
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
