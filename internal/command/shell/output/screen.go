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

// printable is ASCII from the space on, so that a cell can hold a character of it with no allocation.
const printable = " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~"

// A screen turns a terminal's bytes into a transcript. It emulates the line
// that the cursor is on, and keeps the last few as text to go back up to. That
// is enough for prompts, line editors and progress bars.
type screen struct {
	columns, rows int
	pipe          bool
	answer        func(string)
	emit          func([]byte)
	parser        *ansi.Parser
	swallowed     []byte // the content so far of a string escape, such as a title

	cells   []string // the line, which may wrap over several rows
	at      int      // the cursor's index in cells
	wrapDue bool     // the last character filled a row, and the cursor is still on it
	top     int      // the row, from 0, on which the line starts
	shown   []byte   // as much of the line as has been emitted
	plain   []byte   // in place of cells, while a pipe's line is only text

	above []line   // not yet emitted, oldest first
	below []line   // that the cursor has come up from, lowest first
	spare [][]byte // empty buffers for plain
}

func newScreen(columns, rows int, answer func(string), emit func([]byte)) *screen {
	s := &screen{columns: columns, rows: rows, answer: answer, emit: emit, parser: ansi.NewParser()}
	s.parser.SetDataSize(1) // titles and links are of no interest
	s.parser.SetHandler(ansi.Handler{Print: s.print, Execute: s.control, HandleCsi: s.sequence})
	return s
}

func (s *screen) write(data []byte) {
	for len(data) > 0 {
		if s.pipe {
			data = s.writePlain(data)
		}
		end := bytes.IndexByte(data, '\n') + 1
		if end == 0 {
			end = len(data)
		}
		s.emulate(data[:end])
		data = data[end:]
	}
}

func (s *screen) emulate(data []byte) {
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
func (s *screen) pending() (text []byte, fresh bool) {
	if text = s.plain; len(s.cells) > 0 {
		text = make([]byte, 0, len(s.cells)+1)
		for _, cell := range s.cells {
			text = append(text, cell...)
		}
		text = bytes.ReplaceAll(bytes.TrimRight(text, blank), []byte(blank), []byte(" "))
	}
	return text, len(text) > 0 && !bytes.Equal(text, s.shown)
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
		s.breakLine()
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
	if r >= ' ' && r <= '~' {
		s.put(printable[r-' ':][:1], 1)
		return
	}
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
