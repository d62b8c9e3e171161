package output

import (
	"bytes"

	"github.com/charmbracelet/x/ansi/parser"
)

// pipeRows is how many lines a program that writes to a pipe can go back up to.
const pipeRows = 50

// newPipeScreen returns a screen for a pipe. Many programs colour and redraw their output
// there too. It never wraps a line, and a newline alone returns to the first column.
func newPipeScreen(emit func([]byte)) *screen {
	s := newScreen(2*maxLine, pipeRows, func(string) {}, emit)
	s.pipe = true
	return s
}

// writePlain takes from the start of data the text that needs no emulation, as nearly all of a pipe's does, and returns the rest.
func (s *screen) writePlain(data []byte) []byte {
	for len(data) > 0 && len(s.cells)+len(s.below) == 0 && s.at == 0 && s.parser.State() == parser.GroundState {
		n := plainLength(data)
		s.plain, data = append(s.plain, data[:n]...), data[n:]
		if len(s.plain) >= maxLine {
			s.breakLine()
		}
		switch {
		case len(data) == 0:
		case data[0] == '\n', bytes.HasPrefix(data, []byte("\r\n")):
			s.leave(s.take())
			data = data[bytes.IndexByte(data, '\n')+1:]
		default:
			s.load(line{s.plain, s.shown})
			return data
		}
	}
	return data
}

// plainLength returns the length of the text before the first control character, tabs aside.
func plainLength(data []byte) int {
	for i, b := range data {
		if b < ' ' && b != '\t' || b == 0x7f || b == 0xc2 && i+1 < len(data) && data[i+1] < 0xa0 {
			return i
		}
	}
	return len(data)
}

// breakLine gives up on redrawing a line that is too long to hold. In a pipe, the rest of it follows with no break.
func (s *screen) breakLine() {
	if !s.pipe {
		s.moveToRow(s.row() + 1)
	} else {
		s.flush()
		s.take()
	}
	s.at, s.wrapDue = 0, false
}
