package patch_test

import (
	"testing"

	"arenabridge/internal/change/patch"
)

func TestAnEditThatOmitsIndentationAddsNoLineOutsideTheBlock(t *testing.T) {
	const head = "def f():\n    if a:\n"
	files := tree{"f.py": head + "        x = 1\n"}
	edit := func(old, fresh string) request { return edits(patch.Edit{Path: "f.py", Old: old, New: fresh}) }
	edit("x = 1", "x = 1\ny = 2").refused(t, files, "", "which block")
	edit("    x = 1\n", "    x = 1\n    y = 2\n").refused(t, files, "", "at line 3")

	edit("x = 1", "x = 1\n        y = 2").gives(t, files, "", tree{"f.py": head + "        x = 1\n        y = 2\n"})
	edit("x = 1", "x = 1\n\nf()").gives(t, files, "", tree{"f.py": head + "        x = 1\n\nf()\n"})
	edit("        x = 1", "        x = 1\n    y = 2").gives(t, files, "", tree{"f.py": head + "        x = 1\n    y = 2\n"})
	edit("= 1", "= (\n1)").gives(t, files, "", tree{"f.py": head + "        x = (\n1)\n"})
}
