package match

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// An automaton that reaches one of these bounds on its memory and its time
// learns no more, and is unsure of every line that leaves the paths it knows.
const (
	maxStates    = 1024
	maxWideSteps = 1 << 15
	maxWaiting   = 1 << 17 // instructions, in all the states
	maxWork      = 1 << 22 // instructions visited
)

// rowLength is the length of a state's row. The steps on bytes beyond ASCII stay unknown.
const rowLength = 256

// A state is the offset of its row in automaton.steps.
type state int32

const (
	unknown state = 0 // a step not yet worked out
	matched state = -1
	unsure  state = -2
	initial state = rowLength
)

// An automaton is the deterministic form of a regexp program, built only as
// far as the text leads it. It is for one goroutine at a time.
type automaton struct {
	program   *syntax.Prog
	positions []position
	byKey     map[string]state
	steps     []state           // for each state, a row with the step on each byte
	wideSteps map[[2]rune]state // by state and character

	waiting, work int   // so far
	found         []int // by suspects
}

// A position is what a state stands for: the instructions at which matches
// under way are waiting, and the kind of character that came last.
type position struct {
	waiting  []uint32
	previous rune
}

func newAutomaton(program *syntax.Prog) *automaton {
	a := &automaton{program: program, byKey: map[string]state{}, wideSteps: map[[2]rune]state{}}
	a.intern(position{}) // the row of unknown, which is never entered
	a.intern(position{previous: -1})
	return a
}

// run returns matched, unsure, or for a line with no match, initial. The line holds no LF.
func (a *automaton) run(line []byte) state {
	at := initial
	for i := 0; i < len(line); {
		// The steps that are known are taken in a loop of their own, with no call in it.
		for steps := a.steps; i < len(line); i++ {
			next := steps[int(at)+int(line[i])]
			if next <= unknown {
				break
			}
			at = next
		}
		if i < len(line) {
			char, size := utf8.DecodeRune(line[i:])
			if at = a.step(at, char); at < unknown {
				return at
			}
			i += size
		}
	}
	return a.step(at, '\n')
}

// step returns the state after char, where LF stands for the end of the line.
func (a *automaton) step(from state, char rune) state {
	// A CR may be part of the line's ending. Where that would make a match, the table must not lead past it.
	if char < utf8.RuneSelf && (char != '\r' || a.step(from, '\n') == initial) {
		if a.steps[from+state(char)] == unknown {
			next := a.workOut(from, char)
			a.steps[from+state(char)] = next
		}
		return a.steps[from+state(char)]
	}
	key := [2]rune{rune(from), char}
	next, ok := a.wideSteps[key]
	if !ok {
		if len(a.wideSteps) == maxWideSteps {
			return unsure
		}
		next = a.workOut(from, char)
		a.wideSteps[key] = next
	}
	return next
}

func (a *automaton) workOut(from state, char rune) state {
	if a.work > maxWork {
		return unsure
	}
	here, next := a.positions[from/rowLength], position{previous: ' '}
	if syntax.IsWordChar(char) {
		next.previous = 'a'
	} else if char == '\n' {
		char = -1
	}
	context := syntax.EmptyOpContext(here.previous, char)
	seen := make([]bool, len(a.program.Inst))
	for todo := append(slices.Clone(here.waiting), uint32(a.program.Start)); len(todo) > 0; {
		pc := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		a.work++
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			todo = append(todo, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				todo = append(todo, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if inst.MatchRune(char) {
				next.waiting = append(next.waiting, inst.Out)
			}
		case syntax.InstFail:
		}
	}
	if char == -1 {
		return initial // for the next line
	}
	slices.Sort(next.waiting)
	next.waiting = slices.Compact(next.waiting)
	return a.intern(next)
}

func (a *automaton) intern(p position) state {
	key := []byte{byte(p.previous)}
	for _, pc := range p.waiting {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	if known, ok := a.byKey[string(key)]; ok {
		return known
	}
	if len(a.positions) == maxStates || a.waiting > maxWaiting {
		return unsure
	}
	a.waiting += len(p.waiting)
	added := state(len(a.steps))
	a.byKey[string(key)] = added
	a.positions = append(a.positions, p)
	a.steps = append(a.steps, make([]state, rowLength)...)
	return added
}
