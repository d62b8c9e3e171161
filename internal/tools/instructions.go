package tools

import (
	"path"
	"slices"
	"strings"

	"arenabridge/internal/workspace"
)

// maxPointedOut bounds one notice. The other files are named at the next touch.
const maxPointedOut = 8

// pointOutInstructions tells the grant, once, of each instruction file in a
// subfolder on the way to the files that it touches. bridge_health gives the root's.
func (c *call) pointOutInstructions(touched []string) {
	var names []string
	looked := map[string]bool{".": true}
	for _, file := range touched {
		for dir := path.Dir(file); !looked[dir] && len(names) < maxPointedOut; dir = path.Dir(dir) {
			looked[dir] = true
			for _, found := range c.Workspace.InstructionsIn(dir) {
				if _, told := c.session.pointedOut.LoadOrStore(found, true); !told && !slices.Contains(touched, found) {
					names = append(names, workspace.Spell(found))
				}
			}
		}
	}
	if len(names) > 0 {
		c.gate.Tell(c.grant, "This part of the project has instructions of its own. Read "+strings.Join(names, " and ")+" before you change files there.")
	}
}
