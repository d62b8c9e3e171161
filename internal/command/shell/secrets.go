package shell

import (
	"context"
	"regexp"
	"strings"
	"unicode"
)

// secretPrompt matches the end of a line that asks for a password or the like.
var secretPrompt = regexp.MustCompile(`(?i)(pass(word|phrase|code)|\bpin\b|\btoken\b|\bsecret\b|api.?key|密码|口令|密钥)[^\n]{0,80}[:：?›][^\pL\pN\n]*$`)

// SecretInput returns a mask for text if the terminal is at a password prompt,
// or else "". It is at one if it reads a line without showing it, or its last line says so.
func (p *Process) SecretInput(text string) string {
	if p.mask == nil || strings.TrimFunc(text, unicode.IsControl) == "" || !p.tree.HidesInput() && !secretPrompt.MatchString(p.log.Prompt()) {
		return ""
	}
	return p.mask.AddTyped(text)
}

// learnSecrets has the mask look for secret files, in case the command has made one and printed it.
func (p *Process) learnSecrets(ctx context.Context) {
	if p.mask != nil && p.Unread(0) {
		_ = p.mask.RefreshNow(ctx) // a failure comes again when the output is read
	}
}
