package tools

import (
	"context"
	"fmt"
	"strings"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

const (
	maxFilesRead = 200
	// readReserve is kept back from a page's budget for the lines around it.
	readReserve = 2 << 10
)

type fileRange struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line,omitzero" help:"From 1"`
	EndLine   int    `json:"end_line,omitzero" help:"Inclusive"`
	Offset    int    `json:"offset,omitzero" help:"Within a huge line"`
}

type readArgs struct {
	Files    []fileRange `json:"files"`
	Encoding string      `json:"encoding,omitzero" help:"Such as gbk; default UTF-8, and a BOM decides"`
}

var readFiles = define(tool{
	Name:        "read_files",
	Description: "Reads text files, whole or by lines. Ask for several at once. A cut answer says how to go on.",
	ReadOnly:    true,
	tier:        access.TierAsk, pure: always,
}, func(ctx context.Context, c *call, args readArgs) (Result, error) {
	if len(args.Files) == 0 {
		return Result{}, fault.Newf(fault.Invalid, "files is empty.").Hintf(`Pass a list such as [{"path": "README.md"}].`)
	}
	if len(args.Files) > maxFilesRead {
		return Result{}, fault.Newf(fault.TooLarge, "One call reads at most %d files.", maxFilesRead).Hintf("Ask for fewer.")
	}
	var text string
	var lastErr error
	truncated := false
	for i, file := range args.Files {
		budget := maxText - readReserve - len(text)
		if budget < readReserve {
			truncated = true
			text = paragraphs(text, fmt.Sprintf("[The reply is full. Not read: the last %d of your files, from %.200q on. Ask for them again.]", len(args.Files)-i, c.hide(file.Path)))
			break
		}
		page, err := c.read(ctx, file, args.Encoding, budget)
		if err != nil {
			lastErr = err
			c.audit.Refused = append(c.audit.Refused, file.Path)
			refusal, _ := clip(c.hide(fault.From(err).Error()), readReserve/2)
			text = paragraphs(text, fmt.Sprintf("==> %.200s: not read <==", c.hide(file.Path)), refusal)
			continue
		}
		c.audit.Paths = append(c.audit.Paths, page.Path)
		text, truncated = paragraphs(text, present(page)), truncated || page.Truncated
	}
	result := Result{Content: Content{masked(text)}, Meta: Meta{Truncated: &truncated}}
	if len(c.audit.Paths) == 0 {
		result.IsError, result.Meta.Code = true, fault.CodeOf(lastErr)
	}
	return result, nil
})

func (c *call) read(ctx context.Context, file fileRange, encoding string, budget int) (workspace.Page, error) {
	page, err := c.Mask.Read(ctx, workspace.ReadRequest{
		Path: file.Path, StartLine: file.StartLine, EndLine: file.EndLine, Offset: file.Offset, Encoding: encoding, Budget: budget,
	})
	if err != nil {
		return page, err
	}
	if page.SHA256 != "" {
		c.Edits.Saw(c.grant, page.Path, page.SHA256)
	}
	if page.Binary {
		return page, fault.Newf(fault.Invalid, "%s is a binary file of %d bytes.", page.Path, page.Size).
			Hintf("It can be moved or deleted, but not read. If it is UTF-16 text with no BOM, pass encoding.")
	}
	return page, nil
}

// present sets a page under a heading. Its lines are not numbered, so that they can be quoted in an edit as they are.
func present(page workspace.Page) string {
	facts := []string{fmt.Sprintf("lines %d-%d", page.FirstLine, page.LastLine)}
	if page.Text == "" {
		facts[0] = "empty"
	}
	if page.Encoding != "utf-8" {
		facts = append(facts, page.Encoding)
	}
	var invalid, more string
	if page.Invalid {
		invalid = fmt.Sprintf("[This file is not valid %s, so some bytes show as \\uFFFD. Pass its real encoding, such as encoding: \"gbk\".]", page.Encoding)
	}
	if page.Truncated {
		more = fmt.Sprintf("[Cut; the file has %d bytes. Go on with start_line %d.]", page.Size, page.NextLine)
		if page.NextOffset > 0 {
			more = fmt.Sprintf("[Cut inside a line; the file has %d bytes. Go on with start_line %d and offset %d.]", page.Size, page.NextLine, page.NextOffset)
		}
	}
	return paragraphs(fmt.Sprintf("==> %s (%s) <==", page.Path, strings.Join(facts, ", ")), invalid, page.Text, more)
}
