//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTabs(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	for _, empty := range [][2]string{{"Activity", "No agent has worked here yet"}, {"Files", "No file is open"}} {
		s.click(empty[0])
		s.see(empty[1])
		s.look("empty-" + strings.ToLower(empty[0]))
	}
	s.click("Pending")
	agent := s.connect()
	original := s.project.read("writer.go")

	agent.expect(0, "guide", "ls", "docs")
	agent.expect(0, "reader.go", "search", "ErrTrailingComma")
	agent.expect(0, "# Reading", "read", "docs/guide/reading.md")
	agent.expect(1, "", "read", ".env")
	agent.expect(0, "", "call", "report_progress", toJSON(object{
		"message": "Rewording the writer's comments",
		"todos":   []object{{"text": "Read the package", "status": "done"}, {"text": "Reword", "status": "in_progress"}, {"text": "Run the tests"}},
	}))
	for _, edit := range [][2]string{{"Field delimiter", "Field separator"}, {"True to use", "Whether to use"}} {
		id := agent.edit(edit[1], "writer.go", edit[0], edit[1])
		s.see(edit[1])
		s.click("Approve")
		agent.expect(0, "writer.go", "wait", id)
	}

	t.Log("Activity")
	s.click("Activity")
	s.see("Listed docs", "Searched ErrTrailingComma", "Read, refused .env", "Rewording the writer's comments", "Run the tests")
	s.click("Read, refused .env")
	s.see("As recorded")
	s.look("activity")
	s.click("Patch writer.go")
	s.see("Whether to use", "Approved by you")
	s.look("activity-patch")
	s.click("Back to the timeline")
	s.click("Files seen")
	s.see("this agent has seen 2 files", "writer.go") // which it changed, and was never shown
	s.look("seen")
	s.click("Timeline")
	s.click("Undo all")
	s.see("Exactly this will be written")
	s.click("Undo")
	s.see("2 actions are undone")
	s.project.mustHold("writer.go", original)

	t.Log("Files")
	s.click("docs")
	s.click("guide")
	s.click("reading.md")
	s.see("# Reading")
	s.until(`probe.control("reading.md").querySelector("[aria-label='Seen by an agent']")`)
	s.project.write("docs/guide/writing.md", "new\n")
	s.project.write("docs/guide/reading.md", "# Reading, revised\n")
	s.see("writing.md", "# Reading, revised")
	s.click(".env")
	s.see("Agents can never read")
	s.look("file-secret")
	s.project.write("gbk.txt", "\xc4\xe3\xba\xc3\n")
	s.click("gbk.txt")
	s.see("not valid UTF-8")
	s.choose("Encoding", "GB18030")
	s.see("你好")
	s.click("reader.go")
	s.until(`document.querySelector(".code .comment")`)
	s.look("file")

	t.Log("Raw events")
	s.click("Raw events")
	s.click("undo.finished")
	s.look("events")
	s.choose("Type of event", "tool.")
	s.seeNo("undo.started")
	s.fill("Search events", "trailingcomma")
	s.until(`document.querySelectorAll("main [role=option]").length === 1`)
	s.click("Verify chain")
	s.see("is intact")
	if !*inWindow {
		s.click("Export")
		if lines := s.download("arenabridge-events.jsonl"); strings.Count(lines, "\n") != 1 || !strings.Contains(lines, `"query":"ErrTrailingComma"`) {
			t.Errorf("the export of one event is:\n%s", lines)
		}
	}

	t.Log("Grants")
	s.click("Grants")
	s.click("Issue another code…")
	s.click("Plan")
	s.look("another-code")
	s.click("Issue code")
	s.click("ChatGPT or claude.ai")
	s.see("/mcp", "Pairing code", "named tunnel")
	s.look("connector")
	s.click("Grants")
	s.see("Pairing code Plan", "Last used")
	s.look("grants")
	s.click("Revoke")
	s.see("No remote agent is paired")
	agent.expect(1, "", "ls")
	s.click("Revoke all")
	s.see("No code is open")
}

// download waits for a file that the browser saves.
func (s *scene) download(name string) string {
	s.t.Helper()
	var data []byte
	eventually(s.t, "the download of "+name, func() bool {
		data, _ = os.ReadFile(filepath.Join(s.machine.home, name))
		return len(data) > 0
	})
	return string(data)
}
