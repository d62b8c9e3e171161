package mask

import (
	"errors"
	"io"
)

// A file is masked a piece at a time. Each is scanned with a margin on both
// sides, so that a secret that crosses its edge is seen whole.
const (
	pieceSize = 256 << 10
	// Margin is how much text before and after a place is enough to tell whether it is in a secret.
	Margin = 16 << 10
)

// A Stream gives a file's bytes with their secrets masked, in bounded memory.
type Stream struct {
	// Skip, if set, is asked of each piece, window[from:to]. It may answer that
	// nothing of it will be shown, and so spare the scan. That piece stays as it is.
	Skip func(window []byte, from, to int) bool

	masker *Masker
	kind   syntax
	source io.Reader
	window []byte
	offset int64 // of the window in the file
	from   int   // where in the window the next piece starts
	given  int   // how much of the window has been given, which is more after a secret on the edge
	last   bool  // the window reaches the end of the file

	out, buffer []byte
	err         error
	touched     bool
	onSpan      func(Span) // with the span's place in the file
}

// Stream returns the masked bytes of the workspace's file at path, given its real ones and their number.
func (m *Masker) Stream(path string, source io.Reader, size int64) *Stream {
	return m.streamIn(make([]byte, 0, windowSize(size)), path, source, size)
}

func windowSize(fileSize int64) int { return int(min(fileSize+1, pieceSize+2*Margin)) }

// streamIn is [Masker.Stream] with a buffer that has room for its window.
func (m *Masker) streamIn(buffer []byte, path string, source io.Reader, size int64) *Stream {
	s := &Stream{masker: m, kind: syntaxOf(path), source: source, window: buffer[:0:windowSize(size)]}
	if m.ws.Exempt(path) {
		s.masker = nil
	}
	return s
}

// Clean reports whether the whole file has been read and found to hold no secret.
func (s *Stream) Clean() bool { return errors.Is(s.err, io.EOF) && !s.touched }

// Read implements [io.Reader].
func (s *Stream) Read(p []byte) (int, error) {
	for len(s.out) == 0 && s.err == nil {
		s.err = s.next()
	}
	if len(s.out) == 0 {
		return 0, s.err
	}
	n := copy(p, s.out)
	s.out = s.out[n:]
	return n, nil
}

// next masks one more piece into out.
func (s *Stream) next() error {
	if err := s.slide(); err != nil {
		return err
	}
	to := len(s.window)
	if !s.last {
		to -= Margin
	}
	var spans []Span
	if s.Skip != nil && s.Skip(s.window, s.from, to) {
		s.touched = true
	} else if s.masker != nil {
		var err error
		if spans, err = s.masker.findInFile(s.window, s.kind); err != nil {
			return err
		}
	}
	s.buffer, s.from = s.buffer[:0], to
	for _, span := range spans {
		if span.End <= s.given || span.Start >= to {
			continue
		}
		span.Start = max(span.Start, s.given)
		s.buffer = append(append(s.buffer, s.window[s.given:span.Start]...), span.Mask...)
		s.given, s.touched = span.End, true
		if s.onSpan != nil {
			span.Start, span.End = span.Start+int(s.offset), span.End+int(s.offset)
			s.onSpan(span)
		}
	}
	s.out = s.window[min(s.given, to):to]
	if s.given = max(s.given, to); len(s.buffer) > 0 {
		s.buffer = append(s.buffer, s.out...)
		s.out = s.buffer
	}
	if s.last {
		return io.EOF
	}
	return nil
}

// slide drops all but a margin of what has been given, and fills the window again.
func (s *Stream) slide() error {
	dropped := max(s.from-Margin, 0)
	kept := copy(s.window, s.window[dropped:])
	s.offset, s.from, s.given = s.offset+int64(dropped), s.from-dropped, s.given-dropped
	n, err := io.ReadFull(s.source, s.window[kept:cap(s.window)])
	s.window = s.window[:kept+n]
	// A window that was sized to the file has a byte to spare, so it is never full.
	if s.last = err != nil || cap(s.window) < pieceSize+2*Margin; errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return err
}
