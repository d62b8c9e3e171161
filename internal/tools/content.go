package tools

import (
	"slices"
	"strings"

	"arenabridge/internal/extension/federation"
)

// Content is what an answer says: text and images, in order.
type Content []Part

// A Part is a piece of text, an image, or something else that another server attached to its answer.
type Part struct {
	Text       string
	Image      *Image
	Attachment *federation.Attachment

	// masked says that Text has been through the mask, or is exempt from it.
	masked bool
}

// An Image is a picture in a format that models take, such as image/png.
type Image struct {
	MIMEType string
	Data     []byte
}

// Text returns content of one piece of text.
func Text(text string) Content { return Content{{Text: text}} }

// With returns c followed by parts. c stays as it is, since a repeat may share it.
func (c Content) With(parts ...Part) Content { return slices.Concat(c, parts) }

// String returns all the text. Each piece starts on a line of its own.
func (c Content) String() string {
	texts := make([]string, len(c))
	for i, part := range c {
		texts[i] = part.Text
	}
	return paragraphs(texts...)
}

// joined makes one part of each run of text, as some clients show only the first.
func (c Content) joined() (joined Content) {
	for len(c) > 0 {
		texts := slices.IndexFunc(c, func(p Part) bool { return !p.isText() })
		if texts < 0 {
			texts = len(c)
		}
		if texts == 0 {
			joined, c = append(joined, c[0]), c[1:]
		} else {
			joined, c = append(joined, Part{Text: c[:texts].String()}), c[texts:]
		}
	}
	return joined
}

func (p Part) isText() bool { return p.Image == nil && p.Attachment == nil }

// paragraphs joins the texts that are not empty, each starting on its own line.
func paragraphs(texts ...string) string {
	var pieces []string
	for _, text := range texts {
		if text == "" {
			continue
		}
		if len(pieces) > 0 && !strings.HasSuffix(pieces[len(pieces)-1], "\n") {
			pieces = append(pieces, "\n")
		}
		pieces = append(pieces, text)
	}
	return strings.Join(pieces, "")
}
