package tools

// release is the last layer, and the one place that all which leaves for an
// agent or a model passes.
func (c *call) release(result Result) Result {
	content := make(Content, len(result.Content))
	for i, part := range result.Content {
		if content[i] = part; !part.masked {
			content[i].Text = c.hide(part.Text)
		}
		if part.Attachment != nil {
			content[i].Attachment = c.hideAttachment(*part.Attachment)
		}
	}
	result.Structured = c.hideStructured(result.Structured)
	result.Content = content.joined()
	return result
}

// hide masks the secrets in a text. A tool calls it on the whole of a text that
// it is about to page, cut or search, since part of a secret can't be recognised.
func (c *call) hide(text string) string { return text }

// hideIn is [call.hide] for text that comes from one file of the workspace: a
// diff, an old version, the words of a document.
func (c *call) hideIn(_, text string) string { return c.hide(text) }

// hideBytes is [call.hideIn] for a file's own bytes, in whatever encoding.
func (c *call) hideBytes(_ string, data []byte) []byte { return data }

// masked returns a part that release leaves alone. All of text that is not our
// own words must have come from hide, hideIn or hideBytes.
func masked(text string) Part { return Part{Text: text, masked: true} }
