package search

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"sync"
	"unicode/utf8"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/search/match"
)

// blockSize is the most of a file that is in memory at once.
const blockSize = 128 << 10

var buffers = sync.Pool{New: func() any { return new([blockSize]byte) }}

// A text is an open file, decoded as a read would decode it.
type text struct {
	binary      bool
	undecodable bool         // in the blocks read so far
	checked     bool         // undecodable is known already, for all of the text
	err         error        // why the blocks ended early
	onTake      func([]byte) // if set, sees all the text in order, in whole characters

	file     source
	encoding charset.Charset
	buffer   *[blockSize]byte
	pending  []byte // read, but in no block yet
	rest     io.Reader
	cursors  []*cursor
}

// A block is some whole lines, or else the place of one line too long to hold.
type block struct {
	lines         []byte
	start, length int64 // of the long line, without its ending
}

func (b block) long() bool { return b.lines == nil }

// A source gives a file's bytes from an offset on, as they are or masked.
type source interface {
	Stream(ctx context.Context, offset int64) io.Reader
}

// openText starts to read a file. The text must be closed.
func openText(ctx context.Context, file source, fallback charset.Charset) *text {
	t := &text{file: file, buffer: buffers.Get().(*[blockSize]byte), rest: file.Stream(ctx, 0)}
	t.fill()
	t.encoding = fallback.For(t.pending)
	t.binary = t.encoding.Binary(t.pending)
	if t.encoding.IsUTF8() {
		t.pending = t.pending[len(t.encoding.BOM):]
	} else {
		t.pending, t.rest = nil, t.from(ctx, 0)
	}
	return t
}

func (t *text) close() { buffers.Put(t.buffer) }

// from returns a reader of the text from offset on, apart from the blocks.
func (t *text) from(ctx context.Context, offset int64) io.Reader {
	mark := int64(len(t.encoding.BOM))
	if t.encoding.IsUTF8() {
		return t.file.Stream(ctx, mark+offset)
	}
	decoded := t.encoding.NewDecoder().Reader(t.file.Stream(ctx, mark))
	_, _ = io.CopyN(io.Discard, decoded, offset) // an error comes again with the next read
	return decoded
}

// A cursor reads the text apart from the blocks, and knows how far it is.
type cursor struct {
	text   io.Reader
	offset int64
}

func (c *cursor) Read(p []byte) (int, error) {
	n, err := c.text.Read(p)
	c.offset += int64(n)
	return n, err
}

// section returns a reader of part of the text, which lasts until the next call.
// Masked or decoded text can only be read from its start, so it goes on from an
// earlier section where it can. A file of many long lines is then read a few times, and not once for each.
func (t *text) section(ctx context.Context, offset, length int64) io.Reader {
	i := slices.IndexFunc(t.cursors, func(c *cursor) bool { return c.offset <= offset })
	if i < 0 {
		i, t.cursors = len(t.cursors), append(t.cursors, &cursor{t.from(ctx, offset), offset})
	}
	c := t.cursors[i]
	_, _ = io.CopyN(io.Discard, c, offset-c.offset) // an error comes again with the next read
	return io.LimitReader(c, length)
}

// fill tops up pending, and reports whether that is all the rest of the text.
func (t *text) fill() (last bool) {
	if t.rest == nil {
		return true
	}
	kept := copy(t.buffer[:], t.pending)
	n, err := io.ReadFull(t.rest, t.buffer[kept:])
	t.pending = t.buffer[:kept+n]
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		t.rest = nil
	} else if err != nil {
		t.pending, t.rest, t.err = nil, nil, err
	}
	return t.rest == nil
}

// blocks yields the text in order. A block's lines last until the next one.
func (t *text) blocks() iter.Seq[block] {
	return func(yield func(block) bool) {
		for offset := int64(0); !t.binary; {
			last := t.fill()
			if len(t.pending) == 0 {
				return
			}
			n := len(t.pending)
			if !last {
				n = bytes.LastIndexByte(t.pending, '\n') + 1
			}
			next, taken := block{start: offset}, int64(n)
			if n > 0 {
				next.lines = t.take(n)
			} else {
				next.length, taken = t.passLongLine()
			}
			if offset += taken; t.err != nil || !yield(next) {
				return
			}
		}
	}
}

// passLongLine reads on to the next line. It returns the length of the one it
// passed, without its ending and with it.
func (t *text) passLongLine() (trimmed, whole int64) {
	for {
		last := t.fill()
		n := bytes.IndexByte(t.pending, '\n') + 1
		if n == 0 && last {
			n = len(t.pending)
		}
		if n > 0 || last {
			return whole + int64(len(match.Trim(t.take(n)))), whole + int64(n)
		}
		// The last character waits for the next round: it may be a CR, or incomplete.
		n = len(t.pending) - 1
		for n > len(t.pending)-utf8.UTFMax && !utf8.RuneStart(t.pending[n]) {
			n--
		}
		whole += int64(len(t.take(n)))
	}
}

func (t *text) take(n int) []byte {
	taken := t.pending[:n]
	t.pending = t.pending[n:]
	t.undecodable = t.undecodable || !t.checked && workspace.Undecodable(t.encoding, taken)
	if t.onTake != nil {
		t.onTake(taken)
	}
	return taken
}

// index returns the offset of pattern's first match in a long line, or -1.
func (t *text) index(ctx context.Context, long block, pattern *match.Pattern) int64 {
	at, err := pattern.IndexStream(ctx, func() io.Reader { return t.section(ctx, long.start, long.length) })
	if err != nil {
		t.err = err
	}
	return at
}
