package mask

import (
	"bytes"
	"context"
	"io"
	"slices"
	"sync"

	"arenabridge/internal/workspace"
)

var windows = sync.Pool{New: func() any { return new([]byte) }}

// Read is [workspace.Workspace.Read] for an agent: the file is masked before it is decoded and paged.
func (m *Masker) Read(ctx context.Context, request workspace.ReadRequest) (workspace.Page, error) {
	window := windows.Get().(*[]byte)
	defer windows.Put(window)
	request.Filter = func(path string, file *workspace.Reader, raw io.Reader) (io.Reader, error) {
		*window = slices.Grow((*window)[:0], windowSize(file.Stamp.Size))
		stream := m.streamIn(*window, path, raw, file.Stamp.Size)
		if file.Stamp.Size > workspace.MaxEditSize {
			// The lines before the first wanted are only counted. No encoding has fewer LF bytes than line breaks.
			breaks := 0
			stream.Skip = func(window []byte, from, to int) bool {
				breaks += bytes.Count(window[from:to], []byte("\n"))
				return breaks < request.StartLine-1
			}
		}
		return stream, m.Check(ctx, path, file)
	}
	return m.ws.Read(ctx, request)
}

// CheckPath is [Masker.Check] for a file that is not open.
func (m *Masker) CheckPath(ctx context.Context, path string) error {
	file, err := m.ws.OpenFile(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return m.Check(ctx, path, file)
}

// CheckIfPresent is [Masker.CheckPath] for a path that need not be a file now, such as one in git's history.
func (m *Masker) CheckIfPresent(ctx context.Context, path string) error {
	file, err := m.ws.OpenFile(path)
	if err != nil {
		return nil //nolint:nilerr // git can't read from it either
	}
	defer func() { _ = file.Close() }()
	return m.Check(ctx, path, file)
}
