//go:build e2e && linux

package e2e

import (
	"testing"

	"arenabridge/internal/host/hosttest"
)

// TestSlowAndFailedSteps holds up or fails single calls of the console.
func TestSlowAndFailedSteps(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	ring := m.copyPackage("container/ring")
	_, p := m.openConsole(ring.root)
	p.see(ring.root)
	p.setSettings(object{"local_tier": "exec"})
	agent := p.localAgent()
	fail := func(method string) {
		p.eval(`probe.intercept(`+toJSON(method)+`, async () => probe.refusal(`+toJSON(method+" failed.")+`))`, nil)
	}

	t.Log("a dialog can't be cancelled once its step is under way")
	for _, name := range []string{"a.txt", "b.txt"} {
		agent.Call("write_file", hosttest.Args{"path": name, "content": "x", "wait": 0})
		p.click("Select “" + name + "”")
	}
	p.click("Approve 2 selected")
	p.eval(`probe.intercept("Approve", send => new Promise(resolve => probe.release = () => resolve(send())))`, nil)
	p.click("Approve all")
	p.until(`probe.release && probe.control("Cancel").disabled`)
	for range 3 {
		p.press("Escape")
	}
	p.await("probe.frame()", nil)
	p.see("Approve 2 patches?")
	p.eval("probe.release()", nil)
	p.closed()
	ring.mustHold("b.txt", "x")

	t.Log("a request that can't be shown can be left")
	p.see("Pick a folder")
	fail("Show")
	agent.Call("write_file", hosttest.Args{"path": "c.txt", "content": "x", "wait": 0})
	p.see("Show failed.")
	p.click("Next")
	p.click("c.txt")
	p.click("Deny")

	t.Log("a failure that follows an approval stays on screen")
	agent.Call("run_command", hosttest.Args{"command": "echo PASSWORD=x > .env", "wait": 0})
	p.click("Allow for this grant")
	p.eval(`probe.intercept("Approve", send => send().then(() => probe.refusal("Remembering failed.")))`, nil)
	p.click("Approve")
	p.see("Exit 0", "Remembering failed.", "approved this once")

	t.Log("a change to protected files alone is a change, and is told in the operator's language")
	p.click("Next")
	ring.write(".gitignore", ".env\n")
	agent.Call("run_command", hosttest.Args{"command": "echo MORE=y >> .env", "wait": 0})
	p.see("MORE=y")
	p.click("Approve")
	p.see("These protected files changed while it ran: .env.", "Changed while it ran")
	p.seeNo("No file changed")
	p.look("command-protected")
	p.dress("zh", "light", fullWidth, fullHeight)
	p.see("这些受保护的文件被改动：.env。")
	p.dress("en", "light", fullWidth, fullHeight)

	t.Log("an undo says why it can't list its files, and a banner that files aren't watched")
	p.click("Activity")
	p.until(`probe.control("Undo")?.innerText.trim() === "Undo"`)
	fail("PreviewUndo")
	p.click("Undo")
	p.see("Undo what changed while this command ran?", "PreviewUndo failed.")
	p.click("Cancel")
	ring.write("docs/notes.md", "")
	p.see("docs")
	fail("WatchFolders")
	p.click("docs")
	p.see("Changes on disk are not being followed", "WatchFolders failed.")
	p.look("unwatched")
}

func TestAnUnknownToolsNameStaysText(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	agent := s.localAgent()
	for _, name := range []string{"read\u202e_files", "__proto__"} {
		agent.Call(name, hosttest.Args{})
	}
	for _, tab := range []string{"Activity", "Raw events"} {
		s.click(tab)
		s.see("U+202E", "__proto__")
		s.seeNo("\u202e")
		s.look("unknown-tool")
	}
}

func TestTheTopBarShowsTheWidestReach(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.connect("Ask")
	s.until(`/Ask\s+Local clients: Code/.test(document.querySelector("header").innerText)`)
	s.setSettings(object{"local_tier": "exec", "local_commands": "open"})
	s.until(`document.querySelector("header .badge.bad")?.innerText.includes("Local clients: Exec")`)
	s.resize(leastWidth, leastHeight)
	s.look("reach")
}
