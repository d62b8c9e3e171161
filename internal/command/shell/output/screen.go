package output

import (
	"bytes"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// maxLine is the number of cells after which an endless line is broken.
const maxLine = 16 << 10

// Cells that hold no character of their own.
const (
	blank  = "\x00" // erased, or moved over
	shadow = ""     // covered by the wide character or tab before it
)

// A screen turns a terminal's bytes into a transcript. It emulates only the
// line that the cursor is on, which is enough for prompts, line editors and
// progress bars. Moving to another row ends the line, so a program that
// repaints the screen shows as one frame after another.
type screen struct {
	columns, rows int
	answer        func(string)
	emit          func([]byte)
	parser        *ansi.Parser
	swallowed     []byte // the content so far of a string escape, such as a title

	cells   []string // the line, which may wrap over several rows
	at      int      // the cursor's index in cells
	wrapDue bool     // the last character filled a row, and the cursor is still on it
	top     int      // the row, from 0, on which the line starts
	shown   []byte   // as much of the line as has been emitted
}

func newScreen(columns, rows int, answer func(string), emit func([]byte)) *screen {
	s := &screen{columns: columns, rows: rows, answer: answer, emit: emit, parser: ansi.NewParser()}
	s.parser.SetDataSize(1) // titles and links are of no interest
	s.parser.SetHandler(ansi.Handler{Print: s.print, Execute: s.control, HandleCsi: s.sequence})
	return s
}

func (s *screen) write(data []byte) {
	for _, b := range data {
		before := s.inString()
		s.parser.Advance(b)
		if !before || !s.inString() {
			s.swallowed = s.swallowed[:0]
		} else if s.swallowed = append(s.swallowed, b); b == '\n' || len(s.swallowed) > maxLine {
			s.abandonString()
		}
	}
}

// pending returns the unfinished line, and whether it has anything new to emit.
func (s *screen) pending() (line []byte, fresh bool) {
	for _, cell := range s.cells {
		line = append(line, cell...)
	}
	line = bytes.ReplaceAll(bytes.TrimRight(line, blank), []byte(blank), []byte(" "))
	return line, len(line) > 0 && !bytes.Equal(line, s.shown)
}

// flush emits the unfinished line, such as a prompt. A transcript can't take
// anything back, so a line that has changed since is given again.
func (s *screen) flush() {
	line, fresh := s.pending()
	if !fresh {
		return
	}
	rest, grew := bytes.CutPrefix(line, s.shown)
	if !grew {
		s.emit([]byte("\n"))
	}
	s.emit(rest)
	s.shown = line
}

// moveToRow ends the line, and starts an empty one in the same column.
func (s *screen) moveToRow(row int) {
	column, down := s.column(), row > s.row()
	s.flush()
	if down || len(s.shown) > 0 {
		s.emit([]byte("\n"))
	}
	s.cells, s.shown = s.cells[:0], nil
	s.top, s.at, s.wrapDue = min(max(row, 0), s.rows-1), column, false
}

func (s *screen) cursor() int {
	if s.wrapDue {
		return s.at - 1
	}
	return s.at
}

func (s *screen) column() int { return s.cursor() % s.columns }
func (s *screen) row() int    { return min(s.top+s.cursor()/s.columns, s.rows-1) }

func (s *screen) moveToColumn(column int) {
	s.at, s.wrapDue = s.cursor()-s.column()+min(max(column, 0), s.columns-1), false
}

// reach makes the line at least n cells long.
func (s *screen) reach(n int) {
	for len(s.cells) < n {
		s.cells = append(s.cells, blank)
	}
}

func (s *screen) put(text string, width int) {
	if s.at >= maxLine {
		s.moveToRow(s.row() + 1)
		s.at = 0
	}
	s.reach(s.at + width)
	s.split(s.at)
	s.split(s.at + width)
	s.cells[s.at] = text
	for i := 1; i < width; i++ {
		s.cells[s.at+i] = shadow
	}
	s.at += width
	s.wrapDue = s.at%s.columns == 0
}

// split blanks the wide character or tab, if any, that straddles index i.
func (s *screen) split(i int) {
	if i >= len(s.cells) || s.cells[i] != shadow {
		return
	}
	for i > 0 && s.cells[i] == shadow {
		i--
	}
	s.cells[i] = blank
	for i++; i < len(s.cells) && s.cells[i] == shadow; i++ {
		s.cells[i] = blank
	}
}

func (s *screen) print(r rune) {
	if unicode.IsControl(r) {
		return
	}
	text := string(r)
	if width := ansi.StringWidthWc(text); width > 0 {
		s.put(text, width)
	} else if s.at > 0 && s.at <= len(s.cells) && len(s.cells[s.at-1]) < 32 {
		s.cells[s.at-1] += text // an accent, or the like
	}
}
