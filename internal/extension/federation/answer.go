package federation

import (
	"bytes"
	"encoding/base64"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/jsonform"
)

const (
	maxAttachments = 50
	// The most text that is passed on a second time, in its own form. Text always holds all of it, and is paged.
	maxResourceText, maxStructured = 16 << 10, 64 << 10
)

// An Answer is the result of a call, without the server's secrets.
type Answer struct {
	// Text is all that an agent which reads only text can use, and has a line for each attachment.
	Text        string
	Attachments []Attachment
	Structured  jsontext.Value // the server's structuredContent, if that is an object
}

// An Attachment is a part of an answer that is more than text.
type Attachment struct {
	Kind     AttachmentKind
	MIMEType string
	URI      string // of a resource or a link
	Name     string // of a link
	Text     string // of a resource that is text
	Data     []byte // of any other, or of an image or a sound
}

// An AttachmentKind is a content type of MCP's.
type AttachmentKind string

// The kinds of attachment.
const (
	Image    AttachmentKind = "image"
	Audio    AttachmentKind = "audio"
	Resource AttachmentKind = "resource"
	Link     AttachmentKind = "resource_link"
)

// readAnswer takes what it can of a result, and names each part that it leaves out.
func readAnswer(content, structured jsontext.Value, m *mask) (answer Answer) {
	var items []jsontext.Value
	if content != nil && json.Unmarshal(content, &items, jsonform.Tolerant) != nil {
		items = []jsontext.Value{content} // one part, without its list
	}
	var lines []string
	resourceText := 0
	for _, item := range items {
		line, attached := readPart(item)
		if attached != nil {
			resourceText += len(attached.Text)
			switch {
			case attached.Text != "" && resourceText > maxResourceText: // its line holds it whole
			case len(answer.Attachments) == maxAttachments && attached.Data != nil:
				line += fmt.Sprintf(" [Left out: only the first %d attachments are passed on.]", maxAttachments)
			case len(answer.Attachments) < maxAttachments:
				answer.Attachments = append(answer.Attachments, attached.hidden(m))
			}
		}
		if line != "" {
			lines = append(lines, line)
		}
	}
	if value := structured; value.Compact() == nil && value.Kind() != 'n' {
		_ = value.Format(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) // undoes escapes that would hide a secret
		shown := jsontext.Value(m.hide(string(value)))
		if value.Kind() == '{' && len(shown) <= maxStructured && shown.IsValid() {
			answer.Structured = shown
		}
		// A server should repeat its structured content as text, and not all do.
		if !repeats(strings.Join(lines, "\n"), value) {
			lines = append(lines, string(value))
		}
	}
	answer.Text = m.hide(strings.Join(lines, "\n"))
	return answer
}

// readPart returns a part's text, and what else there is to it.
func readPart(item jsontext.Value) (string, *Attachment) {
	const malformed = "[Left out: a part that is malformed, or of an unknown kind.]"
	binary := func(kind AttachmentKind, title, mimeType, uri, encoded string) (string, *Attachment) {
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=\r\n"))
		if err != nil {
			return malformed, nil
		}
		return fmt.Sprintf("[%s: %s, %d bytes]", title, strings.TrimSpace(uri+" "+mimeType), len(data)), &Attachment{Kind: kind, MIMEType: mimeType, URI: uri, Data: data}
	}
	content, err := mcp.UnmarshalContent(item)
	if err != nil {
		return malformed, nil
	}
	switch c := content.(type) {
	case mcp.TextContent:
		return c.Text, nil
	case mcp.ImageContent:
		return binary(Image, "Image", c.MIMEType, "", c.Data)
	case mcp.AudioContent:
		return binary(Audio, "Sound", c.MIMEType, "", c.Data)
	case mcp.ResourceLink:
		return strings.TrimSpace(fmt.Sprintf("[Link: %s %s] %s", c.Name, c.URI, c.Description)), &Attachment{Kind: Link, MIMEType: c.MIMEType, URI: c.URI, Name: c.Name}
	case mcp.EmbeddedResource:
		switch r := c.Resource.(type) {
		case mcp.TextResourceContents:
			return fmt.Sprintf("[Resource: %s]\n%s", r.URI, r.Text), &Attachment{Kind: Resource, MIMEType: r.MIMEType, URI: r.URI, Text: r.Text}
		case mcp.BlobResourceContents:
			return binary(Resource, "Resource", r.MIMEType, r.URI, r.Blob)
		}
	}
	return malformed, nil
}

func (a Attachment) hidden(m *mask) Attachment {
	a.MIMEType, a.URI, a.Name = charset.Clip(m.hide(a.MIMEType), 256, ""), m.hide(a.URI), m.hide(a.Name)
	if a.Text = m.hide(a.Text); a.Data != nil {
		a.Data = []byte(m.hide(string(a.Data)))
	}
	return a
}

// repeats reports whether text seems to say all that a JSON value does: it has each of the first strings and numbers.
func repeats(text string, value jsontext.Value) bool {
	decoder := jsontext.NewDecoder(bytes.NewReader(value))
	for range 200 {
		token, err := decoder.ReadToken()
		if err != nil {
			break
		}
		inside, count := decoder.StackIndex(decoder.StackDepth())
		if kind := token.Kind(); strings.ContainsRune(`"0tf`, rune(kind)) && (inside != '{' || count%2 == 0) { // not a member's name
			leaf := token.String()
			if quoted, _ := jsontext.AppendQuote(nil, leaf); !strings.Contains(text, leaf) && !strings.Contains(text, string(quoted)) {
				return false
			}
		}
	}
	return strings.TrimSpace(text) != ""
}

func (a Answer) size() int {
	size := len(a.Structured)
	for _, attached := range a.Attachments {
		size += len(attached.Data) + len(attached.Text) + len(attached.URI) + len(attached.Name)
	}
	return size
}
