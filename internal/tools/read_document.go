package tools

import (
	"context"
	"crypto/sha256"
	"fmt"

	"arenabridge/internal/change/edit"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/document"
)

// A source is an open file that read_files is about to read.
type source struct {
	path string // the real one
	file *workspace.Reader
	kind document.Kind
}

func (s source) String() string { return workspace.Spell(s.path) }

// load returns a request to convert the whole file.
func (s source) load(ctx context.Context) (request document.Request, err error) {
	request = document.Request{Name: s.String(), Kind: s.kind}
	if size := s.file.Stamp.Size; size > document.MaxSize {
		return request, fault.Newf(fault.TooLarge, "%s has %d MiB, and the limit for anything but plain text is %d MiB.", s, size>>20, document.MaxSize>>20).
			Hintf("Ask the operator for a smaller copy.")
	}
	if err := memory.Reserve(ctx, documentCost*s.file.Stamp.Size); err != nil {
		return request, err
	}
	request.Data, err = s.file.Bytes(ctx, 0, document.MaxSize)
	return request, err
}

// saw notes which version of a file the grant has read, so that it can't overwrite a later one unawares.
func (c *call) saw(path string, data []byte) {
	c.Edits.Saw(c.grant, path, fmt.Sprintf("%x", sha256.Sum256(data)), edit.AllLines)
}

// readDocument reads a file that is not plain text, as text or as images.
func (c *call) readDocument(ctx context.Context, from source, r reading) (excerpt, error) {
	request, err := from.load(ctx)
	if err != nil {
		return excerpt{}, err
	}
	request.Pages, request.AsImage = r.Pages, r.AsImage
	if from.kind == document.PDF && r.StartLine == 0 && r.EndLine == 0 && !r.AsImage {
		request.Enough = r.budget * 3 / 4 // whole pages, with room for line numbers and masks
	}
	var found document.Content
	if from.kind == document.Notebook {
		found, err = document.ReadNotebook(request, func(text string) string { return c.hideIn(from.path, text) })
	} else {
		found, err = c.Documents.Convert(ctx, request)
	}
	if err != nil {
		return excerpt{}, err
	}
	c.saw(from.path, request.Data)
	got, text := excerpt{path: from.path, cut: found.Rest != ""}, c.hideIn(from.path, found.Text)
	if len(found.Pictures) > 0 {
		if text != found.Text {
			return excerpt{}, fault.Newf(fault.Forbidden, "Those pages of %s hold a secret, which can't be masked in an image.", from).Hintf("Read them without as_image.")
		}
		got.content = Text(heading(from.path, found.Summary))
		for _, picture := range found.Pictures {
			got.content = append(got.content, Part{Image: &Image{MIMEType: picture.MIMEType, Data: picture.Data}})
		}
	} else {
		lines := r.request()
		lines.Path = from.path
		page, err := workspace.PageOf(text, lines)
		if err != nil {
			return excerpt{}, err
		}
		if got.content = (Content{masked(present(page, found.Summary))}); page.Truncated {
			return excerpt{from.path, got.content, true}, nil // the rest is named at the end of this text
		}
	}
	if found.Rest != "" {
		got.content = append(got.content, Part{Text: "[Cut. " + found.Rest + "]"})
	}
	return got, nil
}
