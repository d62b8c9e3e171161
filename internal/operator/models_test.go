package operator_test

import (
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"arenabridge/internal/agent/gateway/modeltest"
	"arenabridge/internal/extension/tasks"
	"arenabridge/internal/host"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/secrets"
	"arenabridge/internal/platform/secrets/secretstest"
	"arenabridge/internal/platform/settings"
)

func TestAModelsKeyLivesInTheKeyring(t *testing.T) {
	secretstest.Start(t)
	h, model := withModel(t, writeCall)
	added, err := h.Operator.AddModel(operator.ModelRequest{Alias: "kept", BaseURL: model.BaseURL, Model: "real-id", Key: "sk-kept\r\n"})
	if err != nil || !strings.Contains(added.Destination.Message, "on this computer") {
		t.Fatalf("added %+v, %v", added, err)
	}
	h.ChangeSettings(func(s *settings.Settings) { *s = settings.Default() })
	h.Restart()
	if test, err := h.Operator.TestModel("kept"); err != nil || !strings.HasPrefix(test.Reply, "write_file {") || model.Seen()[0].Header.Get("Authorization") != "Bearer sk-kept" {
		t.Fatalf("the test gave %+v, %v", test, err)
	}
	if file, err := os.ReadFile(h.Settings.Path()); err != nil || strings.Contains(string(file), "sk-kept") {
		t.Errorf("the settings are %s, %v", file, err)
	}
	hosttest.Check(t, h.Operator.RemoveModel("KEPT"))
	if _, err := h.Secrets.Get("model/kept"); !errors.Is(err, secrets.ErrNotFound) {
		t.Errorf("the key outlived its model: %v", err)
	}
}

func TestWithNoKeyringTheVariableIsOffered(t *testing.T) {
	secretstest.StartWithoutKeyring(t)
	h, model := withModel(t)
	_, err := h.Operator.AddModel(operator.ModelRequest{Alias: "kept", BaseURL: model.BaseURL, Model: "m", Key: "sk-kept"})
	if models, _ := h.Operator.Models(); err == nil || !strings.Contains(err.Error(), "environment variable") || len(models) != 1 {
		t.Errorf("got %v, leaving %+v", err, models)
	}
}

func TestTheCopiedSettingsWorkUntilAStop(t *testing.T) {
	h := hosttest.Start(t, nil)
	model := modeltest.Start(t, func(w http.ResponseWriter, r modeltest.Request) {
		modeltest.Send(w, modeltest.Chunk(modeltest.Object{"content": "a"}, nil))
		<-r.Context().Done()
	})
	_, err := h.Operator.AddModel(operator.ModelRequest{Alias: "mine", BaseURL: model.BaseURL, Model: "m"})
	hosttest.Check(t, err)
	ide, err := h.Operator.ModelSettings("mine")
	hosttest.Check(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, ide.FullURL, strings.NewReader(`{"model":"mine","stream":true}`))
	hosttest.Check(t, err)
	request.Header.Set("Authorization", "Bearer "+ide.APIKey)
	stream, err := http.DefaultClient.Do(request)
	hosttest.Check(t, err)
	defer stream.Body.Close()

	hosttest.Check(t, h.Operator.Stop())
	if rest, err := io.ReadAll(stream.Body); err != nil || !strings.Contains(string(rest), "The operator stopped") {
		t.Errorf("the stream ended with %s, %v", rest, err)
	}
	if sent := model.Seen()[0].Header.Get("Authorization"); sent != "" {
		t.Errorf("a model with no key was sent %q", sent)
	}
	for token, want := range map[string]string{ide.APIKey: `"type":"server_error","param":null`, "wrong": `"code":"invalid_api_key"`} {
		if got := hosttest.Post(t, ide.BaseURL+"/models", nil, map[string]string{"Authorization": "Bearer " + token}); !strings.Contains(got.Body, want) {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

func TestBesideAWindowTheCommandLineAddsNoModelOrTask(t *testing.T) {
	h := hosttest.Start(t, nil, func(o *host.Options) { o.Window = true })
	line := operator.New(h.Host, ledger.DoorCLI)
	_, model := line.AddModel(operator.ModelRequest{Alias: "a", BaseURL: "https://api.example.com", Model: "m"})
	_, task := line.AddTask(tasks.Order{Text: "work"})
	if fault.CodeOf(model) != fault.Forbidden || fault.CodeOf(task) != fault.Forbidden {
		t.Errorf("got %v and %v", model, task)
	}
}
