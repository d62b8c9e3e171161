package gateway_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/agent/gateway"
	"arenabridge/internal/agent/gateway/modeltest"
	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/ledger/ledgertest"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/platform/settings"
)

const (
	key      = "sk-upstream/secret"
	whole    = `{"model":"mine","messages":[]}`
	streamed = `{"model":"mine","messages":[],"stream":true}`
)

var firstChunk = modeltest.Chunk(modeltest.Object{"content": "你"}, nil)

type script = func(http.ResponseWriter, modeltest.Request)

// A fixture is a gateway behind a real listener, in front of a scripted upstream.
type fixture struct {
	*gateway.Gateway
	t        testing.TB
	url      string
	ledger   *ledger.Ledger
	memory   *memory.Budget
	upstream *modeltest.Server
}

func start(t testing.TB, play script, adjust ...func(*settings.Gateway)) *fixture {
	t.Setenv("TEST_MODEL_KEY", key+"\r\n")
	f := &fixture{t: t, ledger: ledgertest.Open(t), memory: memory.NewBudget(), upstream: modeltest.Start(t, play)}
	section := settings.DefaultGateway()
	section.Models = []settings.Model{{Alias: "mine", BaseURL: f.upstream.BaseURL, ID: "real-id", KeyEnv: "TEST_MODEL_KEY"}}
	for _, change := range adjust {
		change(&section)
	}
	f.Gateway = gateway.New(gateway.Config{
		Memory: f.memory,
		Ledger: f.ledger, Changes: &notify.Hub{}, Settings: func() settings.Gateway { return section }, Admit: func(string) error { return nil },
	})
	listener, err := httpguard.Listen("api", 0)
	check(t, err)
	listener.Serve(f.Gateway)
	t.Cleanup(func() { listener.Close(); f.Close() })
	f.url = listener.URL() + "/v1"
	return f
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func post(ctx context.Context, url, body, idempotencyKey string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Idempotency-Key", idempotencyKey)
	return http.DefaultClient.Do(request)
}

// open sends a request, and returns once its answer has begun.
func (f *fixture) open(body, idempotencyKey string) *http.Response {
	f.t.Helper()
	response, err := post(f.t.Context(), f.url+"/chat/completions", body, idempotencyKey)
	check(f.t, err)
	return response
}

// want reads the rest of an answer, which must have a status and some texts.
func (f *fixture) want(response *http.Response, status int, texts ...string) string {
	f.t.Helper()
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(f.t, err)
	if response.StatusCode != status || strings.Contains(string(body), "secret") {
		f.t.Errorf("got %d %s, want %d and no key", response.StatusCode, body, status)
	}
	for _, text := range texts {
		if !strings.Contains(string(body), text) {
			f.t.Errorf("%s lacks %s", body, text)
		}
	}
	return string(body)
}

func firstLine(t testing.TB, response *http.Response) string {
	t.Helper()
	line, err := bufio.NewReader(response.Body).ReadString('\n')
	check(t, err)
	return line
}

// outcome waits for the first request's end to be recorded.
func (f *fixture) outcome() ledger.Event {
	f.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if events := ledgertest.Events(f.t, f.ledger, gateway.Finished); len(events) > 0 {
			return events[0]
		}
	}
	f.t.Fatal("no request ended")
	return ledger.Event{}
}

func answer(w http.ResponseWriter, r modeltest.Request) { r.Answer(w, "hello") }

func stall(w http.ResponseWriter, r modeltest.Request) {
	modeltest.Send(w, firstChunk)
	<-r.Context().Done()
}
