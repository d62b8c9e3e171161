//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"
)

func TestChangesAndTheWaysBack(t *testing.T) {
	s := newScene(t)
	agent := s.connect()
	writer, reader := s.project.read("writer.go"), s.project.read("reader.go")
	s.click("Changes")
	s.see("No changes")
	s.look("changes-none")

	s.click("Pending")
	for _, edit := range [][3]string{
		{"writer.go", "Field delimiter", "Field separator"}, {"writer.go", "Field separator", "Column separator"}, {"reader.go", "Deprecated: TrailingComma", "Obsolete: TrailingComma"},
	} {
		id := agent.edit(edit[2], edit[0], edit[1], edit[2])
		s.see(edit[2])
		s.click("Approve")
		agent.expect(0, edit[0], "wait", id)
	}
	s.click("Changes")
	s.see("2 files", "Field delimiter", "Column separator")
	s.seeNo("Field separator")
	s.look("changes")

	t.Log("one file is undone, round an edit by hand")
	s.project.write("reader.go", "// Mine.\n"+s.project.read("reader.go"))
	s.click("Undo the changes to reader.go")
	s.see("Exactly this will be written")
	s.look("undo-preview")
	s.project.write("reader.go", "// Mine too.\n"+s.project.read("reader.go"))
	s.click("Undo")
	s.see("files have changed since the preview")
	s.click("Undo")
	s.closed()
	s.project.mustHold("reader.go", "// Mine too.\n// Mine.\n"+reader)
	s.seeNo("Obsolete")

	t.Log("an overlap shows both changes, and offers no way to write")
	patched := s.project.read("writer.go")
	s.project.write("writer.go", strings.Replace(patched, "Column separator", "My own words", 1))
	s.click("Undo all")
	s.see("Nothing can be written", "What has changed since", "My own words")
	s.until(`document.querySelectorAll("dialog footer button").length === 1`)
	s.look("undo-conflict")
	s.click("Cancel")
	s.project.write("writer.go", patched)

	t.Log("going back, and a redo")
	s.click("Activity")
	s.see("writer.go", "Redo")
	s.eval(`[...document.querySelectorAll("main button.item")].findLast((row) => row.innerText.includes("writer.go")).click()`, nil)
	s.see("Field separator")
	s.look("undo-buttons")
	s.click("Go back to here")
	s.see("2 actions as one change")
	s.click("Undo")
	s.see("2 actions are undone")
	s.project.mustHold("writer.go", writer)
	s.click("Back to the timeline")
	s.look("undo-timeline")
	s.click("Redo")
	s.see("Bring back what was undone?", "Exactly this will be written")
	s.click("Redo")
	s.see("What was undone is back")
	s.project.mustHold("reader.go", "// Mine too.\n// Mine.\n"+strings.Replace(reader, "Deprecated: TrailingComma", "Obsolete: TrailingComma", 1))
}
