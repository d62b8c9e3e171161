//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strings"

	"arenabridge/internal/agent/gateway/modeltest"
)

const providerKey = "sk-the-providers-own-key"

func (s *scene) queueTask(agent *agent) {
	s.t.Log("a task is queued, and an agent finishes it")
	s.click("Tasks")
	s.see("No tasks yet")
	s.click("New task")
	s.fill("What should be done?", "Explain how the till adds up")
	s.look("task-new")
	s.click("Queue")
	s.see("Any agent Queued", "1 task waits")
	s.look("tasks-queued")

	taken, _ := agent.client("", "call", "next_task")
	if !strings.Contains(taken, "Explain how the till adds up") {
		s.t.Fatalf("the agent was given:\n%s", taken)
	}
	agent.expect(0, "", "call", "report_progress", `{"message": "Reading till.py"}`)
	s.until(`/Running[^]*Reading till\.py/.test(document.querySelector("main").innerText)`)
	id := regexp.MustCompile(`\btask_\w+`).FindString(taken)
	agent.expect(0, "", "call", "finish_task", toJSON(object{"id": id, "result": "It calls <i>total</i>."}))
	s.see("Done", "It calls <i>total</i>.")

	s.t.Log("Activity tells of all that the agent did")
	s.click("See its work")
	s.see("Task done", "Task taken", "Navigated definition total", "Read a skill review", "Server call all__echo")
	s.look("activity-beyond")
}

// An upstream is a scripted model. Given a task, it proposes a patch, and then thinks until it is cancelled.
type upstream struct {
	*modeltest.Server
	cancelled chan struct{}
}

func (s *scene) addModel() upstream {
	cancelled := make(chan struct{}, 1)
	u := upstream{cancelled: cancelled, Server: modeltest.Start(s.t, func(w http.ResponseWriter, r modeltest.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer "+providerKey:
			http.Error(w, "wrong key", http.StatusUnauthorized)
		case len(r.Tools) == 1:
			r.Answer(w, "Quite well", modeltest.Call("1", r.Tools[0].Function.Name, `{"word": "OK"}`))
		case len(r.Tools) == 0:
			r.Answer(w, "Quite well")
		case r.Messages[len(r.Messages)-1]["role"] != "tool":
			r.Answer(w, "I will start with a README.", modeltest.Call("1", "write_file", `{"path": "README.md", "content": "# Shop\n"}`))
		default:
			<-r.Context().Done()
			cancelled <- struct{}{}
		}
	})}

	s.t.Log("a model is added, after saying where its data goes")
	s.openSettings("Models")
	s.see("No models yet")
	s.click("Add a model…")
	s.fill("Base URL", "ftp://127.0.0.1/v1")
	s.fill("Model ID", "real-id")
	s.fill("Alias", "local")
	s.click("Key in the keyring")
	s.see("No system keyring can be used here")
	s.look("model-no-keyring")
	s.click("Use a variable")
	s.fill("Name of the variable", "PROVIDER_KEY")
	s.click("See where the data goes")
	s.until(`probe.control("Base URL").control.matches("[aria-invalid=true]")`)
	s.fill("Base URL", u.BaseURL)
	s.click("See where the data goes")
	s.see("Every prompt for this model goes to 127.0.0.1")
	s.look("model-add")
	s.click("Add")
	s.closed()
	s.click("Test")
	s.see("It made the tool call in", "Quite well", "local 1 0 7 3")

	s.t.Log("the settings that are copied for an IDE work, and their token is never on screen")
	s.click("Use in an editor")
	s.click("Copy configuration")
	s.see("Copied")
	var copied struct {
		Models [1]struct{ ID, URL, APIKey string }
	}
	check(s.t, json.Unmarshal([]byte(s.machine.clipboard()), &copied))
	ide := copied.Models[0]
	s.seeNo(ide.APIKey)
	s.look("model-workbuddy")
	s.click("TRAE")
	s.see(strings.TrimSuffix(ide.URL, "/chat/completions") + " Copy")
	s.seeNo(ide.APIKey)
	s.look("model-trae")
	s.click("Close")

	body := toJSON(object{"model": ide.ID, "messages": []object{{"role": "user", "content": "How are you?"}}})
	request, err := http.NewRequest(http.MethodPost, ide.URL, strings.NewReader(body))
	check(s.t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + ide.APIKey}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	check(s.t, err)
	defer response.Body.Close()
	if answer, _ := io.ReadAll(response.Body); !strings.Contains(string(answer), "Quite well") {
		s.t.Fatalf("the IDE was answered %s: %s", response.Status, answer)
	}
	s.see("local 2 0 14 6")
	s.look("models")
	return u
}

func (s *scene) driveModel(u upstream) {
	s.t.Log("a model works on a task, and its patch waits like any other")
	s.confirm("Disconnect", "Disconnect")
	s.click("Tasks")
	s.click("New task")
	s.fill("What should be done?", "Document the shop")
	s.click("A model")
	s.look("task-new-model")
	s.click("Start")
	s.see("local Running", "I will start with a README.", "1 of 50 steps", "It waits for your decision on 1 request")
	s.look("tasks")
	s.click("Review")
	s.see("# Shop")
	s.click("Approve")
	s.seeNo("# Shop")
	s.click("Tasks")
	s.see("waiting for the model")
	s.project.mustHold("README.md", "# Shop\n")

	s.t.Log("leaving the folder would interrupt it, and so asks first")
	s.click("Switch folder")
	s.click("Try the sample project")
	s.see("1 task that a model works on is interrupted")
	s.click("Cancel")

	s.t.Log("Cancel ends the model's request")
	s.click("Cancel task")
	s.see("local Cancelled", "Requeue")
	eventually(s.t, "the upstream's request to end", func() bool { return len(u.cancelled) > 0 })
	s.click("See its work")
	s.see("Task cancelled", "The model answered local · 7 tokens in, 3 out", "Patch README.md")
	s.look("activity-model")
}
