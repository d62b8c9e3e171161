package output

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"arenabridge/internal/workspace/mask"
)

// Backlog reports whether there is more from offset on than one read returns.
func (l *Log) Backlog(offset int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.size()-offset > Limit
}

// Page is [Log.Text] for a reader that wants all of the output in turn: it
// leaves out the end, not the middle, and says at which offset that goes on.
func (l *Log) Page(offset int) (text string, next int, more bool) {
	if !l.Backlog(offset) {
		return l.Text(offset)
	}
	l.mu.Lock()
	// Text within a margin of what is lost, or is yet to come, could be part of a secret that can't be recognised.
	from, to := offset, l.size()-mask.Margin
	if lostFrom, lostTo := l.archive.gap(); lostFrom < lostTo && from < lostTo+mask.Margin {
		if lostFrom -= mask.Margin; from < lostFrom-utf8.UTFMax {
			to = lostFrom
		} else {
			from = lostTo + mask.Margin
			text = fmt.Sprintf("[… %d bytes are no longer kept. For output this long, send it to a file …]\n", from-offset)
		}
	}
	to = l.archive.pageEnd(from, min(to, from+Limit))
	var streams [2]excerpt
	l.archive.each(from-mask.Margin, to+mask.Margin, func(cursor int, piece []byte, stderr bool) {
		e := &streams[0]
		if stderr {
			e = &streams[1]
		}
		e.text = append(e.text, piece...)
		e.from, e.to = e.from+min(max(from-cursor, 0), len(piece)), e.to+min(max(to-cursor, 0), len(piece))
	})
	l.mu.Unlock()

	for i, heading := range []string{"", "[stderr]\n"} {
		if e := streams[i]; e.from < e.to {
			secrets, _, err := l.Find(e.text)
			if err != nil {
				return withheld(err), offset, true
			}
			text = endLine(text + heading + wholeCharacters(mask.Append(nil, e.text, secrets, e.from, e.to)))
		}
	}
	return text + fmt.Sprintf("[… more follows: wait_for with offset %d reads on …]\n", to), to, true
}

// An excerpt is part of one stream, and the place in it of what is to be shown.
type excerpt struct {
	text     []byte
	from, to int
}

// pageEnd returns where a page that may reach the cursor to ends best.
func (a *archive) pageEnd(from, to int) int {
	from = max(from+1, to-longestBreak)
	var text []byte
	a.each(from, to+1, func(_ int, piece []byte, _ bool) { text = append(text, piece...) })
	return from + lastBreak(text, to-from)
}

// longestBreak is how far a cut moves back to be between two lines.
const longestBreak = 2 << 10

// lastBreak returns the start of the line that holds text[at], if that is near, and else of that character.
func lastBreak(text []byte, at int) int {
	near := max(at-longestBreak, 0)
	if i := bytes.LastIndexByte(text[near:at], '\n'); i >= 0 {
		return near + i + 1
	}
	for at > near && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// cursorOf returns the cursor of a position in the stream's head.
func (s *stream) cursorOf(position int) int {
	r := s.runs[slices.IndexFunc(s.runs, func(r run) bool { return position < r.start+r.length })]
	return r.cursor + position - r.start
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
