package search

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Of a longer line, only this many bytes round the match are shown.
const windowBytes = 500

// A line is all of a line's text, or a window on it.
type line struct {
	number         int
	text           []byte
	offset, length int64 // of the window, and of the whole line
}

// newLine keeps the window round the offset at.
func newLine(text []byte, at int) line {
	start, end := window(int64(at), int64(len(text)))
	return line{text: text[start:end], offset: start, length: int64(len(text))}
}

// window returns the part to show of a line whose match starts at the offset at.
func window(at, length int64) (start, end int64) {
	start = max(min(at-windowBytes/3, length-windowBytes), 0)
	return start, min(start+windowBytes, length)
}

func (l line) partial() bool { return int64(len(l.text)) < l.length }

// String returns the text, and for a window, where in the line it lies.
func (l line) String() string {
	var opening, closing string
	if l.partial() {
		if l.offset > 0 {
			opening = "…"
		}
		if l.offset+int64(len(l.text)) < l.length {
			closing = "…"
		}
		l = l.wholeCharacters()
		closing += fmt.Sprintf(" [offset %d of %d bytes]", l.offset, l.length)
	}
	return opening + strings.ToValidUTF8(string(l.text), "\uFFFD") + closing
}

// wholeCharacters drops the pieces of characters at the edges of a window.
func (l line) wholeCharacters() line {
	for range utf8.UTFMax - 1 {
		if len(l.text) > 0 && !utf8.RuneStart(l.text[0]) {
			l.text, l.offset = l.text[1:], l.offset+1
		}
		if char, size := utf8.DecodeLastRune(l.text); char == utf8.RuneError && size == 1 {
			l.text = l.text[:len(l.text)-1]
		}
	}
	return l
}
