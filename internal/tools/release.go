package tools

import (
	"cmp"
	"context"
	"fmt"

	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/workspace/mask"
)

// release is the last layer, and the one place that all which leaves for an
// agent or a model passes. It masks what is not masked yet, and says how much is hidden.
func (c *call) release(result Result) Result {
	result = c.conceal(result)
	if count := *result.Meta.Masked; count > 0 {
		result.Content = result.Content.With(Part{Text: maskNotice(count)})
		if err := c.noteHidden(result.Meta.ID, count); err != nil {
			result = failure(err)
		}
	}
	result.Content = result.Content.joined()
	return result
}

// conceal masks every part of a result. If anything in the call could not be checked, it gives a refusal instead.
func (c *call) conceal(result Result) Result {
	content, texts := make(Content, len(result.Content)), make([]string, len(result.Content))
	for i, part := range result.Content {
		if !part.masked {
			part.Text, part.masked = c.hide(part.Text), true
			if part.Attachment != nil {
				part.Attachment = c.hideAttachment(*part.Attachment)
			}
		}
		content[i], texts[i] = part, part.Text
	}
	result.Structured = c.hideStructured(result.Structured)
	if result.Content = content; c.unchecked != nil {
		result, texts = failure(c.unchecked), nil
	}
	result.Meta.Masked = new(mask.Count(texts...))
	return result
}

func maskNotice(count int) string {
	what := fmt.Sprintf("%d secret values are", count)
	if count == 1 {
		what = "1 secret value is"
	}
	return "[ArenaBridge] " + what + " hidden here, as [secret:…] with a number. In an edit, copy such a mask exactly: " +
		"it becomes its value again in the file that held it. In another file it is refused, and in a command it is only text."
}

// noteHidden records how many secrets an action's answer hid. Another call's own event says that.
func (c *call) noteHidden(actionID string, count int) error {
	if !c.awaited {
		return nil
	}
	return c.Ledger.Note(ledger.Event{
		Type: ledger.SecretsHidden, By: ledger.ByBridge, WorkspaceID: c.WorkspaceID, RunID: c.grant.ID, ActionID: actionID,
		Name: c.grant.Name, Masked: count,
	})
}

// hide masks the secrets in a text. A tool calls it on the whole of a text that
// it is about to page, cut or search, since part of a secret can't be recognised.
// If the scanner fails it returns nothing, and the call is refused.
func (c *call) hide(text string) string { return c.checked(c.Mask.Text(text)) }

// hideIn is [call.hide] for text that comes from one file of the workspace: a
// diff, an old version, the words of a document.
func (c *call) hideIn(path, text string) string { return c.checked(c.Mask.Quote(path, text)) }

// hideBytes is [call.hideIn] for a file's own bytes, in whatever encoding.
func (c *call) hideBytes(path string, data []byte) []byte {
	view, err := c.Mask.View(path, data)
	c.unchecked = cmp.Or(c.unchecked, err)
	return view.Data
}

func (c *call) checked(text string, err error) string {
	c.unchecked = cmp.Or(c.unchecked, err)
	return text
}

// masked returns a part that release leaves alone. All of text that is not our
// own words must have been through the mask.
func masked(text string) Part { return Part{Text: text, masked: true} }

// Hide masks a text that goes to a model by another way than a tool's answer.
func (g *Gate) Hide(ctx context.Context, text string) (string, error) {
	if err := g.parts.Mask.Refresh(ctx); err != nil {
		return "", err
	}
	return g.parts.Mask.Text(text)
}
