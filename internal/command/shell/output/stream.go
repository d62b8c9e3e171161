package output

import (
	"fmt"
	"slices"
	"strings"

	"arenabridge/internal/workspace/mask"
)

const headLimit = Limit / 2

// A window holds the newest bytes of an endless sequence.
type window struct {
	data []byte
	end  int // the length of the whole sequence
}

// add appends data, keeps at least the last keep bytes, and reports whether it
// dropped any. Dropping in bulk makes the cost per byte constant.
func (w *window) add(data []byte, keep int) (dropped bool) {
	w.end += len(data)
	if dropped = len(w.data)+len(data) > 2*keep; dropped {
		data = data[max(len(data)-keep, 0):]
		w.data = append(w.data[:0], w.last(keep-len(data))...)
	} else if need := len(w.data) + len(data); need > cap(w.data) {
		// append would get there in a dozen steps, and overshoot.
		w.data = append(make([]byte, 0, min(4*need, 2*keep)), w.data...)
	}
	w.data = append(w.data, data...)
	return dropped
}

func (w *window) last(n int) []byte { return w.data[len(w.data)-n:] }

// A stream holds the head and the tail of stdout or stderr.
type stream struct {
	head []byte
	tail window
	runs []run
}

// A run is a stretch of one stream that the other did not interrupt. Runs let
// a single cursor serve both.
type run struct {
	cursor int // where it starts in the log
	start  int // where it starts in the stream
	length int
}

func (s *stream) add(cursor int, text []byte) {
	if n := len(s.runs); n == 0 || s.runs[n-1].cursor+s.runs[n-1].length != cursor {
		s.runs = append(s.runs, run{cursor: cursor, start: s.tail.end})
	}
	s.runs[len(s.runs)-1].length += len(text)
	s.head = append(s.head, text[:min(len(text), headLimit+mask.Margin-len(s.head))]...)
	if s.tail.add(text, Limit+mask.Margin) {
		s.runs = slices.DeleteFunc(s.runs, func(r run) bool {
			return r.start >= headLimit && r.start+r.length < s.tail.end-Limit
		})
	}
}

// position returns how much of the stream came before the cursor. Where the
// runs are forgotten, it returns the least that it can have been.
func (s *stream) position(cursor int) (position int, exact bool) {
	for _, r := range s.runs {
		if cursor < r.cursor {
			return position, position == r.start
		}
		position = r.start + min(cursor-r.cursor, r.length)
		if cursor <= r.cursor+r.length {
			break
		}
	}
	return position, true
}

// wholeCharacters drops the parts of characters that a cut has split.
func wholeCharacters(text []byte) string { return strings.ToValidUTF8(string(text), "") }

func cutNotice(omitted int) string {
	return fmt.Sprintf("\n[… %d bytes omitted …]\n", omitted)
}
