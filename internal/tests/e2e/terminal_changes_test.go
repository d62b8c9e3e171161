//go:build e2e && linux

package e2e

import "testing"

func TestATerminalsChangesAndTheWaysBack(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.click("Exec")
	agent := s.connect("Sandbox")
	reading := s.project.read("docs/guide/reading.md")

	t.Log("what it has written shows while it runs")
	s.project.write("notes.txt", "")
	id := agent.propose("run_command", object{"command": "echo Started >notes.txt; sh", "terminal": true})
	s.waitFor("it has begun", func() bool { return s.project.read("notes.txt") != "" })
	agent.propose("send_input", object{"id": id, "text": "echo Typed >>docs/guide/reading.md\n"})
	s.waitFor("it has written", func() bool { return s.project.read("docs/guide/reading.md") != reading })
	s.click("Changes")
	s.see("2 files", "Started", "Typed")
	for _, line := range []string{"Unannounced", "Later still"} { // by the second, no earlier event can be the cause
		s.project.write("docs/guide/later.md", line+"\n")
		s.see("3 files", line)
	}
	s.click("Undo all")
	s.see("still running")
	s.look("terminal-undo-refused")
	s.click("Cancel")

	t.Log("a person's own file is taken back, and they get it back with a click")
	s.click("Pending")
	s.project.write(".envrc", "export MINE=1\n")
	s.see("If it is your own, approve to have it back")
	s.look("terminal-offer")
	s.clickText("echo Started")
	s.see("Changed while it ran", "Typed")
	s.look("terminal-running")
	s.click("It’s mine: put it back")
	s.see("is back in its place")
	s.project.mustHold(".envrc", "export MINE=1\n")

	t.Log("once it has ended, one input is undone by itself")
	s.click("Kill")
	s.see("Go back to here")
	s.look("terminal-ended")
	s.click("Activity")
	s.clickText("echo Typed")
	s.see("Changed while it ran", "Go back to here")
	s.look("terminal-input")
	s.click("Undo")
	s.see("from this input until the next", "Exactly this will be written")
	s.click("Undo")
	s.closed()
	s.project.mustHold("docs/guide/reading.md", reading)
	s.project.mustHold("notes.txt", "Started\n")
	s.project.mustHold(".envrc", "export MINE=1\n")
}
