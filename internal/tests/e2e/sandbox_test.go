//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"
)

func TestASandboxedCommandsChangesAndServer(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.project.write(".gitignore", "build/\n")
	s.project.write("build/old.o", "")
	s.click("Exec")
	agent := s.connect("Sandbox")

	t.Log("its diff is drawn, with what was taken back and what no undo can bring back")
	const command = "echo Formatted > docs/guide/reading.md; rm -r build; mkdir .vscode; echo {} > .vscode/tasks.json"
	agent.expect(0, "taken back", "run", command)
	s.see(".vscode/tasks.json")
	s.click("Activity")
	s.clickText("echo Formatted")
	s.see("Changed while it ran", "Formatted", "1 change can’t be undone", "build/ changed while it ran", "taken back and proposed as a patch")
	s.look("command-diff")
	s.dress("zh", "light", fullWidth, fullHeight)
	s.see("运行期间的改动", "撤销不会恢复它", "改为补丁等待你批准")
	s.dress("en", "light", fullWidth, fullHeight)

	t.Log("a server in the sandbox opens with one click, and the page says what that means")
	agent.propose("run_command", object{"command": "python3 -m http.server 8123", "terminal": true})
	s.click("Pending")
	s.clickText("http.server")
	s.see("its page runs outside the sandbox")
	s.look("command-server")
	s.eval(`window.open = url => void (window.opened = url)`, nil)
	s.click("Open port 8123 in my browser")
	s.until("window.opened")
	var url string
	s.eval("window.opened", &url)
	if !strings.HasPrefix(url, "http://sandbox-") {
		t.Fatalf("got the address %q, want one of its own", url)
	}
	s.eval("location.href = "+toJSON(url), nil)
	s.until(`document.body?.innerText.includes("Directory listing") && document.body.innerText.includes("reader.go")`)
}

// clickText clicks the button whose label holds the text.
func (p *page) clickText(text string) {
	p.t.Helper()
	button := `[...document.querySelectorAll("button")].find(button => button.innerText.includes(` + toJSON(text) + `))`
	p.until(button)
	p.eval(button+".click()", nil)
}
