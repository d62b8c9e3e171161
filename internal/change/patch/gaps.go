package patch

import (
	"cmp"
	"slices"
)

// A gap says that old[oldFrom:oldTo] became fresh[newFrom:newTo].
type gap struct{ oldFrom, oldTo, newFrom, newTo int }

// The bounds on the search for a short diff. Past them it is longer, never wrong.
const (
	maxDistance  = 1000 // changed lines that one search may span
	baseSteps    = 1 << 20
	stepsPerLine = 32
)

// A comparison marks the lines that two texts do not share.
type comparison struct {
	old, fresh     []int // equal lines have equal numbers
	removed, added []bool
	steps          int // left to spend
}

// gapsBetween returns the runs of lines in which two texts differ. They are the
// fewest lines possible, unless there are very many: then the lines that occur
// once in each text anchor the rest.
func gapsBetween(old, fresh []string) []gap {
	numbers := map[string]int{}
	number := func(lines []string) []int {
		numbered := make([]int, len(lines))
		for i, line := range lines {
			n, known := numbers[line]
			if !known {
				n = len(numbers)
				numbers[line] = n
			}
			numbered[i] = n
		}
		return numbered
	}
	budget := baseSteps + stepsPerLine*(len(old)+len(fresh))
	c := comparison{number(old), number(fresh), make([]bool, len(old)), make([]bool, len(fresh)), budget}
	whole := c.trim(gap{0, len(old), 0, len(fresh)})
	if c.advance(whole) == (gap{whole.oldTo, whole.oldTo, whole.newTo, whole.newTo}) {
		return c.gaps()
	}
	clear(c.removed)
	clear(c.added)
	c.steps = budget
	for _, a := range c.anchors(whole, len(numbers)) {
		c.refine(gap{whole.oldFrom, a.old, whole.newFrom, a.fresh})
		whole.oldFrom, whole.newFrom = a.old+1, a.fresh+1
	}
	c.refine(whole)
	return c.gaps()
}

// trim narrows g by the lines with which both sides begin and end.
func (c *comparison) trim(g gap) gap {
	for g.twoSided() && c.old[g.oldFrom] == c.fresh[g.newFrom] {
		g.oldFrom, g.newFrom = g.oldFrom+1, g.newFrom+1
	}
	for g.twoSided() && c.old[g.oldTo-1] == c.fresh[g.newTo-1] {
		g.oldTo, g.newTo = g.oldTo-1, g.newTo-1
	}
	return g
}

func (g gap) twoSided() bool { return g.oldFrom < g.oldTo && g.newFrom < g.newTo }

// refine marks the changes in g, and all that remains of it once the steps are spent.
func (c *comparison) refine(g gap) {
	g = c.trim(g)
	for g.twoSided() && c.steps > 0 {
		g = c.advance(g)
	}
	for i := g.oldFrom; i < g.oldTo; i++ {
		c.removed[i] = true
	}
	for i := g.newFrom; i < g.newTo; i++ {
		c.added[i] = true
	}
}

// advance is Myers's search for a shortest diff, as far into g as the bounds
// allow. It marks the changes on the furthest path, and returns the rest of g.
func (c *comparison) advance(g gap) gap {
	const unreached = -2
	// reach[d][r] is how far into old a path gets with d changes, r of them removals.
	var reach [][]int
	newAt := func(x, d, r int) int { return g.newFrom + x - g.oldFrom + d - 2*r }
	enter := func(d, r int) (x int, removes bool) {
		switch {
		case d == 0:
			return g.oldFrom, false
		case r == d || r > 0 && reach[d-1][r-1] >= reach[d-1][r]:
			return reach[d-1][r-1] + 1, true
		}
		return reach[d-1][r], false
	}
	rest, best := g, 0
	for d := 0; d <= maxDistance && c.steps > 0 && (rest.oldFrom < g.oldTo || rest.newFrom < g.newTo); d++ {
		row, furthest := slices.Repeat([]int{unreached}, d+1), -1
		c.steps -= len(row)
		for r := range row {
			x, _ := enter(d, r)
			y := newAt(x, d, r)
			if x < 0 || x > g.oldTo || y > g.newTo {
				continue
			}
			for x < g.oldTo && y < g.newTo && c.old[x] == c.fresh[y] {
				x, y, c.steps = x+1, y+1, c.steps-1
			}
			if row[r] = x; x+y > furthest {
				furthest, best, rest.oldFrom, rest.newFrom = x+y, r, x, y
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
func (c *comparison) anchors(g gap, distinct int) []anchor {
	seen := make([]struct{ inOld, inFresh, at int }, distinct)
	for _, n := range c.old[g.oldFrom:g.oldTo] {
		seen[n].inOld++
	}
	for i, n := range c.fresh[g.newFrom:g.newTo] {
		seen[n].inFresh, seen[n].at = seen[n].inFresh+1, g.newFrom+i
	}
	type link struct {
		anchor
		previous *link
	}
	ends := []*link{nil} // the best last link of a series of each length
	for i := g.oldFrom; i < g.oldTo; i++ {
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
func (c *comparison) gaps() []gap {
	var gaps []gap
	for x, y := 0, 0; x < len(c.old) || y < len(c.fresh); x, y = x+1, y+1 {
		oldFrom, newFrom := x, y
		for x < len(c.old) && c.removed[x] {
			x++
		}
		for y < len(c.fresh) && c.added[y] {
			y++
		}
		if x > oldFrom || y > newFrom {
			gaps = append(gaps, gap{oldFrom, x, newFrom, y})
		}
	}
	return gaps
}
