//go:build e2e && linux

package e2e

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// TestMainJob is a person's whole first use, from an empty machine to a patch on disk.
func TestMainJob(t *testing.T) {
	m := newDesktop(t)
	m.useEdge()
	csv := m.copyPackage("encoding/csv")
	original := csv.read("reader.go")

	w := m.openWindow()
	w.see("Pick a folder", "Not connected")
	w.look("first-run")
	w.click("Choose a folder…")
	m.answerDialog("Choose a project folder", csv.root)
	w.see(csv.root, "reader_test.go")
	w.look("start")

	w.click("Connect")
	w.see("Cloudflare can see the traffic", "public leaderboard")
	w.look("exposure")
	w.click("I understand, connect")
	w.see("An agent that looked it up too early")
	w.look("progress")
	w.see("Online", "The prompt is on your clipboard")
	w.look("invitation")

	agent := w.pair(m.clipboard())
	w.see("Nothing waits for you")
	w.look("idle")
	agent.expect(0, "writer.go", "ls")
	agent.expect(0, "reader.go", "search", "ErrBareQuote")
	agent.expect(0, "package csv", "read", "reader.go")

	const old, better = `errors.New("wrong number of fields")`, `errors.New("record has the wrong number of fields")`
	id := agent.edit("Drop the error", "reader.go", old, "nil")
	w.see("Drop the error", "The agent’s own words")
	m.findWindow("(1) csv")
	w.fill("A note for the agent", "callers compare against it")
	w.click("Deny")
	agent.expect(1, "callers compare against it", "wait", id)

	id = agent.edit("Say what has the wrong number of fields", "reader.go", old, better)
	w.see(old, better)
	w.until(`document.querySelector(".added .changed")?.innerText.includes("record") && document.querySelector(".code .string")`)
	w.look("patch")
	csv.mustHold("reader.go", original)
	w.click("Approve")
	agent.expect(0, "reader.go", "wait", id)
	csv.mustHold("reader.go", strings.Replace(original, old, better, 1))

	w.click("Activity")
	w.see("Searched", "ErrBareQuote", "Denied", "Done", "you (window)")

	w.close()
	w.see("Close ArenaBridge and end the work here?")
	w.look("closing")
	w.mustEndAll(func() {
		var at [2]int
		w.eval(`probe.locate("Close and stop")`, &at)
		w.clickAt(at[0], at[1])
	})
	if status := w.app.exitCode(); status != 0 {
		t.Errorf("the app ended with status %d", status)
	}

	// Next time the folder is restored, and its patch can still be undone.
	w = m.openWindow()
	w.see(csv.root, "Not connected")
	w.click("Activity")
	w.until(`probe.control("Undo")?.innerText.trim() === "Undo"`)
	w.click("Undo")
	w.see("Undo this patch?", "Exactly this will be written")
	w.click("Undo")
	w.see("Undone")
	csv.mustHold("reader.go", original)
	w.mustEndAll(w.close)
}

func TestWindowAmongOtherPrograms(t *testing.T) {
	m := newDesktop(t)
	edge := m.useEdge()
	w := m.openWindow()
	w.click("Try the sample project")
	w.see("README.md")

	t.Log("a second instance leaves the first alone, and says why")
	second := m.start(binary)
	if second.exitCode() == 0 || !strings.Contains(second.stderr.String(), "already") {
		t.Errorf("a second instance ended with status %d: %s", second.exitCode(), &second.stderr)
	}

	t.Log("a refused tunnel is explained, and a second try works")
	edge.SetRateLimited(true)
	w.click("Connect")
	w.click("I understand, connect")
	w.see("Failed", "Cloudflare")
	w.look("refused")
	edge.SetRateLimited(false)
	w.click("Connect")
	w.click("I understand, connect")
	w.see("The prompt is on your clipboard")
	agent := w.pair(m.clipboard())

	t.Log("waiting work is announced while the window is out of sight, in none of the agent's words")
	bus := m.start("dbus-monitor", "interface=org.freedesktop.Notifications,member=Notify")
	bus.line()
	m.run("xdotool", "windowminimize", "--sync", w.x11.id)
	w.until("!document.hasFocus()")
	id := agent.propose("write_file", object{"path": "notes.txt", "content": "hello\n", "summary": "<b>urgent</b>"})
	for line := ""; !strings.Contains(line, "1 request waits for your decision"); line = bus.line() {
		if strings.Contains(line, "urgent") {
			t.Errorf("the notification says %s", line)
		}
	}

	t.Log("the keyboard approves")
	m.run("xdotool", "windowactivate", "--sync", w.x11.id)
	w.until(`probe.locate("Approve") && document.hasFocus()`)
	w.press("ctrl+Return")
	agent.expect(0, "notes.txt", "wait", id)

	t.Log("the ledger is exported through the native dialog")
	w.click("Raw events")
	w.click("Export")
	m.answerDialog("arenabridge-events.jsonl", filepath.Join(m.home, "out.jsonl"))
	w.see("Saved.")
	if exported := (project{t, m.home}).read("out.jsonl"); !strings.Contains(exported, `"type":"action.approved","actor":"operator","door":"window"`) {
		t.Errorf("the export lacks the approval:\n%s", exported)
	}

	t.Log("a signal ends it all, even while a dialog holds the main loop")
	w.click("Switch folder")
	w.click("Choose a folder…")
	m.findWindow("Choose a project folder")
	w.mustEndAll(func() { check(t, w.app.cmd.Process.Signal(syscall.SIGHUP)) })
}

// TestFailedStart checks that someone who clicked an icon, and sees no stderr, learns what is wrong.
func TestFailedStart(t *testing.T) {
	m := newDesktop(t)
	project{t, m.home}.write("state", "a file where the folder should be")
	w := m.openWindow()
	w.see("The state folder", "can't be used")
	w.close()
	if w.app.exitCode() != 1 {
		t.Errorf("the app ended with status %d: %s", w.app.exitCode(), &w.app.stderr)
	}
}

func TestNoDisplay(t *testing.T) {
	app := newMachine(t).start(binary)
	if app.exitCode() != 1 || !strings.Contains(app.stderr.String(), "no display") || !strings.Contains(app.stderr.String(), "arenabridge serve") {
		t.Errorf("the app ended with status %d: %s", app.exitCode(), &app.stderr)
	}
}

// TestReleaseHasNoInspector checks the build that people get: its debugging port could approve patches.
func TestReleaseHasNoInspector(t *testing.T) {
	release := filepath.Join(t.TempDir(), "arenabridge")
	check(t, build(release, "arenabridge/app"))
	m := newDesktop(t)
	web, remote := m.freeAddress(), m.freeAddress()
	app := m.with("WEBKIT_INSPECTOR_HTTP_SERVER="+web).with("WEBKIT_INSPECTOR_SERVER="+remote).
		start(release, "open", m.copyPackage("container/ring").root)
	m.findWindow("ring – ArenaBridge") // the page sets this title, so it has loaded

	ports := familyOf(app.cmd.Process.Pid).sockets()
	if len(ports) != 3 {
		t.Errorf("want the api, mcp and admin listeners alone; the inspector would be on %s or %s, and got %v", web, remote, ports)
	}
}

func TestTheWindowGoesOnDrawingWhereXIMIsAskedFor(t *testing.T) {
	m := newDesktop(t)
	w := m.with("GTK_IM_MODULE=xim").openWindow()
	w.click("Try the sample project")
	w.click("Settings")
	w.click("Protected files")
	w.fill("Exempt", "typed")
	for theme, isDark := range map[string]string{"dark": "1", "light": "0"} {
		w.setSettings(object{"theme": theme})
		eventually(t, "the screen to be "+theme, func() bool {
			return m.run("import", "-window", w.x11.id, "-format", "%[fx:mean<0.5]", "info:") == isDark
		})
	}
}
