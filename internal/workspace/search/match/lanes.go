package match

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// Each step of an automaton has to wait for the one before. So a text is cut into
// four lanes of whole lines, and the processor takes a step in each at the same time.
type lanes [4]lane

type lane struct {
	next, end int // offsets in the text
	at        state
}

// suspects returns, in order, an offset in each line of text that it can't rule out by
// its table alone. The result lasts until the next call.
func (a *automaton) suspects(text []byte) []int {
	var all lanes
	for i := range all {
		all[i] = lane{at: initial, end: lineEnd(text, len(text)*(i+1)/len(all))}
		if i > 0 {
			all[i].next = all[i-1].end
		}
	}
	a.found = a.found[:0]
	// Each lane keeps its last byte back, so that a line with no LF is never passed whole.
	for a.runTogether(text, &all) {
		for i := range all {
			if l := &all[i]; !a.advance(l, text[l.next]) {
				a.passLine(l, text)
			}
		}
	}
	for i := range all {
		for l := &all[i]; l.next < l.end; {
			a.passLine(l, text)
		}
	}
	slices.Sort(a.found)
	return a.found
}

// runTogether takes known steps in all lanes, until one needs another kind of step or
// reaches its last byte. It reports false for the second.
func (a *automaton) runTogether(text []byte, all *lanes) bool {
	n := len(text)
	for _, l := range all {
		n = min(n, l.end-l.next-1)
	}
	if n <= 0 {
		return false
	}
	text0, text1, text2, text3 := text[all[0].next:][:n], text[all[1].next:][:n], text[all[2].next:][:n], text[all[3].next:][:n]
	at0, at1, at2, at3 := all[0].at, all[1].at, all[2].at, all[3].at
	steps, i := a.steps, 0
	for ; i < n; i++ {
		next0, next1, next2, next3 := steps[at0+state(text0[i])], steps[at1+state(text1[i])], steps[at2+state(text2[i])], steps[at3+state(text3[i])]
		if next0 <= unknown || next1 <= unknown || next2 <= unknown || next3 <= unknown {
			break
		}
		at0, at1, at2, at3 = next0, next1, next2, next3
	}
	for j, at := range [...]state{at0, at1, at2, at3} {
		all[j].next, all[j].at = all[j].next+i, at
	}
	return i < n
}

// advance takes one step, if the table has it or can learn it.
func (a *automaton) advance(l *lane, b byte) bool {
	if b >= utf8.RuneSelf || a.step(l.at, rune(b)) <= unknown || a.steps[l.at+state(b)] <= unknown {
		return false
	}
	l.next, l.at = l.next+1, a.steps[l.at+state(b)]
	return true
}

// passLine keeps a lane's line as a suspect, and goes on to the next.
func (a *automaton) passLine(l *lane, text []byte) {
	a.found = append(a.found, l.next)
	l.next, l.at = lineEnd(text, l.next), initial
}

// lineEnd returns the offset after the line that holds the offset at.
func lineEnd(text []byte, at int) int {
	if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}
