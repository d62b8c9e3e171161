package change

import (
	"slices"
	"strings"
)

const contextLines = 3

// A LineKind says on which sides of a change some lines are.
type LineKind string

// The kinds of line.
const (
	Kept    LineKind = "same"
	Removed LineKind = "removed"
	Added   LineKind = "added"
)

// A Run is consecutive lines of one kind. Each has its ending, but for the
// last of a file that has none.
type Run struct {
	Kind  LineKind `json:"kind"`
	Lines []string `json:"lines"`
}

// A Hunk is changes that lie close together, with a few unchanged lines round them.
type Hunk struct {
	// Old and New are the numbers, from 1, of its first line before and after.
	Old  int   `json:"old"`
	New  int   `json:"new"`
	Runs []Run `json:"runs"`
}

// Count returns how many of the hunk's lines are of the given kinds.
func (h Hunk) Count(kinds ...LineKind) (lines int) {
	for _, run := range h.Runs {
		if slices.Contains(kinds, run.Kind) {
			lines += len(run.Lines)
		}
	}
	return lines
}

func (h *Hunk) add(kind LineKind, lines []string) {
	if len(lines) > 0 {
		h.Runs = append(h.Runs, Run{kind, lines})
	}
}

func hunksBetween(before, after string) []Hunk {
	// Most of a large file is the same, and need not be split into lines.
	head, tail := sharedEnds(before, after)
	skipped := strings.Count(before[:head], "\n")
	old := slices.Collect(strings.Lines(before[head : len(before)-tail]))
	fresh := slices.Collect(strings.Lines(after[head : len(after)-tail]))

	var hunks []Hunk
	for gaps := Gaps(old, fresh); len(gaps) > 0; {
		n := 1
		for n < len(gaps) && gaps[n].OldFrom-gaps[n-1].OldTo <= 2*contextLines {
			n++
		}
		above := min(contextLines, gaps[0].OldFrom)
		at := gaps[0].OldFrom - above
		hunk := Hunk{Old: skipped + at + 1, New: skipped + gaps[0].NewFrom - above + 1}
		for _, g := range gaps[:n] {
			hunk.add(Kept, old[at:g.OldFrom])
			hunk.add(Removed, old[g.OldFrom:g.OldTo])
			hunk.add(Added, fresh[g.NewFrom:g.NewTo])
			at = g.OldTo
		}
		hunk.add(Kept, old[at:min(at+contextLines, len(old))])
		hunks, gaps = append(hunks, hunk), gaps[n:]
	}
	return hunks
}

// linesApart returns how many lines [hunksBetween] would compare.
func linesApart(before, after string) int {
	head, tail := sharedEnds(before, after)
	return strings.Count(before[head:len(before)-tail], "\n") + strings.Count(after[head:len(after)-tail], "\n")
}

// detach copies the lines of hunks, which would otherwise keep both whole texts in memory.
func detach(hunks []Hunk) {
	for _, h := range hunks {
		for i, run := range h.Runs {
			h.Runs[i].Lines = make([]string, len(run.Lines))
			for j, line := range run.Lines {
				h.Runs[i].Lines[j] = strings.Clone(line)
			}
		}
	}
}

// sharedEnds returns the lengths of the whole lines with which a and b both
// begin and end, less the few that a diff shows as context.
func sharedEnds(a, b string) (head, tail int) {
	const margin = contextLines + 1 // with the line that differs
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for range margin {
		head = max(strings.LastIndexByte(a[:head], '\n'), 0)
		_, rest, _ := strings.Cut(a[len(a)-tail:], "\n")
		tail = len(rest)
	}
	if head > 0 {
		head++
	}
	return head, tail
}
