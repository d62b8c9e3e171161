package tools

import (
	"context"
	"fmt"
	"strings"

	"arenabridge/internal/access"
	"arenabridge/internal/change/edit"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/document"
)

const (
	maxFilesRead = 200
	// readReserve is kept back from a page's budget for the lines around it.
	readReserve = 2 << 10
	// maxImages is how many images an answer may hold before it takes no further file.
	maxImages = 6
)

type fileRange struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line,omitzero" help:"From 1"`
	EndLine   int    `json:"end_line,omitzero" help:"Inclusive"`
	Offset    int    `json:"offset,omitzero" help:"Bytes, within a huge line or for base64"`
	Pages     string `json:"pages,omitzero" help:"Of a PDF, or slides or sheets: 2 or 1-3"`
	AsImage   bool   `json:"as_image,omitzero" help:"Draw a PDF's pages"`
	Raw       bool   `json:"raw,omitzero" help:"A notebook's JSON"`
}

type readArgs struct {
	Files       []fileRange `json:"files"`
	Encoding    string      `json:"encoding,omitzero" help:"Such as gbk; default UTF-8, and a BOM decides. base64 gives any file's bytes"`
	LineNumbers bool        `json:"line_numbers,omitzero"`
}

var readFiles = define(tool{
	Name: "read_files",
	Description: "Reads text files, whole or by lines, and images, PDF, docx, xlsx, pptx and notebooks. " +
		"Ask for several at once. A cut answer says how to go on.",
	ReadOnly: true,
	tier:     access.TierAsk, pure: always,
}, func(ctx context.Context, c *call, args readArgs) (Result, error) {
	if len(args.Files) == 0 {
		return Result{}, fault.Newf(fault.Invalid, "files is empty.").Hintf(`Pass a list such as [{"path": "README.md"}].`)
	}
	if len(args.Files) > maxFilesRead {
		return Result{}, fault.Newf(fault.TooLarge, "One call reads at most %d files.", maxFilesRead).Hintf("Ask for fewer.")
	}
	var content Content
	var lastErr error
	budget, images, truncated := maxText-readReserve, 0, false
	for i, file := range args.Files {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		if budget < readReserve || images >= maxImages {
			truncated = true
			content = append(content, Part{Text: fmt.Sprintf("[The reply is full. Not read: the last %d of your files, from %.200q on. Ask for them again.]", len(args.Files)-i, c.hide(file.Path))})
			break
		}
		got, err := c.readFile(ctx, reading{file, args.Encoding, args.LineNumbers, budget})
		if err != nil {
			lastErr = err
			c.audit.Refused = append(c.audit.Refused, file.Path)
			refusal, _ := clip(c.hide(fault.From(err).Error()), readReserve/2)
			got.content = Text(paragraphs(fmt.Sprintf("==> %.200s: not read <==", c.hide(file.Path)), refusal))
		} else {
			c.audit.Paths = append(c.audit.Paths, got.path)
		}
		content, truncated = append(content, got.content...), truncated || got.cut
		for _, part := range got.content {
			if budget -= len(part.Text) + 1; part.Image != nil {
				images++
			}
		}
	}
	c.pointOutInstructions(c.audit.Paths)
	result := Result{Content: content, Meta: Meta{Truncated: &truncated}}
	if len(c.audit.Paths) == 0 {
		result.IsError, result.Meta.Code = true, fault.CodeOf(lastErr)
	}
	return result, nil
})

// A reading asks for one file of a call.
type reading struct {
	fileRange
	encoding string
	numbered bool // only on request, so that lines can be quoted in an edit as they are
	budget   int  // bytes of text
}

func (r reading) request() workspace.ReadRequest {
	return workspace.ReadRequest{
		Path: r.Path, StartLine: r.StartLine, EndLine: r.EndLine, Offset: r.Offset, Encoding: r.encoding, Budget: r.budget, Numbered: r.numbered,
	}
}

// An excerpt is the answer to a reading.
type excerpt struct {
	path    string // the real one
	content Content
	cut     bool
}

// readFile chooses how a file is read: as bytes, as a document or as text.
func (c *call) readFile(ctx context.Context, r reading) (excerpt, error) {
	path, file, err := c.Workspace.OpenNamed(r.Path)
	if err != nil {
		return excerpt{}, err
	}
	defer func() { _ = file.Close() }()
	if err := c.Mask.Check(ctx, path, file); err != nil {
		return excerpt{}, err
	}
	head, err := file.Bytes(ctx, 0, document.SniffLen)
	if err != nil {
		return excerpt{}, err
	}
	from := source{path, file, document.KindOf(path, head)}
	switch {
	case isBase64(r.encoding):
		return c.readBase64(ctx, from, r)
	case r.AsImage && from.kind != document.PDF && from.kind != document.Image:
		return excerpt{}, fault.Newf(fault.Invalid, "%s is not a PDF, so its pages can't be drawn.", from).Hintf("Leave out as_image.")
	case r.Pages != "" && from.kind != document.PDF && from.kind != document.Slides && from.kind != document.Sheets:
		return excerpt{}, fault.Newf(fault.Invalid, "%s has no pages, slides or sheets to choose from.", from).Hintf("Use start_line and end_line in place of pages.")
	case from.kind == document.Notebook:
		c.session.rawNotebooks.Store(path, r.Raw)
	}
	if from.kind != "" && !r.Raw {
		return c.readDocument(ctx, from, r)
	}
	request := r.request()
	request.Path, request.File = path, file
	page, err := c.read(ctx, request)
	return excerpt{page.Path, Content{masked(present(page, ""))}, page.Truncated}, err
}

// linesOf returns the lines that a page shows to their ends. The version of a binary file is all that can be known of it.
func linesOf(page workspace.Page, request workspace.ReadRequest) edit.Lines {
	switch {
	case page.Binary:
		return edit.AllLines
	case page.Truncated:
		return edit.Lines{First: page.FirstLine, Last: page.NextLine - 1}
	case page.LastLine > 0 && request.EndLine == 0:
		return edit.Lines{First: page.FirstLine, Last: edit.ToEnd}
	}
	return edit.Lines{First: page.FirstLine, Last: page.LastLine}
}

func (c *call) read(ctx context.Context, request workspace.ReadRequest) (workspace.Page, error) {
	page, err := c.Mask.Read(ctx, request)
	if err != nil {
		return page, err
	}
	if page.SHA256 != "" {
		c.Edits.Saw(c.grant, page.Path, page.SHA256, linesOf(page, request))
	}
	if page.Binary {
		return page, fault.Newf(fault.Invalid, "%s is a binary file of %d bytes.", workspace.Spell(page.Path), page.Size).
			Hintf("For its bytes, pass encoding base64. If it is UTF-16 text with no BOM, pass that encoding.")
	}
	return page, nil
}

// present sets a page under a heading. about describes the document that the text was made from, if any.
func present(page workspace.Page, about string) string {
	facts := []string{fmt.Sprintf("lines %d-%d", page.FirstLine, page.LastLine)}
	if page.Text == "" {
		facts[0] = "empty"
	}
	if page.Encoding != "utf-8" {
		facts = append(facts, page.Encoding)
	}
	whole := "the file"
	if about != "" {
		facts, whole = append([]string{about}, facts...), "this text"
	}
	var invalid, more string
	if page.Invalid {
		invalid = fmt.Sprintf("[This file is not valid %s, so some bytes show as \\uFFFD. Pass its real encoding, such as encoding: \"gbk\".]", page.Encoding)
	}
	if page.Truncated {
		more = fmt.Sprintf("[Cut; %s has %d bytes. Go on with start_line %d.]", whole, page.Size, page.NextLine)
		if page.NextOffset > 0 {
			more = fmt.Sprintf("[Cut inside a line; %s has %d bytes. Go on with start_line %d and offset %d.]", whole, page.Size, page.NextLine, page.NextOffset)
		}
	}
	return paragraphs(heading(page.Path, facts...), invalid, page.Text, more)
}

func heading(path string, facts ...string) string {
	return fmt.Sprintf("==> %s (%s) <==", workspace.Spell(path), strings.Join(facts, ", "))
}
