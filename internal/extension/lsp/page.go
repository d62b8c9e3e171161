package lsp

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxText    = 60 << 10 // leaves room for notes in a 64 KiB reply
	maxExcerpt = 200      // characters of one line of code
)

// A page is an answer being written.
type page struct {
	Answer
	body  strings.Builder
	shown int
	notes []string
}

// add appends one result that shows text of a file, if there is room.
func (p *page) add(path, format string, args ...any) {
	p.Total++
	result := strings.ToValidUTF8(fmt.Sprintf(format, args...), "\uFFFD")
	if p.Truncated = p.Truncated || p.body.Len()+len(result) >= maxText; p.Truncated {
		return
	}
	p.body.WriteString(result + "\n")
	p.shown++
	p.shows(path)
}

func (p *page) shows(path string) {
	if !slices.Contains(p.Paths, path) {
		p.Paths = append(p.Paths, path)
	}
}

// say gives the answer where there are no results.
func (p *page) say(format string, args ...any) { fmt.Fprintf(&p.body, format+"\n", args...) }

// note adds a caveat below the results.
func (p *page) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.notes, note) {
		p.notes = append(p.notes, note)
	}
}

func (p *page) finish() Answer {
	if p.Truncated {
		p.note("Only the first %d of %d fit in a reply. Ask about something narrower.", p.shown, p.Total)
	}
	p.Text = strings.TrimSuffix(p.body.String()+strings.Join(p.notes, "\n"), "\n")
	return p.Answer
}

// shorten cuts text to a number of characters, and says so.
func shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return fmt.Sprintf("%.*s [cut]", limit, text)
}
