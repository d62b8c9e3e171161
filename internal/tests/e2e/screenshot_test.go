//go:build e2e && linux

package e2e

import (
	"flag"
	"testing"
)

var screenshot = flag.String("screenshot", "", "the `file` for the manual's picture")

// TestScreenshot takes the manual's picture: the real window, with a patch under review.
func TestScreenshot(t *testing.T) {
	if *screenshot == "" {
		t.Skip("it only takes a picture: run `build/task screenshot`")
	}
	m := newDesktop(t)
	m.useEdge()
	csv := m.copyPackage("encoding/csv")
	csv.write(".env", "")
	csv.write("AGENTS.md", "")
	csv.write("testdata/people.csv", "")
	w := m.openWindow("open", csv.root)
	agent := w.connect("Exec")

	agent.expect(0, "writer.go", "search", "UseCRLF")
	agent.expect(0, "", "call", "report_progress", toJSON(object{
		"message": "Adding an option to quote every field.",
		"todos": []object{
			{"text": "Find where quoting is decided", "status": "done"},
			{"text": "Add Writer.AlwaysQuote", "status": "in_progress"},
			{"text": "Run the tests"},
		},
	}))
	agent.propose("edit_files", object{"summary": "Add an option to quote every field", "edits": []object{
		{"path": "writer.go", "old_string": "\tw       *bufio.Writer\n", "new_string": "\tw       *bufio.Writer\n\n\t// AlwaysQuote quotes fields that don't need it too.\n\tAlwaysQuote bool\n"},
		{"path": "writer.go", "old_string": "if !w.fieldNeedsQuotes(field) {", "new_string": "if !w.AlwaysQuote && !w.fieldNeedsQuotes(field) {"},
	}})
	agent.propose("run_command", object{"command": "go test ./..."})
	w.see("Add an option to quote every field", "go test ./...")
	w.until(`probe.locate("Approve") && document.querySelector(".code .keyword")`)
	m.run("xdotool", "mousemove", "0", "0")
	w.dress("en", "light", 1280, 830)
	w.capture(*screenshot)
}
