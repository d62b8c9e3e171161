package gateway_test

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/agent/gateway/modeltest"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/ledger/ledgertest"
	"arenabridge/internal/platform/settings"
)

func TestOnlyTheModelAndTheKeyAreChanged(t *testing.T) {
	const reply = `{"choices":[{"message":{"reasoning_content":"<private>"}}], "odd":1.50}`
	f := start(t, func(w http.ResponseWriter, _ modeltest.Request) { _, _ = io.WriteString(w, reply) })
	const body = `{ "seed":12345678901234567890, "x":{"model":"m"}, "model" : "MINE", "messages":[{"content":"private \ud83d"}] }`
	if got := f.want(f.open("\ufeff"+body, ""), http.StatusOK); got != reply {
		t.Errorf("the answer became %s", got)
	}
	sent := f.upstream.Seen()[0]
	if sent.Raw != strings.Replace(body, "MINE", "real-id", 1) || sent.Header.Get("Authorization") != "Bearer "+key {
		t.Errorf("the upstream got %s with %v", sent.Raw, sent.Header)
	}
	if e := f.outcome(); e.Model != "mine" || e.Status != "done" || e.InputTokens != nil || e.DurationMS == 0 {
		t.Errorf("recorded %+v", e)
	}
	if all, _ := json.Marshal(ledgertest.Events(t, f.ledger, "")); strings.Contains(string(all), "private") {
		t.Errorf("the ledger holds the conversation: %s", all)
	}
	if totals, err := f.Totals(time.Time{}); err != nil || totals[0].Unmetered != 1 || totals[0].InputTokens != nil {
		t.Errorf("missing usage became %+v, %v", totals, err)
	}
}

func TestEachRequestIsARunOfTheClient(t *testing.T) {
	f := start(t, answer)
	f.want(f.open(whole, ""), http.StatusOK, "hello")
	f.want(f.open(streamed, ""), http.StatusOK, "reasoning_content", "[DONE]")
	runs, err := f.ledger.Runs("", "", 10)
	if err != nil || len(runs) != 2 || runs[0].Owner != ledger.OwnerClient || runs[0].Ended == "" {
		t.Errorf("runs: %+v, %v", runs, err)
	}
	if totals, err := f.Totals(time.Time{}); err != nil || totals[0].Requests != 2 || *totals[0].InputTokens != 14 || *totals[0].OutputTokens != 6 {
		t.Errorf("totals: %+v, %v", totals, err)
	}
}

func TestAStreamFlowsAndEndsWithItsCaller(t *testing.T) {
	f := start(t, stall)
	response := f.open(streamed, "")
	if line := firstLine(t, response); line+"\n" != firstChunk {
		t.Errorf("got %q", line)
	}
	during := f.Relaying()
	response.Body.Close()
	<-f.upstream.Seen()[0].Context().Done()
	if e := f.outcome(); e.Status != "cancelled" {
		t.Errorf("recorded %+v", e)
	}
	if f.Close(); during != 1 || f.Relaying() != 0 {
		t.Errorf("it was counted as %d requests, and then as %d", during, f.Relaying())
	}
}

func TestHowAStreamEnds(t *testing.T) {
	finish := modeltest.Chunk(modeltest.Object{}, "stop")
	for name, c := range map[string]struct{ tail, want string }{
		"done":               {"data: [DONE]\n\n", "[DONE]"},
		"with CRLF":          {": ping\r\n\r\ndata:[DONE]\r\n\r\n", "[DONE]"},
		"finished, no DONE":  {finish, "[DONE]"},
		"cut":                {"", "cut_short"},
		"cut in an event":    {`data: {"choi`, "\n\ndata: {\"error\""},
		"cut in the usage":   {finish + `data: {"usa`, "cut_short"},
		"an error":           {`data: {"error":{"message":"bad ` + key + `"}}` + "\n\ndata: [DONE]\n\n", "bad [key]"},
		"an unwrapped error": {`data: {"object":"error","message":"bad ` + key + `"}` + "\n\ndata: [DONE]\n\n", "bad [key]"},
		"an error field":     {"error: bad " + key + "\n\ndata: [DONE]\n\n", "bad [key]"},
		"an error event":     {"event: error\ndata: bad " + key + "\n\ndata: [DONE]\n\n", "bad [key]"},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, func(w http.ResponseWriter, _ modeltest.Request) { modeltest.Send(w, firstChunk+c.tail) })
			body := f.want(f.open(streamed, ""), http.StatusOK, firstChunk, c.want)
			if clean := c.want == "[DONE]"; strings.Contains(body, "[DONE]") != clean || (f.outcome().Status == "done") != clean {
				t.Errorf("got %s, recorded as %s", body, f.outcome().Status)
			}
		})
	}
}

func TestUpstreamErrorsKeepTheirStatusAndLoseTheKey(t *testing.T) {
	for _, c := range []struct {
		given, status int
		body, want    string
	}{
		{429, 429, `{"error":{"message":"slow","type":"tokens","param":"n","code":"rate"}}`, `{"error":{"message":"slow","type":"tokens","param":"n","code":"rate"}}`},
		{401, 401, `{"error":{"message":"bad sk-upstream\/secret","code":401}}`, `"bad [key]","type":"invalid_request_error","param":null,"code":"401"`},
		{400, 400, `[{"error":{"message":"listed"}}]`, `"message":"listed"`},
		{404, 404, `{"error":"no such model"}`, `"message":"no such model"`},
		{503, 503, "down " + key, `"message":"down [key]","type":"server_error"`},
		{200, 502, `{"error":{"message":"hidden"}}`, `"message":"hidden"`},
		{200, 502, `<html>`, "Check the base URL"},
		{307, 502, ``, "Redirects are not followed"},
	} {
		f := start(t, func(w http.ResponseWriter, _ modeltest.Request) {
			w.Header().Set("Retry-After", "7")
			w.Header().Set("Location", "/v1/chat/completions")
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(c.given)
			_, _ = io.WriteString(w, c.body)
		})
		for _, body := range []string{whole, streamed} {
			response := f.open(body, "")
			f.want(response, c.status, c.want)
			if c.given >= 400 && response.Header.Get("Retry-After") != "7" {
				t.Errorf("%d lost its Retry-After", c.given)
			}
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	f := start(t, answer)
	for _, body := range []string{``, `[]`, `{"model":"mine"`, whole + `x`, `{"model":1}`, `{"model":"mine","model":"b"}`, `{"model":"mine","stream":"yes"}`} {
		f.want(f.open(body, ""), http.StatusBadRequest, "invalid_request_error")
	}
	f.want(f.open(`{"model":"other"}`, ""), http.StatusNotFound, "model_not_found", "one of: mine")
	response, err := post(t.Context(), f.url+"/messages", whole, "")
	check(t, err)
	f.want(response, http.StatusNotFound, "unsupported")
	t.Setenv("TEST_MODEL_KEY", "")
	f.want(f.open(whole, ""), http.StatusServiceUnavailable, "TEST_MODEL_KEY")
	if len(f.upstream.Seen()) > 0 {
		t.Error("a refused request went upstream")
	}
	f = start(t, answer, func(s *settings.Gateway) { s.Models = nil })
	f.want(f.open(whole, ""), http.StatusNotFound, "models add")
}

func TestAPlaceholderKeyIsNotCutOutOfWords(t *testing.T) {
	f := start(t, func(w http.ResponseWriter, _ modeltest.Request) {
		http.Error(w, `{"error":{"code":"context_length_exceeded"}}`, http.StatusBadRequest)
	})
	t.Setenv("TEST_MODEL_KEY", "x")
	f.want(f.open(whole, ""), http.StatusBadRequest, "context_length_exceeded")
}

func TestAnUpstreamThatDoesNotStreamIsNamedAsSuch(t *testing.T) {
	f := start(t, func(w http.ResponseWriter, r modeltest.Request) {
		r.Streamed = false
		r.Answer(w, "all at once")
	})
	f.want(f.open(streamed, ""), http.StatusBadGateway, "no_stream")
}

func TestDeadlines(t *testing.T) {
	mute, err := net.Listen("tcp", "127.0.0.1:0") // it never answers a TLS handshake
	check(t, err)
	defer mute.Close()
	silent := func(_ http.ResponseWriter, r modeltest.Request) { <-r.Context().Done() }
	f := start(t, silent, func(s *settings.Gateway) {
		s.Deadlines.Connect, s.Models[0].BaseURL = 0.05, "https://"+mute.Addr().String()
	})
	f.want(f.open(whole, ""), http.StatusGatewayTimeout, "connect deadline")
	f = start(t, silent, func(s *settings.Gateway) { s.Deadlines.FirstByte = 0.05 })
	f.want(f.open(streamed, ""), http.StatusGatewayTimeout, "first_byte deadline")
	f = start(t, silent, func(s *settings.Gateway) { s.Deadlines.Total = 0.05 })
	f.want(f.open(whole, ""), http.StatusGatewayTimeout, "total deadline")
	f = start(t, stall, func(s *settings.Gateway) { s.Deadlines.Idle = 0.5 })
	f.want(f.open(streamed, ""), http.StatusOK, firstChunk, "idle deadline")
}

func TestAFullQueueAnswers429AndInterruptEndsAll(t *testing.T) {
	f := start(t, stall)
	var running []*http.Response
	for range 128 {
		running = append(running, f.open(streamed, ""))
	}
	late := make(chan *http.Response, 33)
	for range cap(late) {
		go func() {
			response, err := post(t.Context(), f.url+"/chat/completions", streamed, "")
			if err != nil {
				t.Error(err)
			}
			late <- response
		}()
	}
	f.want(<-late, http.StatusTooManyRequests, "rate_limit_error")
	running[0].Body.Close()
	running[0] = <-late // its turn has come
	f.Close()
	for _, response := range running {
		f.want(response, http.StatusOK, "The operator stopped")
	}
	for range cap(late) - 2 {
		response := <-late // refused, unless a turn came an instant before its own interruption
		f.want(response, response.StatusCode, "The operator stopped")
	}
}

func TestARepeatJoinsTheFirstRequest(t *testing.T) {
	release := make(chan struct{})
	f := start(t, func(w http.ResponseWriter, r modeltest.Request) {
		if r.Turn == 0 {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		modeltest.Send(w, firstChunk)
		<-release
		modeltest.Send(w, "data: [DONE]\n\n")
	})
	f.want(f.open(streamed, "k"), http.StatusInternalServerError)
	f.open(streamed, "k").Body.Close()
	joined := f.open(streamed, "k")
	close(release)
	f.want(joined, http.StatusOK, firstChunk+"data: [DONE]")
	f.want(f.open(streamed, "k"), http.StatusOK, firstChunk+"data: [DONE]")
	f.want(f.open(whole, "k"), http.StatusConflict, "Idempotency-Key")
	if asked := len(f.upstream.Seen()); asked != 2 {
		t.Errorf("the upstream was asked %d times, want once for the failure and once more", asked)
	}
}
