package workspace

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"sync"
	"unicode/utf8"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
)

const (
	defaultBudget = 64 << 10
	readBuffer    = 32 << 10
)

var (
	readers     = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, readBuffer) }}
	pageBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}
)

// A ReadRequest asks for part of a text file.
type ReadRequest struct {
	Path               string
	File               *Reader // if set, it is read, and Path is its real one, as [Workspace.OpenNamed] gives both
	StartLine, EndLine int     // from 1, inclusive; 0 is the first, and the last
	Offset             int     // bytes to skip within StartLine
	Encoding           string  // for a file with no byte order mark; "" is UTF-8
	Budget             int     // the most bytes of text to return; 0 is 64 KiB
	Numbered           bool    // start each line with its number and a tab, within Budget
	// Filter, if set, is given the file's bytes, and gives those that are decoded and paged.
	Filter func(path string, file *Reader, raw io.Reader) (io.Reader, error)
}

// A Page is as much of the requested text as fits the budget.
type Page struct {
	Path                 string
	Text                 string // valid UTF-8, with the file's line endings and no byte order mark
	FirstLine, LastLine  int    // both 0 when there is no text
	Truncated            bool   // the budget ran out
	NextLine, NextOffset int    // where to go on, if Truncated
	Size                 int64
	Encoding             string
	Invalid              bool // Text has U+FFFD for bytes that are not valid in Encoding
	Binary               bool
	SHA256               string // of the whole file, in hex, if it is small enough to edit
}

// Read returns one page of a file of any size, in bounded memory. A page ends
// with a line, unless that one line is too long; then it ends with a character.
func (w *Workspace) Read(ctx context.Context, request ReadRequest) (Page, error) {
	fallback, err := charset.Named(request.Encoding)
	if err != nil {
		return Page{}, err
	}
	if err := request.settle(); err != nil {
		return Page{}, err
	}
	path, file := request.Path, request.File
	if file == nil {
		if path, file, err = w.OpenNamed(path); err != nil {
			return Page{}, err
		}
		defer func() { _ = file.Close() }()
	}

	page := Page{Path: path, Size: file.Stamp.Size}
	raw, digest := file.Stream(ctx, 0), sha256.New()
	editable := page.Size <= MaxEditSize
	if editable {
		raw = io.TeeReader(raw, digest) // so the digest is of the very bytes that were shown
	}
	shown := raw
	if request.Filter != nil {
		if shown, err = request.Filter(path, file, raw); err != nil {
			return Page{}, err
		}
	}
	if err := page.fill(shown, fallback, request); err != nil {
		return Page{}, failure(path, err)
	}
	if editable {
		if _, err := io.Copy(io.Discard, raw); err != nil {
			return Page{}, failure(path, err)
		}
		page.SHA256 = hex.EncodeToString(digest.Sum(nil))
	}
	return page, nil
}

// settle checks the request, and fills in its defaults.
func (r *ReadRequest) settle() error {
	if r.StartLine < 0 || r.EndLine < 0 || r.Offset < 0 {
		return fault.Newf(fault.Invalid, "start_line, end_line and offset can't be negative.").Hintf("Lines count from 1.")
	}
	if r.StartLine = max(r.StartLine, 1); r.EndLine != 0 && r.EndLine < r.StartLine {
		return fault.Newf(fault.Invalid, "end_line %d is before start_line %d.", r.EndLine, r.StartLine).
			Hintf("end_line is the number of the last line wanted, not a count.")
	}
	r.Budget = max(cmp.Or(r.Budget, defaultBudget), len(r.label(r.StartLine))+utf8.UTFMax) // every page makes progress
	return nil
}

func (p *Page) fill(raw io.Reader, fallback charset.Charset, request ReadRequest) error {
	text := readers.Get().(*bufio.Reader)
	defer readers.Put(text)
	text.Reset(raw)
	head, err := text.Peek(charset.SniffLen)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	encoding := fallback.For(head)
	if p.Encoding, p.Binary = encoding.Name, encoding.Binary(head); p.Binary {
		return nil
	}
	if _, err := text.Discard(len(encoding.BOM)); err != nil {
		return err
	}
	if !encoding.IsUTF8() {
		text = bufio.NewReaderSize(encoding.NewDecoder().Reader(text), readBuffer)
	}
	if err := p.seekLine(text, request.StartLine); err != nil {
		return err
	}
	if request.Offset, err = p.seekOffset(text, request); err != nil {
		return err
	}
	window := pageBuffers.Get().(*bytes.Buffer)
	defer pageBuffers.Put(window)
	window.Reset()
	// The text may be longer than the file. The bytes past the budget show whether more follows.
	window.Grow(int(min(int64(request.Budget), p.Size)) + utf8.UTFMax + bytes.MinRead)
	if _, err := window.ReadFrom(io.LimitReader(text, int64(request.Budget)+utf8.UTFMax)); err != nil {
		return err
	}
	shown := p.cut(window.Bytes(), request)
	if p.Invalid = Undecodable(encoding, shown); p.Invalid {
		shown = bytes.ToValidUTF8(shown, []byte("\uFFFD"))
	}
	if request.Numbered {
		shown = request.numberLines(shown)
	}
	p.Text = string(shown)
	return nil
}

// Undecodable reports whether text that was read in the given encoding came
// from bytes that are not valid in it. UTF-8 is passed as it is on disk.
func Undecodable(encoding charset.Charset, text []byte) bool {
	if encoding.IsUTF8() {
		return !utf8.Valid(text)
	}
	return bytes.Contains(text, []byte("\uFFFD"))
}

// Stream reads the file from offset to the size in its Stamp, until ctx ends.
func (r *Reader) Stream(ctx context.Context, offset int64) io.Reader {
	section := io.NewSectionReader(r, offset, r.Stamp.Size-offset)
	return readerFunc(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return section.Read(p)
	})
}

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(p []byte) (int, error) { return read(p) }
