package cli

import (
	"cmp"
	"strings"

	"arenabridge/internal/operator"
)

func commitFacts(c *operator.Commit) []string {
	pairs := []string{"Branch", cmp.Or(c.Branch, "none (detached HEAD)"), "Author", c.Author}
	each := func(label, text string) {
		for line := range strings.Lines(text) {
			pairs = append(pairs, label, strings.TrimRight(line, "\r\n"))
		}
	}
	if c.Result != nil {
		pairs = append(pairs, "Commit", c.Result.ID)
		each("Message", c.Result.Message)
	} else {
		each("Message", c.Message)
	}
	for _, hook := range c.Programs.Hooks {
		pairs = append(pairs, "Hook", hook.Name+" runs "+hook.Runs+", with all your rights")
	}
	if len(c.Programs.Hooks) == 0 {
		pairs = append(pairs, "Hooks", "none")
	}
	pairs = append(pairs, "Filters", strings.Join(c.Programs.Filters, ", "))
	if c.Programs.Signs {
		pairs = append(pairs, "Signed", "with your key")
	}
	for _, file := range c.Files {
		pairs = append(pairs, "File", file.String())
	}
	each("Hooks printed", c.Output)
	return pairs
}
