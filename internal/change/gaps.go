package change

import (
	"cmp"
	"slices"
)

// A Gap says that the lines old[OldFrom:OldTo] became fresh[NewFrom:NewTo].
type Gap struct{ OldFrom, OldTo, NewFrom, NewTo int }

// The bounds on the search for a short diff. Past them it is longer, never wrong.
const (
	maxDistance  = 1000 // changed lines that one search may span
	baseSteps    = 1 << 20
	stepsPerLine = 32
)

// A comparison marks the lines that two texts do not share.
type comparison struct {
	old, fresh     []int // equal lines have equal numbers, apart from the shared ends
	removed, added []bool
	steps          int // left to spend
}

// Gaps returns the runs of lines in which two texts differ. They are the
// fewest lines possible, unless there are very many: then the lines that occur
// once in each text anchor the rest.
func Gaps(old, fresh []string) []Gap {
	whole := trim(Gap{0, len(old), 0, len(fresh)}, old, fresh)
	numbers := map[string]int{}
	number := func(lines []string, from, to int) []int {
		numbered := make([]int, len(lines))
		for i, line := range lines[from:to] {
			n, known := numbers[line]
			if !known {
				n = len(numbers)
				numbers[line] = n
			}
			numbered[from+i] = n
		}
		return numbered
	}
	budget := baseSteps + stepsPerLine*(len(old)+len(fresh))
	c := comparison{
		number(old, whole.OldFrom, whole.OldTo), number(fresh, whole.NewFrom, whole.NewTo), make([]bool, len(old)), make([]bool, len(fresh)), budget,
	}
	if c.advance(whole) == (Gap{whole.OldTo, whole.OldTo, whole.NewTo, whole.NewTo}) {
		return c.gaps()
	}
	clear(c.removed)
	clear(c.added)
	c.steps = budget
	for _, a := range c.anchors(whole, len(numbers)) {
		c.refine(Gap{whole.OldFrom, a.old, whole.NewFrom, a.fresh})
		whole.OldFrom, whole.NewFrom = a.old+1, a.fresh+1
	}
	c.refine(whole)
	return c.gaps()
}

// trim narrows g by the lines with which both sides begin and end.
func trim[Line comparable](g Gap, old, fresh []Line) Gap {
	for g.twoSided() && old[g.OldFrom] == fresh[g.NewFrom] {
		g.OldFrom, g.NewFrom = g.OldFrom+1, g.NewFrom+1
	}
	for g.twoSided() && old[g.OldTo-1] == fresh[g.NewTo-1] {
		g.OldTo, g.NewTo = g.OldTo-1, g.NewTo-1
	}
	return g
}

func (g Gap) twoSided() bool { return g.OldFrom < g.OldTo && g.NewFrom < g.NewTo }

// refine marks the changes in g, and all that remains of it once the steps are spent.
func (c *comparison) refine(g Gap) {
	g = trim(g, c.old, c.fresh)
	for g.twoSided() && c.steps > 0 {
		g = c.advance(g)
	}
	for i := g.OldFrom; i < g.OldTo; i++ {
		c.removed[i] = true
	}
	for i := g.NewFrom; i < g.NewTo; i++ {
		c.added[i] = true
	}
}

// advance is Myers's search for a shortest diff, as far into g as the bounds
// allow. It marks the changes on the furthest path, and returns the rest of g.
func (c *comparison) advance(g Gap) Gap {
	const unreached = -2
	// reach[d][r] is how far into old a path gets with d changes, r of them removals.
	var reach [][]int
	newAt := func(x, d, r int) int { return g.NewFrom + x - g.OldFrom + d - 2*r }
	enter := func(d, r int) (x int, removes bool) {
		switch {
		case d == 0:
			return g.OldFrom, false
		case r == d || r > 0 && reach[d-1][r-1] >= reach[d-1][r]:
			return reach[d-1][r-1] + 1, true
		}
		return reach[d-1][r], false
	}
	rest, best := g, 0
	for d := 0; d <= maxDistance && c.steps > 0 && (rest.OldFrom < g.OldTo || rest.NewFrom < g.NewTo); d++ {
		row, furthest := slices.Repeat([]int{unreached}, d+1), -1
		c.steps -= len(row)
		for r := range row {
			x, _ := enter(d, r)
			y := newAt(x, d, r)
			if x < 0 || x > g.OldTo || y > g.NewTo {
				continue
			}
			for x < g.OldTo && y < g.NewTo && c.old[x] == c.fresh[y] {
				x, y, c.steps = x+1, y+1, c.steps-1
			}
			if row[r] = x; x+y > furthest {
				furthest, best, rest.OldFrom, rest.NewFrom = x+y, r, x, y
			}
		}
		reach = append(reach, row)
	}
	for d, r := len(reach)-1, best; d > 0; d-- {
		if x, removes := enter(d, r); removes {
			c.removed[x-1], r = true, r-1
		} else {
			c.added[newAt(x, d, r)-1] = true
		}
	}
	return rest
}

// An anchor is a line's index in each text.
type anchor struct{ old, fresh int }

// anchors returns the longest series, rising on both sides of g, of the lines
// that occur once on each. The lines' numbers are below distinct.
func (c *comparison) anchors(g Gap, distinct int) []anchor {
	seen := make([]struct{ inOld, inFresh, at int }, distinct)
	for _, n := range c.old[g.OldFrom:g.OldTo] {
		seen[n].inOld++
	}
	for i, n := range c.fresh[g.NewFrom:g.NewTo] {
		seen[n].inFresh, seen[n].at = seen[n].inFresh+1, g.NewFrom+i
	}
	type link struct {
		anchor
		previous *link
	}
	ends := []*link{nil} // the best last link of a series of each length
	for i := g.OldFrom; i < g.OldTo; i++ {
		if line := seen[c.old[i]]; line.inOld == 1 && line.inFresh == 1 {
			length, _ := slices.BinarySearchFunc(ends[1:], line.at, func(l *link, at int) int { return cmp.Compare(l.fresh, at) })
			if length+1 == len(ends) {
				ends = append(ends, nil)
			}
			ends[length+1] = &link{anchor{i, line.at}, ends[length]}
		}
	}
	var series []anchor
	for l := ends[len(ends)-1]; l != nil; l = l.previous {
		series = append(series, l.anchor)
	}
	slices.Reverse(series)
	return series
}

// gaps gathers the marked lines into runs.
func (c *comparison) gaps() []Gap {
	var gaps []Gap
	for x, y := 0, 0; x < len(c.old) || y < len(c.fresh); x, y = x+1, y+1 {
		OldFrom, NewFrom := x, y
		for x < len(c.old) && c.removed[x] {
			x++
		}
		for y < len(c.fresh) && c.added[y] {
			y++
		}
		if x > OldFrom || y > NewFrom {
			gaps = append(gaps, Gap{OldFrom, x, NewFrom, y})
		}
	}
	return gaps
}
