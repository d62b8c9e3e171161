package operator_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"arenabridge/internal/agent/gateway/modeltest"
	"arenabridge/internal/extension/tasks"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/secrets"
	"arenabridge/internal/platform/secrets/secretstest"
	"arenabridge/internal/workspace/mask/masktest"
)

func TestATaskRetriesWhatPasses(t *testing.T) {
	for _, c := range []struct {
		status, failures, requests int
		retryAfter                 string
		want                       tasks.Status
	}{
		{429, 2, 3, "0.01", tasks.Done}, {503, 9, 6, "0.01", tasks.Failed}, {400, 1, 1, "0.01", tasks.Failed}, {429, 1, 1, "86400", tasks.Failed},
	} {
		h, model := withScript(t, func(w http.ResponseWriter, r modeltest.Request) {
			if r.Turn >= c.failures {
				r.Answer(w, "finished")
				return
			}
			w.Header().Set("Retry-After", c.retryAfter)
			w.WriteHeader(c.status)
		})
		task := wantTask(t, h, addTask(t, h, tasks.Order{Text: "work", Model: "mine"}), c.want)
		if got := len(model.Seen()); got != c.requests || task.Progress.Steps != 1 {
			t.Errorf("%+v: got %d requests in %d steps", c, got, task.Progress.Steps)
		}
	}
}

func TestATaskStreamsWithItsModelsExtraFields(t *testing.T) {
	h, model := withModel(t)
	to := operator.ModelRequest{Alias: "mine", BaseURL: model.BaseURL, Model: "real-id"}
	for _, bad := range []string{`[1]`, `{"a":`, `{"messages":[]}`} {
		to.Extra = bad
		if _, err := h.Operator.EditModel(operator.ModelEdit{Alias: "mine", To: to}); fault.CodeOf(err) != fault.Invalid {
			t.Errorf("%s: got %v, want a refusal", bad, err)
		}
	}
	to.Extra = `{"enable_thinking": false, "max_tokens": 1000000, "stream_options": null}`
	_, err := h.Operator.EditModel(operator.ModelEdit{Alias: "mine", To: to})
	hosttest.Check(t, err)
	h.Restart()
	wantTask(t, h, addTask(t, h, tasks.Order{Text: "work", Model: "mine"}), tasks.Done)
	if sent := model.Seen()[0]; !sent.Streamed || !strings.HasPrefix(sent.Raw, `{"enable_thinking":false,"max_tokens":1000000,`) || strings.Contains(sent.Raw, "stream_options") {
		t.Errorf("got %.100s…, want a stream with the extra fields and no stream_options", sent.Raw)
	}
}

func TestATaskSaysWhenItsPromptWasCut(t *testing.T) {
	for contextSize, want := range map[int]bool{4096: true, 128_000: false} {
		h, _ := withScript(t, func(w http.ResponseWriter, r modeltest.Request) {
			message := `"content":"finished"`
			if r.Turn < 3 {
				message = `"tool_calls":[{"id":"a","function":{"name":"read_files","arguments":{"files":[{"path":"long.txt"}]}}}]`
			}
			_, _ = fmt.Fprintf(w, `{"choices":[{"message":{%s}}],"usage":{"prompt_tokens":%d,"completion_tokens":1}}`, message, min(len(r.Raw)/4, contextSize))
		})
		h.Write("long.txt", strings.Repeat("some words\n", 500))
		task := wantTask(t, h, addTask(t, h, tasks.Order{Text: "read", Model: "mine"}), tasks.Done)
		if got := task.Progress.Warning; (got != nil) != want {
			t.Errorf("with a context of %d: got the warning %v, want one to be %v", contextSize, got, want)
		}
	}
}

func TestAModelThatCallsNoToolFailsItsTest(t *testing.T) {
	h, _ := withModel(t)
	if _, err := h.Operator.TestModel("mine"); err == nil || fault.From(err).Key != "runner.no_tool_call" {
		t.Errorf("got %v, want runner.no_tool_call", err)
	}
}

func TestAnEditedModelKeepsItsKeyForTheSameHostOnly(t *testing.T) {
	secretstest.Start(t)
	h, model := withModel(t, writeCall)
	to := operator.ModelRequest{Alias: "kept", BaseURL: model.BaseURL, Model: "m", Key: "sk-kept"}
	_, err := h.Operator.AddModel(to)
	hosttest.Check(t, err)
	to.Key = ""
	for want, change := range map[fault.Code]operator.ModelRequest{
		fault.Conflict: {Alias: "mine", BaseURL: model.BaseURL, Model: "m"},
		fault.Invalid:  {Alias: "kept", BaseURL: "https://other.example/v1", Model: "m"},
	} {
		if _, err := h.Operator.EditModel(operator.ModelEdit{Alias: "kept", To: change, KeepKey: true}); fault.CodeOf(err) != want {
			t.Errorf("%+v: got %v, want %s", change, err, want)
		}
	}
	to.Alias = "renamed"
	_, err = h.Operator.EditModel(operator.ModelEdit{Alias: "kept", To: to, KeepKey: true})
	hosttest.Check(t, err)
	_, err = h.Operator.TestModel("renamed")
	hosttest.Check(t, err)
	if got := model.Seen()[0].Header.Get("Authorization"); got != "Bearer sk-kept" {
		t.Errorf("got %q, want the kept key", got)
	}
	_, err = h.Operator.EditModel(operator.ModelEdit{Alias: "renamed", To: to})
	hosttest.Check(t, err)
	for _, name := range []string{"model/kept", "model/renamed"} {
		if _, err := h.Secrets.Get(name); !errors.Is(err, secrets.ErrNotFound) {
			t.Errorf("%s: got %v, want it gone from the keyring", name, err)
		}
	}
}

func TestAModelIsSentNoSecret(t *testing.T) {
	d := masktest.New(1)
	typed, stored := d.Token(), d.Token()
	h, model := withModel(t, modeltest.Call("r", "read_files", `{"files":[{"path":"a.py"}]}`))
	h.Write("a.py", "client('"+stored+"')\n")
	wantTask(t, h, addTask(t, h, tasks.Order{Text: "try " + typed, Model: "mine"}), tasks.Done)
	if got := conversation(model); masktest.Leaked(got, typed, stored) != "" || len(masktest.Mask.FindAllString(got, -1)) != 2 {
		t.Errorf("got %q, want a mask in the task and one in the file", got)
	}
}
