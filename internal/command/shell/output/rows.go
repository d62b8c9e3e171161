package output

import (
	"bytes"
	"slices"
)

// maxSpare is the size of the largest line whose buffer is used again.
const maxSpare = 1 << 10

// A line is one that the cursor has left. It is not emitted until it is read or scrolls
// off the screen, because a program that draws several progress bars goes back up to it.
type line struct {
	text  []byte
	shown []byte // as much of it as was emitted while the cursor was on it
}

func (l line) empty() bool { return len(l.text)+len(l.shown) == 0 }

// emitLine emits what is new of a line. A transcript can't take anything back, so a line that has changed is given again.
func (s *screen) emitLine(l line, end string) {
	rest, grew := bytes.CutPrefix(l.text, l.shown)
	if !grew && len(rest) > 0 {
		s.emit([]byte("\n"))
	}
	if len(rest)+len(end) > 0 {
		s.emit(append(rest, end...))
	}
}

// take returns the cursor's line, and leaves an empty one.
func (s *screen) take() line {
	text, _ := s.pending()
	taken := line{text, s.shown}
	s.cells, s.plain, s.shown = s.cells[:0], nil, nil
	return taken
}

// load makes l the cursor's line, with the cursor at its end.
func (s *screen) load(l line) {
	s.plain, s.shown, s.at, s.wrapDue = nil, l.shown, 0, false
	s.replay(l.text)
}

func (s *screen) replay(text []byte) {
	for _, r := range string(text) {
		if r < ' ' {
			s.control(byte(r))
		} else {
			s.print(r)
		}
	}
}

// leave puts a line above the cursor.
func (s *screen) leave(l line) {
	if s.above = append(s.above, l); len(s.above) > s.rows {
		s.retire(s.above[0])
		s.above = slices.Delete(s.above, 0, 1)
	}
}

// retire emits a line for good. A pipe keeps its buffer for a later line, so that a flood leaves no garbage.
func (s *screen) retire(l line) {
	if s.emitLine(l, "\n"); s.pipe && len(s.spare) <= s.rows && cap(l.text) <= maxSpare {
		s.spare = append(s.spare, l.text[:0])
	}
}

// leaveAll puts the cursor's line, and all below it, above the cursor.
func (s *screen) leaveAll() {
	s.dropEmptyBelow()
	if l := s.take(); !l.empty() || len(s.below) > 0 {
		s.leave(l)
	}
	for _, l := range slices.Backward(s.below) {
		s.leave(l)
	}
	s.below = nil
}

func (s *screen) dropEmptyBelow() {
	for len(s.below) > 0 && s.below[0].empty() {
		s.below = s.below[1:]
	}
}

// moveToRow ends the line, and goes on in the same column. Going down, it meets the lines that the cursor
// came up from. Any other move is to a new line, so a program that repaints the screen shows as one frame after another.
func (s *screen) moveToRow(row int) {
	column, down := s.column(), row-s.row()
	if down <= 0 {
		s.leaveAll()
	}
	for step := range down {
		if step > 0 && len(s.below) == 0 {
			break
		}
		s.leave(s.take())
		if last := len(s.below) - 1; last >= 0 {
			next := s.below[last]
			s.below = s.below[:last]
			s.load(next)
		}
	}
	s.top, s.at, s.wrapDue = min(max(row, 0), s.rows-1), column, false
}

// moveUp goes back n rows, into the lines that have not been emitted yet.
func (s *screen) moveUp(n, column int) {
	row := s.row() - n
	if n -= s.cursor() / s.columns; n <= 0 || len(s.above) == 0 {
		s.moveTo(row, column)
		return
	}
	for n > 0 && len(s.above) > 0 {
		last := len(s.above) - 1
		previous := s.above[last]
		s.above, s.below = s.above[:last], append(s.below, s.take())
		s.load(previous)
		n -= max(1, (len(s.cells)+s.columns-1)/s.columns)
	}
	within := max(-n, 0) // rows into a line that wraps
	s.top, s.at, s.wrapDue = max(row-within, 0), within*s.columns+column, false
}

// unread reports whether flush would emit anything.
func (s *screen) unread() bool {
	_, fresh := s.pending()
	return fresh || len(s.above) > 0 || slices.ContainsFunc(s.below, func(l line) bool { return !l.empty() })
}

// flush emits all that is on the screen, the unfinished line too, such as a prompt.
func (s *screen) flush() {
	if s.dropEmptyBelow(); len(s.below) > 0 {
		s.leaveAll()
	}
	for _, l := range s.above {
		s.retire(l)
	}
	s.above = slices.Delete(s.above, 0, len(s.above))
	if text, fresh := s.pending(); fresh {
		s.emitLine(line{text, s.shown}, "")
		s.shown = text
	}
}
