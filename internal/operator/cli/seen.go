package cli

import (
	"fmt"
	"strings"

	"arenabridge/internal/operator"
)

type seenCmd struct {
	Grant string `placeholder:"ID" help:"Only what this grant's agent was sent. The grant may have ended."`
}

func (c seenCmd) Run(e *env) error {
	return show(e, e.bridge.Seen, c.Grant, func(files []operator.SeenFile) string {
		if len(files) == 0 {
			return "No file's content has been sent."
		}
		var lines []string
		for _, file := range files {
			lines = append(lines, fmt.Sprintf("%s  %4d×  %s", localTime(file.Last, ""), file.Reads, oneLine(file.Path)))
		}
		return strings.Join(lines, "\n")
	})
}
