//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"arenabridge/internal/host/hosttest"
)

func TestSettingsDoWhatTheyShow(t *testing.T) {
	t.Parallel()
	s := newScene(t)

	t.Log("each pattern shows what it covers as it is typed, and the draft outlasts a reload")
	s.click("Settings")
	s.click("Protected files")
	s.fill("Secret", "~/csv/docs\n*_test.go, *.txt\nwritter.go\n!keep.txt")
	s.see("~/csv/docs Protects 1 file here", "writter.go Protects no file here", "can't begin with !")
	s.reloadPage()
	s.see("writter.go Protects no file here", "Not saved yet")
	s.look("settings-coverage")
	s.fill("Secret", "*.pem")
	s.fill("Exempt", "*.PEM")
	s.click("Save")
	s.see("is both protected and exempt")
	s.click("Discard")

	t.Log("a radio button whose value could not be saved goes back, and can be tried again")
	s.click("General")
	s.eval(`probe.intercept("EditSettings", async () => probe.refusal("The disk is away."))`, nil)
	s.click("Dark")
	s.see("The disk is away.")
	s.until(`!probe.control("Dark").control.checked`)
	s.click("Dark")
	s.until(`document.documentElement.dataset.theme === "dark" && probe.control("Dark").control.checked`)

	t.Log("a limit of 0 is refused")
	s.operate("AddModel", object{"alias": "mine", "base_url": "http://" + s.machine.freeAddress(), "model": "m"}, nil)
	s.click("Tasks")
	s.click("New task")
	s.fill("What should be done?", "Count")
	s.click("A model")
	s.eval(`document.querySelector("dialog details")?.setAttribute("open", "")`, nil)
	s.eval(`{ const steps = document.querySelector("dialog [type=number]"); steps.value = 0; steps.dispatchEvent(new Event("input", { bubbles: true })); }`, nil)
	s.click("Start")
	s.see("can't be 0")
	s.press("Escape")

	t.Log("raising the local tier cancels nothing, and lowering it says what it will")
	agent := s.localAgent()
	agent.Call("write_file", hosttest.Args{"path": "a.txt", "content": "a\n", "wait": 0})
	s.operate("AddTask", object{"text": "Tidy up", "tier": "code"}, nil)
	agent.Call("next_task", hosttest.Args{"wait": 0})
	s.click("Settings")
	s.click("Local clients")
	s.click("Plan")
	s.see("1 waiting request is cancelled", "1 task that an agent has taken is interrupted")
	s.look("settings-lowering")
	s.click("Exec")
	s.seeNo("is cancelled")
	s.click("Save")
	s.see("Local clients: Exec", "Pending 1")

	t.Log("a terminal's newest line is in sight, even in a small window")
	s.resize(leastWidth, leastHeight)
	s.click("Pending")
	s.await(`probe.call("Pending").then(([{id}]) => probe.call("Deny", {id}))`, nil)
	terminal := agent.Call("run_command", hosttest.Args{"command": "seq 90; echo last-$((1+1)); cat", "terminal": true, "wait": 0})
	s.click("seq 90")
	s.operate("Approve", object{"id": terminal.ID}, nil)
	const inSight = `[...document.querySelectorAll(".xterm-rows > div")].some((row) => {
		const box = row.getBoundingClientRect();
		return row.innerText.includes("last-2") && document.elementFromPoint(box.left + 5, box.top + box.height / 2)?.closest(".xterm");
	})`
	s.until(inSight)
	s.resize(fullWidth, fullHeight)
	s.await("probe.frame()", nil)
	s.resize(leastWidth, leastHeight)
	s.await("probe.frame()", nil)
	s.until(inSight)
	s.look("terminal-tail")
}

func TestFoldersAndTheConnectionDoWhatTheyShow(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	edge := m.useEdge()
	app, p := m.openConsole(m.copyPackage("container/ring").root)

	t.Log("a typed path may be in quotes, and begin with ~")
	typed := project{t, filepath.Join(m.home, "my code")}
	typed.write("first.txt", "1\n")
	p.typeFolder("Switch folder", `"~/my code"`)
	p.see(typed.root, "first.txt")

	t.Log("a folder that was replaced on disk can be picked again")
	check(t, os.Rename(typed.root, typed.root+".old"))
	typed.write("second.txt", "2\n")
	p.typeFolder("Switch folder", typed.root)
	p.see("second.txt")
	typed.write("third.txt", "3\n")
	p.see("third.txt")

	t.Log("a dropped file is refused, but text may be dropped in a field")
	const dropIsRefused = `(() => {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File(["x"], "x.html"));
		return ["dragover", "drop"].every((type) => !document.querySelector("main").dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true })));
	})()`
	p.until(dropIsRefused)

	t.Log("the invitation outlasts a reload, even one while the connection starts")
	p.click("Switch folder")
	p.click("Try the sample project")
	p.see("bill.py")
	p.confirm("Connect", "I understand, connect")
	p.see("Opening the connection")
	p.reloadPage()
	prompt := p.prompt()
	p.reloadPage()
	if again := p.prompt(); again != prompt {
		t.Errorf("after a reload the prompt is:\n%s\nwant:\n%s", again, prompt)
	}
	p.seeNo("clipboard")
	p.look("invitation-reloaded")
	agent := p.pair(prompt)

	t.Log("nobody is asked to end work for a switch that changes nothing")
	p.click("Switch folder")
	p.click("Try the sample project")
	p.see("That folder is open already")
	p.seeNo("end the work here")

	t.Log("Issue code says why it can't, while reconnecting")
	edge.SetDown(true)
	p.see("Reconnecting")
	p.until(`document.querySelector("header [role=alert], header .note")`)
	p.click("Grants")
	p.confirm("Issue another code…", "Issue code")
	p.see("A pairing code needs a connection that is online")
	edge.SetDown(false)
	p.see("Online")

	t.Log("Disconnect says what it would cost, and what it would cancel")
	p.click("Disconnect")
	p.see("1 agent loses its access for good")
	p.press("Escape")
	agent.propose("write_file", object{"path": "a.txt", "content": "a\n"})
	p.see("Pending 1")
	p.click("Disconnect")
	p.see("1 waiting request is cancelled")
	p.look("disconnecting")
	p.press("Escape")
	p.click("Grants")
	p.click("Revoke")
	p.see("Revoke Agent with client.py #", "and end its work?", "1 waiting request is cancelled")
	p.press("Escape")

	t.Log("the top bar doesn't stay Online when the bridge has died")
	check(t, app.cmd.Process.Kill())
	p.see("Not answering")
	p.until(`!/Online|Stop everything|Code/.test(document.querySelector("header").innerText)`)
	if *gallery != "" {
		p.capture(filepath.Join(*gallery, "lost.png"))
	}
}

func TestTheWindowFitsASmallScreenAndAHungPageCannotKeepItOpen(t *testing.T) {
	m := newDesktopOf(t, "1280x720")
	w := m.openWindow("open", m.copyPackage("container/ring").root)
	w.see("ring.go")
	w.until(`innerWidth < 1280 && innerHeight < 690 && screenX >= 0 && screenY >= 0 && screenY + innerHeight <= 720`)

	w.eval(`setTimeout(() => { for (;;); })`, nil)
	w.close()
	if status := w.app.exitCode(); status != 0 {
		t.Errorf("the app ended with status %d, want 0", status)
	}
}

// reloadPage loads the page again, as F5 does.
func (p *page) reloadPage() {
	p.t.Helper()
	p.call("Page.reload", object{}, nil)
	p.until(`!window.probe && document.querySelector("header")`)
	p.eval(probe, nil)
	p.loadAxe()
}
