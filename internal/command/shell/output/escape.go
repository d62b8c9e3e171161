package output

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
)

// maxMove bounds one move of the cursor, which a pipe's screen is too wide to.
const maxMove = 1000

// stringStates are those in which the parser discards all until a terminator.
var stringStates = []parser.State{parser.OscStringState, parser.DcsStringState, parser.SosStringState, parser.PmStringState, parser.ApcStringState}

func (s *screen) inString() bool { return slices.Contains(stringStates, s.parser.State()) }

// abandonString gives up on a string escape that was never terminated, and
// prints what it swallowed, which may be the next program's output.
func (s *screen) abandonString() {
	s.parser.Reset()
	s.replay(s.swallowed)
	s.swallowed = s.swallowed[:0]
}

func (s *screen) control(b byte) {
	switch b {
	case '\n', '\v', '\f':
		if s.moveToRow(s.row() + 1); s.pipe {
			s.moveToColumn(0)
		}
	case '\r':
		s.moveToColumn(0)
	case '\b':
		s.moveToColumn(s.column() - 1)
	case '\t':
		if width := 8 - s.column()%8; s.at >= len(s.cells) {
			s.put("\t", width)
		} else {
			s.moveToColumn(s.column() + width)
		}
	}
}

// sequence obeys the control sequences that move or erase text. ConPTY draws
// with these where a Unix program would print spaces and newlines.
func (s *screen) sequence(cmd ansi.Cmd, params ansi.Params) {
	if cmd.Prefix() != 0 || cmd.Intermediate() != 0 {
		return
	}
	first, _, _ := params.Param(0, 0)
	second, _, _ := params.Param(1, 0)
	n := min(max(first, 1), s.columns, maxMove)
	switch cmd.Final() {
	case 'A':
		s.moveUp(n, s.column())
	case 'B':
		s.moveTo(s.row()+n, s.column())
	case 'C':
		s.moveToColumn(s.column() + n)
	case 'D':
		s.moveToColumn(s.column() - n)
	case 'E':
		s.moveTo(s.row()+n, 0)
	case 'F':
		s.moveUp(n, 0)
	case 'G':
		s.moveToColumn(n - 1)
	case 'H', 'f':
		s.moveTo(n-1, second-1)
	case 'J', 'K', 'P', 'X', '@':
		s.edit(cmd.Final(), first, n)
	case 'n': // Line editors wait for the answers to these two.
		if first == 6 {
			s.answer(fmt.Sprintf("\x1b[%d;%dR", s.row()+1, s.column()+1))
		}
	case 'c':
		s.answer("\x1b[?1;2c")
	}
}

func (s *screen) moveTo(row, column int) {
	if row != s.row() {
		s.moveToRow(row)
	}
	s.moveToColumn(column)
}

// edit erases, deletes or inserts cells at the cursor.
func (s *screen) edit(final byte, mode, n int) {
	at := s.cursor()
	erase := func(from, to int) {
		for i := from; i < min(to, len(s.cells)); i++ {
			s.cells[i] = blank
		}
	}
	if s.reach(s.at); final == 'J' && mode != 1 {
		s.below = nil
	}
	switch {
	case final == 'P':
		s.cells = slices.Delete(s.cells, at, min(at+n, len(s.cells)))
	case final == '@':
		s.cells = slices.Insert(s.cells, at, slices.Repeat([]string{blank}, n)...)
		s.cells = s.cells[:min(len(s.cells), 2*maxLine)]
	case final == 'X':
		erase(at, at+n)
	case mode == 0:
		s.cells = s.cells[:s.at]
	case mode == 1:
		erase(at-s.column(), at+1)
	default:
		s.cells = s.cells[:at-s.column()]
	}
}
