package tools

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// pageRoom is what a page may hold when little else is in its answer.
const pageRoom = maxText - 1<<10

// A page is the part of a long text that fits in one answer. Every tool that takes a byte offset gives one.
type page struct {
	text     string
	from, to int // in the whole text
	size     int // of the whole text
}

// pageOf returns at most room bytes of text from an offset on, in whole characters.
func pageOf(text string, offset, room int) page {
	from := min(offset, len(text))
	for from < len(text) && !utf8.RuneStart(text[from]) {
		from++
	}
	part, _ := clip(text[from:], room)
	return page{text: strings.ToValidUTF8(part, ""), from: from, to: from + len(part), size: len(text)}
}

// result returns the page as an answer, which names the call that gives the next.
func (p page) result(next string) Result {
	text, cut := p.text, p.to < p.size
	if cut {
		text = fmt.Sprintf("%s\n[It goes on: call %s offset %d.]", text, next, p.to)
	} else if p.from == p.size && p.size > 0 {
		text = fmt.Sprintf("[There is nothing at that offset: the text has %d bytes.]", p.size)
	}
	return Result{Content: Text(text), Meta: Meta{Truncated: &cut}}
}

// overlaps reports whether the page holds any of the whole text's bytes from start up to end.
func (p page) overlaps(start, end int) bool { return max(start, p.from) < min(end, p.to) }
