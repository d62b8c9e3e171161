package lsp

import (
	"context"
	"slices"
	"strings"

	"arenabridge/internal/workspace/mask"
)

// A language server is given the real text. What comes of it for an agent is
// masked here, before it is shortened.

// minQuoted is how much of a secret's start a server must quote for it to be recognised.
const minQuoted = 12

// loadMasked loads a document that an agent will be shown parts of, and finds its secrets.
func (c Config) loadMasked(name string) (*document, error) {
	doc, err := load(c.Workspace, name)
	if err != nil || c.Mask == nil || c.Workspace.Exempt(doc.path) {
		return doc, err
	}
	if err := c.Mask.CheckPath(context.Background(), doc.path); err != nil {
		return nil, err
	}
	doc.secrets, err = c.Mask.Find([]byte(doc.text))
	return doc, err
}

// maskedLine is [document.line] with the secrets masked.
func (d *document) maskedLine(n int) string {
	line := d.line(n)
	if line == "" || len(d.secrets) == 0 {
		return line
	}
	return string(mask.Append(nil, []byte(d.served), d.secrets, d.starts[n], d.starts[n]+len(line)))
}

// inSecret reports whether any of the text from start up to end is part of a secret.
func (d *document) inSecret(start, end int) bool {
	return slices.ContainsFunc(d.secrets, func(s mask.Span) bool { return max(start, s.Start) < min(end, s.End) })
}

// conceal masks the document's secrets in a server's words, even if it has cut one short, as servers do to long constants.
func (d *document) conceal(words string) string {
	for _, secret := range d.secrets {
		value := d.text[secret.Start:secret.End]
		pieces := strings.Split(words, value[:min(len(value), minQuoted)])
		for i := 1; i < len(pieces); i++ {
			for rest := value[min(len(value), minQuoted):]; rest != "" && strings.HasPrefix(pieces[i], rest[:1]); rest = rest[1:] {
				pieces[i] = pieces[i][1:]
			}
		}
		words = strings.Join(pieces, secret.Mask)
	}
	return words
}
