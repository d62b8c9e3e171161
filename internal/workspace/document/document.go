// Package document turns pictures, PDFs, Office files and notebooks into what
// a model can take: text, and images of a modest size.
//
// A file may be damaged, or built to exhaust its reader. So all but notebooks
// are converted in a child process, under a cap on time and memory. This
// package is the parent's side. The child is package convert, which alone
// links the large libraries.
package document

import (
	"bytes"
	"path"
	"strings"

	"arenabridge/internal/platform/fault"
)

const (
	// MaxSize is the size of the largest file that is converted.
	MaxSize = 64 << 20
	// MaxText is about the most text that one conversion gives.
	MaxText = 4 << 20
	// SniffLen is how much of a file's start KindOf needs.
	SniffLen = 1024
)

// A Kind is a format that is not read as plain text. It reads well after "is a damaged".
type Kind string

// The kinds. The zero Kind is any other file.
const (
	Image    Kind = "image"
	PDF      Kind = "PDF"
	Word     Kind = "Word document"
	Slides   Kind = "presentation"
	Sheets   Kind = "workbook"
	Notebook Kind = "notebook"
)

var byExtension = map[string]Kind{
	".png": Image, ".jpg": Image, ".jpeg": Image, ".gif": Image, ".webp": Image, ".bmp": Image, ".tif": Image, ".tiff": Image,
	".pdf": PDF, ".docx": Word, ".docm": Word, ".pptx": Slides, ".pptm": Slides, ".xlsx": Sheets, ".xlsm": Sheets, ".ipynb": Notebook,
}

// KindOf judges a file by its first bytes and its name.
func KindOf(name string, head []byte) Kind {
	switch {
	case len(head) == 0, bytes.HasPrefix(head, []byte("version https://git-lfs.")):
		return "" // the second stands in for a file that was never fetched, and says so as text
	case bytes.HasPrefix(head, []byte("%PDF-")):
		return PDF
	case bytes.HasPrefix(head, []byte("\x89PNG\r\n")), bytes.HasPrefix(head, []byte("\xff\xd8\xff")):
		return Image
	}
	return byExtension[strings.ToLower(path.Ext(name))]
}

// A Request asks for one file to be converted.
type Request struct {
	Name    string // for messages
	Kind    Kind
	Data    []byte
	Pages   string // the pages, slides or sheets wanted, such as "2" or "1-3,7"; "" is all
	AsImage bool   // draw a PDF's pages
	Enough  int    // stop before the page that would bring a PDF's text past this many bytes; 0 is MaxText
}

// Content is what a file holds.
type Content struct {
	Summary  string // such as "PDF, 12 pages"
	Text     string // for pages that are drawn too, so that it can be checked for secrets
	Pictures []Picture
	Rest     string // says what was left out, and how to get it; "" if nothing was
}

// A Picture is a PNG or a JPEG that holds nothing but pixels.
type Picture struct {
	MIMEType string
	Data     []byte
}

// A Reply is the child's answer to a Request. With a Code it is a refusal.
type Reply struct {
	Content       Content
	Code          fault.Code
	Message, Hint string
}

// Damaged is the refusal of a file that is not what it seems.
func (r Request) Damaged(cause any) *fault.Error {
	return fault.Newf(fault.Invalid, "%s is a damaged %s, or not one at all: %.200v.", r.Name, r.Kind, cause).
		Hintf("If it is text, pass raw: true. Else ask the operator to open it and save it again.")
}

// TooLarge is the refusal of a file that passes a limit.
func (r Request) TooLarge(why string) *fault.Error {
	return fault.Newf(fault.TooLarge, "%s is too large to read: %s.", r.Name, why).
		Hintf("Ask for fewer pages if it has any, or ask the operator for a smaller copy.")
}
