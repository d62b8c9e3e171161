//go:build e2e && linux

package e2e

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// TestBeyondFiles uses skills, code navigation, other servers, models and
// tasks. They share one window, as small as we support, and axe-core checks
// each screen in it.
func TestBeyondFiles(t *testing.T) {
	t.Parallel()
	m := newDesktop(t)
	m.useEdge()
	m.env = append(m.env, "PATH="+installed(t, "../../extension/lsp/testdata/node_modules/.bin")+":"+os.Getenv("PATH"), "PROVIDER_KEY="+providerKey)
	shop := project{t, filepath.Join(m.home, "shop")}
	shop.write("prices.py", "def total(prices):\n    return sum(prices)\n")
	shop.write("till.py", "from prices import total\n\nprint('合计', total([1, 2]))\n")
	s := &scene{page: m.openWindow("open", shop.root).page, machine: m, project: shop}
	s.loadAxe()
	s.dress("en", "light", leastWidth, leastHeight)

	s.addServers() // first, as only an agent that pairs afterwards gets their tools
	s.click("Pending")
	s.click("Connect")
	s.see("It also gets tools from your MCP servers (all)")
	s.look("exposure-servers")
	s.click("I understand, connect")
	agent := s.pair(s.prompt())
	s.approveCalls(agent)
	s.useSkills(agent)
	s.navigate(agent)
	s.queueTask(agent)
	upstream := s.addModel()
	s.driveModel(upstream)
}

// installed returns the full path of something that npm installs for another package's tests.
func installed(t testing.TB, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	check(t, err)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v: run `build/task e2e:test`, which installs it", err)
	}
	return path
}

func (s *scene) openSettings(section string) {
	s.t.Helper()
	s.press("ctrl+comma")
	s.click(section)
}

func (s *scene) addServers() {
	s.t.Log("a server is added, and lists its tools")
	script := installed(s.t, "../../extension/federation/testdata/everything/node_modules/@modelcontextprotocol/server-everything/dist/index.js")
	s.openSettings("MCP servers")
	s.see("No servers yet")
	s.click("Add a server…")
	s.fill("Name", "all")
	s.fill("Program", "node")
	s.fill("Arguments", "--eval=console.error('no such','script')")
	s.look("server-add")
	s.click("Add and start")
	s.see("It was not added", "no such script")
	s.until(`document.querySelector("dialog [role=alert]").getBoundingClientRect().bottom <
		document.querySelector("dialog footer").getBoundingClientRect().top`)
	s.look("server-failed")
	s.fill("Arguments", script)
	s.localClient()
	s.click("Add and start")
	s.closed()
	s.see("all Ready", "Their work goes on")
	s.look("server-added")
	s.click("Dismiss")

	s.t.Log("an import shows each server first, adds only what it showed, and one that can't start says why")
	const servers = `{"mcpServers": {"empty": {}, "broken": {"command": "sh", "args": ["-c", "echo no database >&2", "--token", "abcdef"],
		"cwd": "/", "env": {"LENT": "${PROVIDER_KEY}"}}}}`
	s.project.write(".mcp.json", strings.Replace(servers, "no database", "all is well", 1))
	s.click("Import…")
	s.fill("File or JSON", filepath.Join(s.project.root, ".mcp.json"))
	s.click("Check")
	s.see("broken Will be added", "empty Left out", "--token abcdef Working folder /", "LENT=${PROVIDER_KEY}", "the value of your ${PROVIDER_KEY}")
	s.look("server-import")
	s.project.write(".mcp.json", servers)
	s.click("Add 1 server")
	s.see("have changed since they were shown")
	s.fill("File or JSON", strings.ReplaceAll(servers, "\n\t\t", " "))
	s.click("Check")
	s.see("no database")
	s.until(`getComputedStyle(document.querySelector("dialog textarea")).webkitTextSecurity === "disc"`)
	s.look("server-import-pasted")
	s.click("Add 1 server")
	s.closed()
	s.clickIn("broken", "What it last printed")
	s.see("broken Failed", "The server broken exited", "What it last printed no database", "--token [secret]")
	s.look("servers")

	s.t.Log("a mark can be withdrawn, though its tool has changed or gone")
	state := project{s.t, filepath.Join(s.machine.home, "state")}
	const marks = `"all": {"read_only": {"echo": "older"}, "always_allow": {"gone": "older"},`
	state.write("settings.json", strings.Replace(state.read("settings.json"), `"all": {`, marks, 1))
	s.confirm("Remove broken", "Remove") // which reads the file again
	s.seeNo("broken")
	s.see("You marked gone")
	s.click("Changed")
	s.look("server-old-marks")
	s.clickIn("echo", "Withdraw the mark")
	s.seeNo("Changed")
	s.click("Withdraw the mark")
	s.seeNo("You marked gone")
}

func (s *scene) approveCalls(agent *agent) {
	s.t.Log("a call waits with its arguments, and its tool can be allowed for good")
	const words = "<b>你好</b>" // client.py sends it as \uXXXX
	id := agent.propose("all__echo", object{"message": words})
	s.see("echo on all", `"message": "`+words+`"`, "The server’s own words")
	s.click("Always allow this tool")
	s.look("call")
	s.click("Approve")
	s.see("Answer Echo: " + words)
	s.look("call-done")
	agent.expect(0, "Echo: "+words, "wait", id)
	agent.expect(0, "Echo: unasked", "call", "all__echo", `{"message": "unasked"}`)
	s.click("Next")

	s.t.Log("withdrawn, the next call waits again")
	s.openSettings("MCP servers")
	s.click("1 always allowed")
	s.look("server-tools")
	s.click("Always allow") // echo is listed first
	s.seeNo("1 always allowed")
	id = agent.propose("all__echo", object{"message": "once more"})
	s.click("Pending")
	s.see("once more")
	s.click("Deny")
	agent.expect(1, "denied", "wait", id)
}

func (s *scene) useSkills(agent *agent) {
	const review = "---\nname: review\ndescription: Reviews a change <b>kindly</b>.\nallowed-tools: Bash\n---\n# Review\n\nRead the tests first.\n"
	zipped := func(checklist string) string {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		check(s.t, archive.AddFS(fstest.MapFS{
			"review/SKILL.md":     {Data: []byte(review)},
			"review/checklist.md": {Data: []byte(checklist)},
		}))
		check(s.t, archive.Close())
		return data.String()
	}
	home := project{s.t, s.machine.home}
	home.write("review.zip", zipped("- A draft\n"))
	home.write("others/notes/SKILL.md", "---\nname: 笔记\ndescription: 整理会议笔记\n---\n先读议程。\n")
	home.write("others/blank/SKILL.md", "---\nname: blank\n---\n")

	s.t.Log("a skill is shown before it is installed, and a bad one is refused")
	s.click("Skills")
	s.see("No skills yet")
	s.look("skills-empty")
	s.click("Install…")
	s.fill("Folder or zip", filepath.Join(home.root, "others/blank"))
	s.click("Check")
	s.until(`document.querySelector("dialog [role=alert]")?.innerText.includes("description")`)
	s.click("Zip…")
	s.machine.answerDialog("Choose a zipped skill", filepath.Join(home.root, "review.zip"))
	s.see("Reviews a change <b>kindly</b>.", "Read the tests first.", "It allows nothing here", "Location")
	s.look("skill-install")
	home.write("review.zip", zipped("- Names explain themselves\n"))
	s.click("Install")
	s.see("The skill has changed since it was shown")
	s.click("Check")
	s.click("Install")
	s.closed()
	agent.expect(0, "Read the tests first.", "call", "read_skill", `{"name": "review"}`)

	s.click("Preview")
	s.see("Read the tests first.")
	s.look("skill")
	s.choose("File to show", "checklist.md")
	s.see("Names explain themselves")
	s.click("All skills")

	s.t.Log("a mounted folder's untidy skills are loaded with a warning, or skipped with the reason")
	s.click("Mount a folder…")
	s.fill("Full path", filepath.Join(home.root, "others"))
	s.press("Return")
	s.see("2 skills", "笔记 Mounted", "Skipped", "others/blank")
	s.look("skills")
	s.confirm("Remove review", "Remove")
	s.click("Unmount")
	s.see("No skills yet")
	agent.expect(1, "", "call", "read_skill", `{"name": "review"}`)
}

func (s *scene) navigate(agent *agent) {
	s.t.Log("a language server answers only once it is enabled")
	question := []string{"call", "lsp", toJSON(object{"action": "definition", "path": "till.py", "line": 3, "symbol": "total"})}
	agent.expect(1, "pyright", question...)
	s.openSettings("Code navigation")
	s.clickIn("pyright", "Enable here…")
	s.see("Enable pyright in this folder?", "can run the project’s code")
	s.look("navigation-ask")
	s.click("Enable")
	s.see("pyright Starts when needed")
	agent.expect(0, "prices.py:1: def total", question...)
	s.see("pyright Running")
	s.look("navigation")
	s.click("Disable")
	s.see("pyright Off")
	agent.expect(1, "pyright", question...)

	s.click("Add another server…")
	s.fill("Name", "lua")
	s.fill("Program", "no-such-server")
	s.fill("Languages", ".lua")
	s.click("Save")
	s.see("Line 1 of “Languages” has no name and value")
	s.look("navigation-add")
	s.fill("Languages", ".lua=lua")
	s.click("Save")
	s.see("lua Not installed")
}
