package patch

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"arenabridge/internal/change"
)

// The kinds of line in a hunk.
const (
	kept    = ' '
	removed = '-'
	added   = '+'
)

type hunkLine struct {
	kind byte
	text string // with its ending, unless "\ No newline at end of file" followed
	bare bool   // it came with no sign, and is taken as context
}

// A hunk is a run of changes with the context that finds their place.
type hunk struct {
	lines []hunkLine

	numbered           bool
	start              int // the index of the first old line, as the header claims
	oldCount, newCount int
	anchors            []string // lines that come before the hunk, outermost first
	atEnd              bool     // "*** End of File"
}

var (
	rangePattern = regexp.MustCompile(`^@@+\s*-(\d{1,9})(?:,(\d{1,9}))?\s+\+\d+(?:,(\d{1,9}))?`)
	// What models write in place of numbers: "...", or "-X,Y +X,Y".
	placeholderPattern = regexp.MustCompile(`^([.… ]*|-\S* \+\S*( @@.*)?)$`)
)

// readHeader takes in a line that begins with "@@".
func (h *hunk) readHeader(line string) {
	numbers := rangePattern.FindStringSubmatch(line)
	if numbers == nil {
		anchor := strings.TrimSuffix(strings.TrimSpace(line[len("@@"):]), "@@")
		if anchor = strings.TrimSpace(strings.TrimPrefix(anchor, "@@")); !placeholderPattern.MatchString(anchor) {
			h.anchors = append(h.anchors, anchor)
		}
		return
	}
	number := func(digits string) int {
		if n, err := strconv.Atoi(digits); err == nil {
			return n
		}
		return 1 // an omitted count
	}
	h.numbered, h.start, h.oldCount, h.newCount = true, number(numbers[1]), number(numbers[2]), number(numbers[3])
	if h.oldCount > 0 { // an empty range names the line before it
		h.start = max(h.start-1, 0)
	}
}

// readLine takes in a line of the body.
func (h *hunk) readLine(line string) {
	switch {
	case strings.HasPrefix(line, `\ `):
		if len(h.lines) > 0 {
			last := &h.lines[len(h.lines)-1]
			last.text = strings.TrimSuffix(last.text, "\n")
		}
	case isChange(line) || strings.HasPrefix(line, " "):
		h.lines = append(h.lines, hunkLine{kind: line[0], text: line[1:] + "\n"})
	default:
		h.lines = append(h.lines, hunkLine{kind: kept, text: line + "\n", bare: true})
	}
}

// trimGap drops the empty lines that only part a hunk from what follows.
func (h *hunk) trimGap() {
	for n := len(h.lines); n > 0 && h.lines[n-1].bare && isBlank(h.lines[n-1].text); n-- {
		h.lines = h.lines[:n-1]
	}
}

// without returns one side of the hunk: the lines that are not of a kind.
func (h *hunk) without(kind byte) []string {
	var side []string
	for _, line := range h.lines {
		if line.kind != kind {
			side = append(side, line.text)
		}
	}
	return side
}

func (h *hunk) before() []string { return h.without(added) }
func (h *hunk) after() []string  { return h.without(removed) }

func (h *hunk) has(match func(text string) bool) bool {
	return slices.ContainsFunc(h.lines, func(line hunkLine) bool { return match(line.text) })
}

func (h *hunk) hasCR() bool {
	return h.has(func(text string) bool { return strings.HasSuffix(text, "\r\n") })
}

// contentOf returns the file that hunks create. It fails if they expect any
// line to be there already; an empty line has only lost its plus.
func contentOf(hunks []hunk) (content string, ok bool) {
	var text strings.Builder
	for _, h := range hunks {
		for _, line := range h.lines {
			if line.kind != added && (!line.bare || !isBlank(line.text)) {
				return "", false
			}
			text.WriteString(line.text)
		}
	}
	return text.String(), true
}

// interleave returns the lines of the one hunk that makes old into fresh.
func interleave(old, fresh []string) (lines []hunkLine) {
	add := func(kind byte, texts []string) {
		for _, text := range texts {
			lines = append(lines, hunkLine{kind: kind, text: text})
		}
	}
	at := 0
	for _, g := range change.Gaps(old, fresh) {
		add(kept, old[at:g.OldFrom])
		add(removed, old[g.OldFrom:g.OldTo])
		add(added, fresh[g.NewFrom:g.NewTo])
		at = g.OldTo
	}
	add(kept, old[at:])
	return lines
}
