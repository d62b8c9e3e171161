package federation

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

// render returns a result as text without the server's secrets, and names each part that it leaves out.
func render(content, structured json.RawMessage, m *mask) string {
	var items []json.RawMessage
	if content != nil && json.Unmarshal(content, &items) != nil {
		items = []json.RawMessage{content} // one part, without its list
	}
	var parts []string
	hasText := false
	for _, item := range items {
		decoded, err := mcp.UnmarshalContent(item)
		if err != nil {
			decoded = nil
		}
		part := renderPart(decoded, m)
		if strings.TrimSpace(part) != "" {
			_, isText := decoded.(mcp.TextContent)
			hasText = hasText || isText
		}
		if part != "" {
			parts = append(parts, part)
		}
	}
	// A server should repeat its structured content as text, and not all do.
	if !hasText && structured != nil && string(structured) != "null" {
		parts = append(parts, string(structured))
	}
	text := strings.Join(parts, "\n")
	if shown := m.hide(text); shown != text {
		return shown + "\n[ArenaBridge put " + masked + " in place of values from the server's settings.]"
	}
	return text
}

func renderPart(content mcp.Content, m *mask) string {
	leftOut := func(kind, base64 string) string {
		return fmt.Sprintf("[Left out: %.80s, about %d bytes. ArenaBridge passes on text only.]", m.hide(kind), len(base64)/4*3)
	}
	switch c := content.(type) {
	case mcp.TextContent:
		return c.Text
	case mcp.ImageContent:
		return leftOut(c.MIMEType, c.Data)
	case mcp.AudioContent:
		return leftOut(c.MIMEType, c.Data)
	case mcp.ResourceLink:
		return strings.TrimSpace(fmt.Sprintf("[Link: %s %s] %s", c.Name, c.URI, c.Description))
	case mcp.EmbeddedResource:
		switch resource := c.Resource.(type) {
		case mcp.TextResourceContents:
			return fmt.Sprintf("[Resource: %s]\n%s", resource.URI, resource.Text)
		case mcp.BlobResourceContents:
			return leftOut(resource.URI, resource.Blob)
		}
	}
	return "[Left out: a part that is malformed, or of an unknown kind.]"
}
