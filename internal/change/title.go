package change

import (
	"fmt"
	"strings"
)

// Title names a patch or a commit by its files, in a line that needs no translation.
// Past a few, it gives the number of them all.
func Title(paths []string) string {
	const named = 3
	if len(paths) > named {
		return fmt.Sprintf("%s, … (%d)", strings.Join(paths[:named], ", "), len(paths))
	}
	return strings.Join(paths, ", ")
}
