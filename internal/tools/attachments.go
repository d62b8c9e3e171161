package tools

import (
	"bytes"
	"encoding/json/jsontext"
	"strings"
	"unicode/utf8"

	"arenabridge/internal/action"
	"arenabridge/internal/extension/federation"
)

// heldMark is the stored result of a call whose answer had more than text.
type heldMark struct {
	Attached bool `json:"attached"`
}

// attach adds to the first page of a server's answer all that is not text.
func (c *call) attach(result Result, view action.View) Result {
	answer, held := c.Servers.Answers.Get(view.ID)
	if !held && bytes.Contains(view.Result, []byte(`"attached":true`)) {
		result.Content = result.Content.With(Part{Text: "[Only the text of this answer is still kept.]"})
	}
	for _, attached := range answer.Attachments {
		result.Content = result.Content.With(Part{Attachment: &attached})
	}
	result.Structured = answer.Structured
	return result
}

// hideAttachment masks all that could be text in an attachment.
func (c *call) hideAttachment(a federation.Attachment) *federation.Attachment {
	a.MIMEType, a.URI, a.Name, a.Text = c.hide(a.MIMEType), c.hide(a.URI), c.hide(a.Name), c.hide(a.Text)
	if kind, _, _ := strings.Cut(a.MIMEType, "/"); a.Data != nil && (kind != "image" && kind != "audio" || utf8.Valid(a.Data)) {
		a.Data = []byte(c.hide(string(a.Data)))
	}
	return &a
}

// hideStructured masks a JSON value. It returns nil where that would leave it no JSON, as when a number is a secret.
func (c *call) hideStructured(value jsontext.Value) jsontext.Value {
	if value == nil {
		return nil
	}
	// Escapes would hide a secret with a quote or a line break in it, so such strings are masked on their own first.
	var plain bytes.Buffer
	decoder, encoder := jsontext.NewDecoder(bytes.NewReader(value)), jsontext.NewEncoder(&plain)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			break
		}
		if token.Kind() == '"' && bytes.ContainsAny([]byte(token.String()), "\"\\\n\r\t") {
			token = jsontext.String(c.hide(token.String()))
		}
		if encoder.WriteToken(token) != nil {
			return nil
		}
	}
	if hidden := jsontext.Value(c.hide(plain.String())); hidden.IsValid() {
		return hidden
	}
	return nil
}
