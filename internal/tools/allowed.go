package tools

import (
	"fmt"
	"strings"
)

// maxAllowedText bounds the list of allowed commands in one answer.
const maxAllowedText = 8 << 10

// allowedCommands tells an agent which commands need no approval. It is "" if there are none.
func (c *call) allowedCommands() string {
	permits := c.Commands.Allowed(c.grant)
	if len(permits) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("These commands run without approval, exactly as written:\n")
	for i, permit := range permits {
		if text.Len()+len(permit.Command) > maxAllowedText {
			fmt.Fprintf(&text, "[%d more are not listed.]\n", len(permits)-i)
			break
		}
		text.WriteString("  " + strings.ReplaceAll(permit.Command, "\n", "\n    "))
		if permit.Cwd != "." {
			fmt.Fprintf(&text, "    [with cwd %q]", permit.Cwd)
		}
		if permit.Terminal {
			text.WriteString("    [with terminal: true]")
		}
		text.WriteByte('\n')
	}
	return text.String()
}
