//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/host/hosttest"
)

func (p *page) inspectorSays(text string) {
	p.t.Helper()
	p.until(`document.querySelector("aside").innerText.includes(` + toJSON(text) + `)`)
}

func TestTheRecordIsTrue(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	const never, once = "No agent has been shown this file", "went to an agent once"
	read := func(paths ...string) { s.localAgent().Call("read_files", hosttest.Args{"files": paths}) }
	check(t, os.Symlink("writer.go", filepath.Join(s.project.root, "alias.go")))

	t.Log("another folder's reads don't count for this one")
	other := project{t, filepath.Join(s.machine.home, "other")}
	other.write("reader.go", "package other\n")
	other.write("elsewhere.txt", "x\n")
	s.operate("OpenWorkspace", other.root, nil)
	read("reader.go", "elsewhere.txt")
	s.operate("OpenWorkspace", s.project.root, nil)
	s.see(s.project.root)
	s.click("reader.go")
	s.inspectorSays(never)

	t.Log("a read counts at once, through a link too, and however many later events hold the name")
	read("reader.go", ".env", "missing.txt", "alias.go")
	s.inspectorSays(once)
	agent := s.localAgent()
	for n := range 205 {
		agent.Call("find_files", hosttest.Args{"glob": fmt.Sprint(n, "writer.go")})
	}
	for _, name := range []string{"alias.go", "writer.go"} {
		s.click("AGENTS.md")
		s.inspectorSays(never)
		s.click(name)
		s.inspectorSays(once)
	}
	s.look("file-history")

	t.Log("a refused name, a missing one and a new file are not listed as read")
	read("example_test.go", ".env")
	read("gone.txt")
	agent.Call("write_file", hosttest.Args{"path": "new.txt", "content": "new\n", "wait": 0})
	s.click("Activity")
	s.see("Read example_test.go 1 refused", "Read, refused gone.txt")
	s.look("timeline-refusals")
	s.click("Files seen")
	s.see("this agent has seen 3 files")
	s.until(`!/\.env|missing|gone|new\.txt|alias/.test(document.querySelector("main [role=listbox]").innerText)`)
	s.reloadPage()
	s.see("this agent has seen 3 files")

	t.Log("raw events and their export keep to this folder, unless all are asked for")
	s.click("Raw events")
	s.fill("Search events", "read_files")
	s.see("example_test.go")
	s.seeNo("elsewhere.txt")
	s.click("Export")
	if exported := s.download("arenabridge-events.jsonl"); strings.Contains(exported, "elsewhere.txt") || !strings.Contains(exported, "writer.go") {
		t.Errorf("the export holds:\n%s\nwant this folder's reads alone", exported)
	}
	s.look("events-folder")
	s.eval(`{ const list = probe.control("Folders"); list.selectedIndex = 1; list.dispatchEvent(new Event("change", { bubbles: true })); }`, nil)
	s.see("elsewhere.txt")

	t.Log("agents of one name can be told apart, and none can pass for the local clients")
	remotes := []*hosttest.Agent{s.pairAs("Twin"), s.pairAs("Twin"), s.pairAs("Local clients")}
	s.click("Grants")
	s.see("Local clients (not on this computer)")
	var text string
	s.eval("probe.text()", &text)
	if twins := slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`Twin #\w+`).FindAllString(text, -1)))); len(twins) != 2 {
		t.Errorf("the twins are shown as %q, want two names", twins)
	}

	t.Log("Last used follows an agent's call")
	const unused = `probe.text().split("Not used yet").length - 1`
	s.until(unused + " === 3")
	remotes[0].Tools()
	s.until(unused + " === 2")

	t.Log("in Chinese, the local clients and the system's errors are Chinese too")
	s.dress("zh", "light", fullWidth, fullHeight)
	for _, tab := range []string{"授权", "活动", "待处理"} {
		s.click(tab)
		s.see("本机客户端")
		s.until(`!/Local clients(?! \()/.test(probe.text())`)
	}
	locked := filepath.Join(s.project.root, "reader.go", "below")
	s.typeFolder("切换文件夹", locked)
	s.see("它不是文件夹")
}

// pairAs pairs an agent of the ask tier behind the page's back.
func (s *scene) pairAs(name string) *hosttest.Agent {
	s.t.Helper()
	var invitation struct {
		Code string `json:"code"`
		URL  string `json:"listen_url"`
	}
	s.await(`probe.call("Status").then(({connection}) =>
		probe.call(connection.state === "off" ? "Connect" : "Pair", connection.state === "off" ? {tier: "ask", via: "external", confirm: true} : {tier: "ask"}))`, &invitation)
	verifier, challenge := hosttest.PKCE()
	id := hosttest.Post(s.t, invitation.URL+"/pair/request", object{"code": invitation.Code, "name": name, "challenge": challenge}, nil).Field("pair_id")
	s.operate("Approve", object{"id": id}, nil)
	token := hosttest.Post(s.t, invitation.URL+"/pair/claim", object{"pair_id": id, "verifier": verifier}, nil).Field("token")
	return hosttest.NewAgent(s.t, invitation.URL+"/mcp", token)
}

// typeFolder asks the console for another folder, through the menu of this name.
func (p *page) typeFolder(menu, path string) {
	p.t.Helper()
	p.click(menu)
	p.eval(`document.querySelector(".switcher .menu button").click()`, nil)
	p.until(`document.activeElement.matches("dialog input")`)
	p.eval(`document.activeElement.select()`, nil)
	p.typeText(path)
	p.press("Return")
	p.closed()
}
