package output

import (
	"fmt"
	"slices"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace/mask"
)

// A Finder returns the secrets in some output, and how much of its end may be the start of one.
//
// Output is masked when it is read, not when it is printed, so only the little
// that is kept is ever scanned. A stream keeps a margin round what it shows, in
// which a secret that a cut would split is seen whole.
type Finder func(text []byte) (secrets []mask.Span, unfinished int, err error)

func findNothing([]byte) ([]mask.Span, int, error) { return nil, 0, nil }

const heldNotice = "[The last word is held back until it is complete, as it may be part of a secret.]"

// A reading is a copy of a stream from some position on, with its secrets found.
type reading struct {
	stream
	cursor                   int
	from                     int // in the stream
	exact                    bool
	headSecrets, tailSecrets []mask.Span
	unfinished               int
}

// read copies what a reader at the cursor needs, so that it can be scanned outside the log's lock.
func (s *stream) read(cursor int) *reading {
	r := &reading{cursor: cursor}
	r.from, r.exact = s.position(cursor)
	if length := s.tail.end - r.from; length > 0 {
		r.tail.data = slices.Clone(s.tail.last(min(min(length, Limit)+mask.Margin, len(s.tail.data))))
	}
	if r.tail.end, r.runs = s.tail.end, slices.Clone(s.runs); s.tail.end-r.from > Limit {
		r.head = s.head // which only grows
	}
	return r
}

func (r *reading) scan(find Finder) (err error) {
	if r.headSecrets, _, err = find(r.head); err == nil {
		r.tailSecrets, r.unfinished, err = find(r.tail.data)
	}
	return err
}

// heldFrom returns the cursor at which the stream's unfinished word begins, if that is before end.
func (r *reading) heldFrom(end int) int {
	position := max(r.tail.end-r.unfinished, r.from)
	for _, run := range r.runs {
		if run.start <= position && position < run.start+run.length {
			return min(end, run.cursor+position-run.start)
		}
	}
	return end
}

// text returns the stream as far as the cursor end, masked and then cut to Limit.
func (r *reading) text(end int) (text string, truncated bool) {
	to, _ := r.position(end)
	start := r.tail.end - len(r.tail.data) // of the tail, in the stream
	tailFrom := func(from int) string {
		return wholeCharacters(mask.Append(nil, r.tail.data, r.tailSecrets, from-start, max(from, to)-start))
	}
	if r.tail.end-r.from <= Limit {
		return tailFrom(r.from), false
	}
	from := min(r.from, headLimit)
	tailStart := r.tail.end - Limit + headLimit - from
	bound := ""
	if !r.exact {
		bound = "up to "
	}
	head := wholeCharacters(mask.Append(nil, r.head, r.headSecrets, from, headLimit))
	// The parts of characters that the cuts have split are omitted too.
	kept := len(wholeCharacters(r.head[from:headLimit])) + len(wholeCharacters(r.tail.data[tailStart-start:]))
	resume := r.cursor
	if from < headLimit {
		resume = r.cursorOf(max(from, lastBreak(r.head, headLimit)))
	}
	return head + fmt.Sprintf("\n[… %s%d bytes omitted: wait_for with offset %d reads them …]\n", bound, r.tail.end-r.from-kept, resume) + tailFrom(tailStart), true
}

func withheld(err error) string { return "[" + fault.From(err).Error() + "]" }
