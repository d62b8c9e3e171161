//go:build e2e && linux

package e2e

import (
	"archive/zip"
	"bytes"
	"net/http"
	"path/filepath"
	"testing"
	"testing/fstest"

	"arenabridge/internal/agent/gateway/modeltest"
)

// TestTooling remembers a command, chooses among an archive's skills, and edits a server and a model.
func TestTooling(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.loadAxe()
	s.dress("en", "light", leastWidth, leastHeight)
	s.rememberCommand(s.connect("Exec"))
	s.chooseSkills()
	s.editServer()
	s.editModel()
}

func (s *scene) rememberCommand(agent *agent) {
	s.t.Log("a command is always allowed, listed, and forgotten")
	id := agent.propose("run_command", object{"command": "echo tests pass"})
	s.see("echo tests pass", "300")
	s.click("Always allow in this project")
	s.see("later ones too")
	s.look("command-always")
	s.click("Approve")
	agent.expect(0, "tests pass", "wait", id)
	agent.expect(0, "tests pass", "call", "run_command", `{"command": "echo tests pass"}`)
	s.click("Settings")
	s.click("Commands")
	s.see("echo tests pass", "Always, in this project")
	s.look("commands-remembered")
	s.click("Forget")
	s.see("None in this folder")
}

func (s *scene) chooseSkills() {
	s.t.Log("two of an archive's skills are chosen in turn")
	files := fstest.MapFS{"kit-main/broken/SKILL.md": {Data: []byte("# No front matter\n")}}
	for name, description := range map[string]string{"pdf": "Fills <b>forms</b>.", "xlsx": "Adds up sheets.", "slides": "Draws decks."} {
		files["kit-main/skills/"+name+"-v2/SKILL.md"] = &fstest.MapFile{Data: []byte("---\nname: " + name + "\ndescription: " + description + "\n---\nSteps for " + name)}
	}
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	check(s.t, archive.AddFS(files))
	check(s.t, archive.Close())
	project{s.t, s.machine.home}.write("kit-main.zip", data.String())
	s.click("Skills")
	s.click("Install…")
	s.fill("Folder or zip", filepath.Join(s.machine.home, "kit-main.zip"))
	s.click("Check")
	s.see("It holds 4 skills", "Fills <b>forms</b>.", "does not begin with front matter")
	for _, name := range []string{"pdf", "xlsx"} {
		s.click(name)
		s.see("Steps for " + name)
		s.look("skill-choice-" + name)
		s.click("Install")
		s.see(name + " Installed.")
	}
	s.click("Close")
	s.see("2 skills")
}

func (s *scene) editServer() {
	s.t.Log("a server is edited, and keeps what was not touched")
	script := installed(s.t, "../../extension/federation/testdata/everything/node_modules/@modelcontextprotocol/server-everything/dist/index.js")
	s.click("Settings")
	s.click("MCP servers")
	s.click("Add a server…")
	s.fill("Name", "all")
	s.fill("Program", "node")
	s.fill("Arguments", script)
	s.click("Add and start")
	s.closed()
	s.click("Edit")
	s.fill("Name", "renamed")
	s.see("lose its tools")
	s.look("server-edit")
	s.click("Save and restart")
	s.closed()
	s.see("renamed Ready")
}

func (s *scene) editModel() {
	model := modeltest.Start(s.t, func(w http.ResponseWriter, r modeltest.Request) {
		if r.Turn == 0 {
			r.Answer(w, "I can only chat.")
			return
		}
		w.Header().Set("Retry-After", "300")
		http.Error(w, `{"error": {"message": "Too many requests."}}`, http.StatusTooManyRequests)
	})
	s.t.Log("a model fails its test, and is edited")
	s.click("Models")
	s.click("Add a model…")
	s.fill("Base URL", model.BaseURL)
	s.fill("Model ID", "small")
	s.fill("Alias", "local")
	s.click("See where the data goes")
	s.click("Add")
	s.closed()
	s.click("Test")
	s.see("did not make the tool call", "I can only chat.")
	s.click("Edit")
	s.fill("Extra request fields", "temperature=0")
	s.click("See where the data goes")
	s.see("not a JSON object")
	s.look("model-edit")
	s.fill("Extra request fields", `{"temperature": 0}`)
	s.click("See where the data goes")
	s.click("Save")
	s.closed()
	s.see(`Extra request fields {"temperature":0}`)
	s.seeNo("I can only chat.")

	s.t.Log("a task says why it waits, and can be cancelled meanwhile")
	s.click("Tasks")
	s.click("New task")
	s.fill("What should be done?", "Tidy up")
	s.click("A model")
	s.click("Start")
	s.see("Too many requests.", "It is asked again in")
	s.look("task-retry")
	s.click("Cancel task")
	s.see("local Cancelled")
	s.seeNo("It is asked again in")
}
