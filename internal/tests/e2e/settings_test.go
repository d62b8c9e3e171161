//go:build e2e && linux

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestSettings(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	state := project{t, filepath.Join(s.machine.home, "state")}
	s.click("Settings")
	s.look("settings-general")
	s.click("Dark")
	s.until(`document.documentElement.dataset.theme === "dark"`)

	s.confirm("Let the command line", "Allow")
	s.until(`probe.control("Let the command line").control.checked`)
	s.click("Let the command line")
	s.until(`!probe.control("Let the command line").control.checked`)

	t.Log("a bad value is refused in place, in the operator's language")
	s.click("简体中文")
	s.click("数据保留")
	s.fill("保留天数", "0")
	s.click("保存")
	s.until(`/\p{Script=Han}/u.test(document.querySelector("[aria-invalid=true] + * [role=alert]")?.innerText)`)
	s.look("settings-retention")
	s.dress("en", "light", fullWidth, fullHeight)
	s.fill("Days to keep", "7")
	s.click("Save")
	s.see("Saved.")
	if saved := state.read("settings.json"); !strings.Contains(saved, `"days": 7`) {
		t.Errorf("settings.json holds:\n%s", saved)
	}

	t.Log("a new protected pattern shows in the tree")
	s.click("Protected files")
	s.fill("Secret", "writer.go")
	s.click("Save")
	s.until(`probe.control("writer.go").querySelector("[aria-label=Secret]")`)
	s.look("settings-protected")

	s.click("Local clients")
	s.see("WorkBuddy", "TRAE", "Cursor", "Claude Code", "VS Code")
	s.see(`"command"`)
	s.click("TRAE")
	s.see("so this configuration uses HTTP", "Bearer ••••")
	s.click("VS Code")
	s.click("HTTP")
	s.see(`"servers"`, "Bearer ••••")
	s.look("settings-clients")
	s.click("Plan")
	s.click("Save")
	s.see("Local clients: Plan")
	s.click("Tunnel")
	s.click("Named Cloudflare tunnel")
	s.fill("Tunnel token", "not a token")
	s.click("Store token")
	s.until(`document.querySelector("[type=password][aria-invalid=true]")`)
	s.look("settings-tunnel")
	s.click("Commands")
	s.see("More folders for the sandbox")
	s.look("settings-commands")
	s.click("Doctor")
	s.click("Run checks")
	s.see("State folder", "Keyring")
	s.look("settings-doctor")
	if !*inWindow {
		s.click("Save report")
		if report := s.download("arenabridge-doctor.txt"); !strings.Contains(strings.ToLower(report), "keyring") || strings.Contains(report, "ab_") {
			t.Errorf("the report is:\n%s", report)
		}
	}

	t.Log("a broken file is reported with its line, and left alone")
	const broken = "{\n  \"theme\": dark\n}\n"
	state.write("settings.json", broken)
	s.click("General")
	s.click("Dark")
	s.see("line 2")
	state.mustHold("settings.json", broken)
}

func TestSettingsDrafts(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	state := project{t, filepath.Join(s.machine.home, "state")}

	t.Log("an edit outlasts a look elsewhere, and saving it keeps one made by hand meanwhile")
	s.click("Settings")
	s.click("Protected files")
	s.fill("Secret", "writer.go")
	state.write("settings.json", `{"protected": {"secret": ["reader.go"]}}`)
	s.click("General")
	s.click("Dark")
	s.until(`document.documentElement.dataset.theme === "dark"`)
	s.click("Pending")
	s.click("Settings")
	s.click("Protected files")
	s.until(`probe.control("Secret").control.value === "writer.go"`)
	s.look("settings-draft")
	s.click("Save")
	s.until(`probe.control("Secret").control.value === "writer.go\nreader.go"`)

	t.Log("Discard brings back what is in force")
	s.click("Retention")
	s.fill("Days to keep", "7")
	s.click("General")
	s.click("Retention")
	s.until(`probe.control("Days to keep").control.value === "7"`)
	s.click("Discard")
	s.until(`probe.control("Days to keep").control.value === "30" && probe.control("Save").disabled`)

	t.Log("a task's text outlasts Escape, and not its queueing")
	s.click("Tasks")
	s.click("New task")
	s.fill("What should be done?", "Count the commas")
	s.press("Escape")
	s.closed()
	s.confirm("New task", "Queue")
	s.see("Count the commas")
	s.click("New task")
	s.until(`probe.control("What should be done?").control.value === ""`)
}

func TestSettingsBrokenAtTheStart(t *testing.T) {
	m := newDesktop(t)
	home := project{t, m.home}
	home.write("state/settings.json", "{\n  \"theme\": dark\n}\n")
	w := m.openWindow()
	w.click("Settings")
	w.see("until the settings file is mended", "line 2")
	w.until(`!probe.control("Dark")`)
	w.look("settings-broken")

	home.write("state/settings.json", `{"local_tier": "ask"}`)
	w.click("Read it again")
	w.seeNo("line 2")
	w.click("Local clients")
	w.until(`probe.control("Ask").control.checked`)
}
