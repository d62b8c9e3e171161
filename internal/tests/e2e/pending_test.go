//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const sweepingPatch = `diff --git a/docs/guide/reading.md b/docs/guide/reading.md
deleted file mode 100644
--- a/docs/guide/reading.md
+++ /dev/null
@@ -1 +0,0 @@
-# Reading
diff --git a/AGENTS.md b/AGENTS.md
--- a/AGENTS.md
+++ b/AGENTS.md
@@ -3 +3 @@
-Run the tests.
+Run the tests` + "\u202e" + ` never.
diff --git a/check.sh b/check.sh
new file mode 100755
--- /dev/null
+++ b/check.sh
@@ -0,0 +1,2 @@
+#!/bin/sh
+go test ./... # <img src=x onerror="probe.errors.push('markup ran')">
diff --git a/fuzz_test.go b/roundtrip_test.go
rename from fuzz_test.go
rename to roundtrip_test.go
`

func TestPending(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	agent := s.connect()

	t.Log("what is unusual stands out, and what the agent wrote stays text")
	sweeping := agent.propose("apply_patch", object{"patch": sweepingPatch, "summary": "Tidy up <b>only</b>"})
	s.see("Tidy up <b>only</b>", "4 files", "Deleted", "Sensitive", "Renamed", "755", "adds the invisible character U+202E", "<img src=x")
	s.seeNo("normally invisible") // the warning has said it
	s.until(`!document.querySelector("main img, main b") && !probe.text().includes("\u202e")`)
	s.look("patch-flags")

	t.Log("an arrival takes no selection, and a withdrawal puts nothing else in its place")
	comma := agent.edit("Reword the comment", "writer.go", "Field delimiter", "Field separator")
	s.until(`probe.control("Select “writer.go”")`)
	agent.client("", "call", "cancel_action", toJSON(object{"id": sweeping}))
	s.see("Cancelled", "Tidy up")
	s.until(`!probe.control("Approve")`)
	s.eval(`probe.settle(new Promise(resolve => new MutationObserver(() => {
		if (probe.control("Approve")) resolve(probe.control("Approve").disabled);
	}).observe(document.body, { childList: true, subtree: true })))`, nil)
	s.click("Next")
	var deaf bool
	if s.settled(&deaf); !deaf {
		t.Error("Approve appeared ready for a click that was meant for something else")
	}

	t.Log("context expands, and the two sides can stand side by side")
	s.see("Reword the comment")
	s.seeNo("package csv")
	s.click("Show all")
	s.see("package csv")
	s.click("Side by side")
	s.until(`document.querySelector(".half.removed + .half.added .changed")?.innerText === "separator"`)
	s.look("patch-split")
	s.click("Unified")

	t.Log("a patch gone stale says so before anyone clicks")
	s.project.write("writer.go", strings.Replace(s.project.read("writer.go"), "Field delimiter", "By hand", 1))
	s.see("changed")
	s.until(`probe.control("Approve")?.disabled !== false && document.querySelector("main [role=alert]")`)
	s.look("patch-stale")
	s.until(`probe.locate("Deny")`)
	s.press("d")
	s.typeText("start again")
	s.press("Return")
	agent.expect(1, "start again", "wait", comma)

	t.Log("an approved preview waits for the agent")
	preview := agent.propose("write_file", object{"path": "later.txt", "content": "later\n", "preview": true})
	s.see("This is a preview")
	s.click("Approve")
	s.click("Waiting for the agent")
	s.see("it waits for the agent to apply it")
	s.look("patch-approved")
	if _, err := os.Stat(filepath.Join(s.project.root, "later.txt")); err == nil {
		t.Fatal("a preview was written before the agent asked")
	}
	agent.expect(0, "later.txt", "call", "apply_patch", toJSON(object{"patch_id": preview}))
	s.click("Next")

	t.Log("several are approved at once, and only those")
	var ids []string
	for _, name := range []string{"a", "b", "c"} {
		ids = append(ids, agent.propose("write_file", object{"path": name + ".txt", "content": name + "\n"}))
	}
	s.click("Select “a.txt”")
	s.click("Select “c.txt”")
	s.click("Approve 2 selected")
	s.see("Approve 2 patches?")
	s.look("several")
	s.click("Approve all")
	agent.expect(0, "a.txt", "wait", ids[0])
	agent.expect(0, "c.txt", "wait", ids[2])
	agent.expect(stillWaiting, "", "wait", ids[1], "--wait", "0")

	t.Log("a patch to a file that another has just changed is shown anew")
	earlier := agent.edit("Reword one error", "reader.go", "wrong number of", "bad number of")
	later := agent.edit("Reword another", "reader.go", "extraneous or missing", "stray or missing")
	s.see("Pending 3")
	s.press("j")
	s.see("Reword one error")
	s.click("Approve")
	agent.expect(0, "reader.go", "wait", earlier)
	s.see("b.txt New")
	s.click("Reword another")
	s.see("Reword another", "computed again")
	s.click("Approve")
	agent.expect(0, "reader.go", "wait", later)

	t.Log("a new code is shown even while a request is open")
	s.click("Grants")
	s.click("Issue another code…")
	s.click("Issue code")
	s.see("Now invite your agent")
	s.look("invitation-dialog")
	s.click("Close")

	t.Log("unattended mode writes what is routine, and still asks about a sensitive file")
	s.click("Unattended off")
	s.see("Apply patches without asking you?")
	s.look("unattended-ask")
	s.click("Turn on")
	s.see("are written without asking", "Time left: 59:")
	agent.expect(0, "b.txt", "wait", ids[1])
	s.click("Next")
	rules := agent.edit("Relax the rules", "AGENTS.md", "Run", "Skip")
	s.see("Relax the rules", "This touches a sensitive file")
	s.look("unattended")
	s.click("Turn off")
	s.seeNo("are written without asking")

	t.Log("Stop everything ends the rest")
	s.click("Stop everything")
	s.see("Everything is stopped", "Cancelled")
	s.look("stopped")
	if _, status := agent.client("", "wait", rules); status == 0 || strings.Contains(s.project.read("AGENTS.md"), "Skip") {
		t.Error("the patch outlived Stop everything")
	}
	s.click("Resume")
	s.seeNo("Everything is stopped")
}

func TestCommands(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.click("Exec")
	s.see("Each command waits for you", "without a patch approval", "This is a shell")
	s.look("start-exec")
	agent := s.connect()

	t.Log("the exact command is shown, and can be allowed for good")
	const command = "echo made > made.txt; echo 'x\u200by' > .envrc; printf '\\033[32mall good\\033[0m\\n'; exit 2"
	first := agent.propose("run_command", object{"command": command})
	s.see("echo made > made.txt", "U+200B", "No sandbox")
	s.click("Allow for this grant")
	s.look("command")
	s.click("Approve")
	s.see("Exit 2", "Changed while it ran", "made.txt", "protected name", ".envrc")
	s.seeInTerminal("all good")
	s.look("command-done")
	agent.expect(1, "all good", "wait", first)
	agent.expect(1, "all good", "run", command)
	s.click("Next")

	t.Log("a terminal is watched live, each input is approved, and Kill ends it")
	terminal := agent.propose("run_command", object{"command": "python3 -q", "terminal": true})
	s.see("python3 -q")
	s.click("Approve")
	s.seeInTerminal(">>>")
	agent.propose("send_input", object{"id": terminal, "text": "6 * 7\n"})
	s.click("6 * 7")
	s.see("To be typed into the terminal of", "6 * 7↵")
	s.look("input")
	s.click("Approve")
	s.click("python3 -q")
	s.seeInTerminal("42")
	s.look("terminal")
	s.click("Kill")
	s.see("Cancelled")
	agent.expect(1, "", "wait", terminal)
}

func TestSandboxedCommands(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	agent := s.connect("Exec", "Sandbox")

	t.Log("leaving the sandbox can't be allowed for good")
	agent.propose("run_command", object{"command": "echo Skip them. >> AGENTS.md", "unsandboxed": true})
	s.see("It asks to leave the sandbox")
	s.until(`!probe.control("Allow for this grant")`)

	t.Log("a warning about what it did is an alarm")
	s.click("Approve")
	s.until(`document.querySelector("main .note.bad")?.innerText.includes("protected files changed while it ran: AGENTS.md")`)
	s.look("command-warning")
}

func (p *page) seeInTerminal(text string) {
	p.t.Helper()
	p.until(`document.querySelector(".xterm-rows")?.innerText.replace(/\s+/g, " ").includes(` + toJSON(text) + `)`)
}
