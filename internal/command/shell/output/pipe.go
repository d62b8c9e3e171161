package output

import (
	"bytes"
	"encoding/binary"
	"math/bits"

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
	for tried := false; len(data) > 0 && len(s.cells)+len(s.below) == 0 && s.at == 0 && s.parser.State() == parser.GroundState; {
		if !tried && len(s.plain)+len(s.shown) == 0 {
			data, tried = s.passLines(data), true
		}
		if last := len(s.spare) - 1; s.plain == nil && last >= 0 {
			s.plain, s.spare = s.spare[last], s.spare[:last]
		}
		n := plainLength(data, '\t')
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

// passLines emits at one stroke the plain lines that data itself would scroll off the screen, and returns the rest.
func (s *screen) passLines(data []byte) []byte {
	end := plainLength(data, '\n')
	for range s.rows + 1 {
		if end = bytes.LastIndexByte(data[:end], '\n'); end < 0 {
			return data
		}
	}
	s.flush()
	s.emit(data[:end+1])
	return data[end+1:]
}

// plainLength returns the length of the text before the first control character, tabs and one other aside.
func plainLength(data []byte, other byte) int {
	for i := 0; ; i++ {
		if i += printableLength(data[i:]); i == len(data) {
			return i
		}
		if b := data[i]; b < ' ' && b != '\t' && b != other || b == 0x7f || b == 0xc2 && i+1 < len(data) && data[i+1] < 0xa0 {
			return i
		}
	}
}

// printableLength returns the length of the printable ASCII that data begins with. It looks at eight bytes at a time.
func printableLength(data []byte) (n int) {
	const ones = 0x0101010101010101
	for ; n+8 <= len(data); n += 8 {
		word := binary.LittleEndian.Uint64(data[n:])
		// A byte's top bit ends up set if it is under the space, or over the tilde.
		if others := (word | (word - ' '*ones) | (word + ones)) & (0x80 * ones); others != 0 {
			return n + bits.TrailingZeros64(others)/8
		}
	}
	for n < len(data) && data[n] >= ' ' && data[n] <= '~' {
		n++
	}
	return n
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
