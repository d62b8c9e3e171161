package workspace

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"unicode/utf8"

	"arenabridge/internal/platform/fault"
)

// seekLine advances text to the start of a line that exists.
func (p *Page) seekLine(text *bufio.Reader, wanted int) error {
	last := 0 // the last line of which anything was seen
	for line := 1; line < wanted; {
		piece, err := text.ReadSlice('\n')
		if len(piece) > 0 {
			last = line
		}
		if errors.Is(err, io.EOF) {
			break
		} else if err == nil {
			line++
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
	if _, err := text.Peek(1); !errors.Is(err, io.EOF) {
		return err
	}
	if wanted == 1 {
		return nil // an empty file
	}
	return fault.Newf(fault.Invalid, "%s has no line %d: it ends at line %d.", p.Path, wanted, last).Hintf("Give a smaller start_line.")
}

// seekOffset advances text within its line to the first character at or after
// the requested offset, and returns that character's offset.
func (p *Page) seekOffset(text *bufio.Reader, request ReadRequest) (int, error) {
	if request.Offset == 0 {
		return 0, nil
	}
	at := 0
	for at < request.Offset {
		piece, err := text.Peek(min(request.Offset-at, text.Size()))
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
		if line, _, ended := bytes.Cut(piece, []byte("\n")); ended || err != nil {
			return 0, fault.Newf(fault.Invalid, "Line %d of %s has only %d bytes, so offset %d is past its end.", request.StartLine, p.Path, at+len(line), request.Offset).
				Hintf("offset counts bytes within one very long line. To skip lines, use start_line.")
		}
		skipped, _ := text.Discard(len(piece)) // can't fail: they are buffered
		at += skipped
	}
	next, _ := text.Peek(utf8.UTFMax - 1) // an error comes again with the next read
	for ; len(next) > 0 && !utf8.RuneStart(next[0]); next = next[1:] {
		at++
	}
	_, err := text.Discard(at - request.Offset)
	return at, err
}

// cut returns the start of window that the request allows, and records in p
// where that begins and ends.
func (p *Page) cut(window []byte, request ReadRequest) []byte {
	if len(window) > 0 && len(window) <= request.Budget && request.EndLine == 0 && !request.Numbered && utf8.Valid(window) {
		p.FirstLine, p.LastLine = request.StartLine, request.StartLine+bytes.Count(window[:len(window)-1], []byte("\n"))
		return window // all of it fits
	}
	end, number, left := 0, request.StartLine, request.Budget
	for line := range bytes.Lines(window) {
		if request.EndLine != 0 && number > request.EndLine {
			break
		}
		left -= len(request.label(number))
		n, cost := fit(line, left)
		if n == len(line) || end == 0 {
			end += n
			p.FirstLine, p.LastLine = request.StartLine, number
		}
		if n < len(line) {
			p.Truncated, p.NextLine = true, number
			if number == request.StartLine {
				p.NextOffset = request.Offset + n
			}
			break
		}
		left -= cost
		number++
	}
	return window[:end]
}

// label returns what is shown before the line of that number.
func (r ReadRequest) label(number int) string {
	if !r.Numbered {
		return ""
	}
	return strconv.Itoa(number) + "\t"
}

func (r ReadRequest) numberLines(text []byte) (numbered []byte) {
	number := r.StartLine
	for line := range bytes.Lines(text) {
		numbered = append(append(numbered, r.label(number)...), line...)
		number++
	}
	return numbered
}

// fit returns how many bytes of line, in whole characters, can be shown in
// budget, and what they cost. An invalid byte costs as much as U+FFFD.
func fit(line []byte, budget int) (n, cost int) {
	if len(line) <= budget && utf8.Valid(line) {
		return len(line), len(line)
	}
	for n < len(line) {
		r, size := utf8.DecodeRune(line[n:])
		if cost+utf8.RuneLen(r) > budget {
			break
		}
		n, cost = n+size, cost+utf8.RuneLen(r)
	}
	return n, cost
}
