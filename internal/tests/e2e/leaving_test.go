//go:build e2e && linux

package e2e

import (
	"net/http"
	"strings"
	"testing"

	"arenabridge/internal/agent/gateway/modeltest"
	"arenabridge/internal/host/hosttest"
)

// operate calls a method of the operator behind the page's back, as another door would.
func (p *page) operate(method string, argument, result any) {
	p.t.Helper()
	p.await("probe.call("+toJSON(method)+", "+toJSON(argument)+")", result)
}

// localAgent is an IDE on this machine.
func (p *page) localAgent() *hosttest.Agent {
	p.t.Helper()
	var local struct{ URL, Token string }
	p.await(`probe.call("LocalMCP")`, &local)
	return hosttest.NewAgent(p.t, local.URL, local.Token)
}

func TestSwitchingFolders(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	ring := s.machine.copyPackage("container/ring")
	patch := s.localAgent().Call("write_file", hosttest.Args{"path": "a.txt", "content": "a\n", "summary": "Add a file", "wait": 0})
	s.see("Add a file")

	t.Log("a dialog about one folder does not carry over to the next, and nor does the review")
	s.click("Connect…")
	s.see("I understand, connect")
	s.operate("OpenWorkspace", ring.root, nil)
	s.closed()
	s.see(ring.root)
	s.seeNo(patch.ID)

	t.Log("nor does the run in Activity")
	s.localAgent().Call("read_files", hosttest.Args{"files": []string{"ring.go"}})
	s.click("Activity")
	s.see("Read ring.go")
	s.click("Unattended off")
	s.see("Apply patches without asking you?")
	s.operate("OpenWorkspace", s.project.root, nil)
	s.closed()
	s.see("Patch a.txt")

	if *inWindow {
		return // its folder dialog offers no missing folder
	}
	t.Log("a switch that fails says so, even while a request is open")
	s.click("Pending")
	s.localAgent().Call("write_file", hosttest.Args{"path": "b.txt", "content": "b\n", "summary": "Add another", "wait": 0})
	s.see("Add another")
	s.await(`probe.call("Pending").then(([{id}]) => probe.call("Deny", {id}))`, nil)
	s.see("Nothing was done")
	s.click("Switch folder")
	s.click("Choose a folder…")
	s.fill("Its full path", ring.root+"-gone")
	s.press("Return")
	s.see("does not exist", "Add another")
}

// TestClosingAsks checks the work that involves neither a connection nor an action.
func TestClosingAsks(t *testing.T) {
	m := newDesktop(t)
	w := m.openWindow("open", m.copyPackage("container/ring").root)
	w.see("ring.go")

	var task struct{ ID string }
	w.operate("AddTask", object{"text": "Count the rings"}, &task)
	w.localAgent().Call("next_task", hosttest.Args{})
	w.click("Tasks")
	w.see("Running")
	w.close()
	w.see("1 task that an agent has taken is interrupted")
	w.click("Cancel")
	w.operate("CancelTask", task.ID, nil)

	model := modeltest.Start(t, func(w http.ResponseWriter, r modeltest.Request) {
		modeltest.Send(w, modeltest.Chunk(modeltest.Object{"content": "a"}, nil))
		<-r.Context().Done()
	})
	w.operate("AddModel", object{"alias": "mine", "base_url": model.BaseURL, "model": "m"}, nil)
	var ide struct {
		URL string `json:"full_url"`
		Key string `json:"api_key"`
	}
	w.operate("ModelSettings", "mine", &ide)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, ide.URL, strings.NewReader(`{"model": "mine", "stream": true}`))
	check(t, err)
	request.Header.Set("Authorization", "Bearer "+ide.Key)
	stream, err := http.DefaultClient.Do(request)
	check(t, err)
	defer stream.Body.Close()
	w.click("Raw events")
	w.see("model.requested")
	w.close()
	w.see("1 answer that a model is giving through the gateway is cut off")
	w.seeNo("has taken")
	w.look("closing-gateway")
}
