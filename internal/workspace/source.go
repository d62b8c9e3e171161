package workspace

import (
	"context"
	"io"
	"strings"

	"arenabridge/internal/platform/charset"
)

// OpenNamed opens the regular file that an agent names, and returns its real path.
func (w *Workspace) OpenNamed(name string) (string, *Reader, error) {
	found, err := w.resolveExisting(name)
	if err != nil {
		return "", nil, err
	}
	file, err := w.openTarget(found)
	return found.path, file, err
}

// Bytes returns up to limit bytes of the file, from an offset on.
func (r *Reader) Bytes(ctx context.Context, offset, limit int64) ([]byte, error) {
	data := make([]byte, max(min(limit, r.Stamp.Size-offset), 0))
	n, err := io.ReadFull(r.Stream(ctx, offset), data)
	if err != nil && n < len(data) {
		return nil, failure("The file", err)
	}
	return data, nil
}

// PageOf is [Workspace.Read] for text that was made from a file, such as a
// PDF's. It looks only at the request's Path, lines, offset, budget and numbering.
func PageOf(text string, request ReadRequest) (Page, error) {
	if err := request.settle(); err != nil {
		return Page{}, err
	}
	text = strings.ReplaceAll(text, "\x00", "\uFFFD") // or it would pass for binary
	page := Page{Path: request.Path, Size: int64(len(text))}
	err := page.fill(strings.NewReader(text), charset.UTF8, request)
	return page, err
}
