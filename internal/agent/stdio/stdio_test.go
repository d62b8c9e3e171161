package stdio

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
)

// These tests put the relay before listeners that misbehave. Those in
// internal/tests/interop put it before a real bridge.

const listRequest = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

func serving(t *testing.T, handler http.HandlerFunc) func(context.Context) (Target, error) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return func(context.Context) (Target, error) { return Target{URL: server.URL, Token: "secret"}, nil }
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func neverAnswering(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

// relayAll sends input and, as a client would, keeps its pipe open until an answer comes.
func relayAll(t *testing.T, input string, locate func(context.Context) (Target, error)) (stdout, stderr string, err error) {
	t.Helper()
	rest, pipe := io.Pipe()
	out, log := &closingWriter{closes: pipe}, &strings.Builder{}
	err = Run(t.Context(), io.MultiReader(strings.NewReader(input+"\n"), rest), out, log, locate)
	return out.String(), log.String(), err
}

type closingWriter struct {
	strings.Builder

	closes io.Closer
}

func (w *closingWriter) Write(line []byte) (int, error) {
	defer w.closes.Close()
	return w.Builder.Write(line)
}

func TestTheLastLineNeedsNoNewline(t *testing.T) {
	var got []string
	for next, err := range lines(t.Context(), strings.NewReader("one\n\ntwo")) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, string(next.text))
	}
	if !slices.Equal(got, []string{"one", "two"}) {
		t.Errorf("got %q", got)
	}
}

func TestEachRequestGetsOneLine(t *testing.T) {
	const result = `{"jsonrpc":"2.0","id":1,"result":{}}`
	filler := strings.Repeat("x", maxLine)
	ok := answering(http.StatusOK, "{\n\"jsonrpc\": \"2.0\",\n\"id\": 1, \"result\": {}}\n")
	for name, test := range map[string]struct {
		input  string
		listen http.HandlerFunc
		want   string
	}{
		"as PowerShell pipes it": {"\uFEFF" + listRequest + "\r\n\r\n", ok, result},
		"a batch":                {"[" + listRequest + "]", answering(http.StatusOK, "[ "+result+" ]"), "[" + result + "]"},
		"not JSON":               {"hello\n", ok, `"id":null,"error":{"code":-32700`},
		"overlong, id first":     {`{"jsonrpc":"2.0","id":4,"params":{"id":5,"a":"` + filler + `"}}`, ok, `"id":4,"error"`},
		"overlong, id last":      {`{"method":"m","params":{"a":"` + filler + filler + `","id":5},"id":"z","jsonrpc":"2.0"}`, ok, `"id":"z","error"`},
		"overlong, no id":        {`{"params":{"id":5,"a":"` + filler + `","id":6}}`, ok, `"id":null,"error"`},
		"an error with no id": {
			listRequest, answering(http.StatusBadRequest, `{"jsonrpc":"2.0","error":{"code":-32700,"message":"Bad."}}`),
			`"id":1,"error":{"code":-32700,"message":"Bad."}`,
		},
		"a refusal by the listener": {listRequest, func(w http.ResponseWriter, _ *http.Request) {
			httpguard.WriteError(w, fault.Newf(fault.Unavailable, "Stopped.").Hintf("Resume."))
		}, `"message":"Stopped. Resume.","data":{"arenabridge":{"code":"unavailable"}}`},
		"another program on the port": {listRequest, answering(http.StatusOK, "<html>"), "not in MCP"},
	} {
		t.Run(name, func(t *testing.T) {
			got, _, err := relayAll(t, test.input, serving(t, test.listen))
			if err != nil || strings.Count(got, "\n") != 1 || !strings.Contains(got, test.want) {
				t.Errorf("got %.300q, %v; want one line with %s", got, err, test.want)
			}
		})
	}
}

func TestWithNoBridgeItSaysSoEverywhere(t *testing.T) {
	missing := fault.Newf(fault.Unavailable, "No bridge is running.")
	stdout, stderr, err := relayAll(t, listRequest, func(context.Context) (Target, error) { return Target{}, missing })
	if !errors.Is(err, missing) || strings.Count(stderr, missing.Message) != 1 ||
		!strings.Contains(stdout, `"id":1,"error"`) || !strings.Contains(stdout, missing.Message) {
		t.Errorf("stdout %q, stderr %q, error %v", stdout, stderr, err)
	}
}

func TestARequestThatMayHaveArrivedIsNotSentAgain(t *testing.T) {
	var arrivals atomic.Int32
	stdout, _, _ := relayAll(t, listRequest, serving(t, func(http.ResponseWriter, *http.Request) {
		arrivals.Add(1)
		panic(http.ErrAbortHandler)
	}))
	if arrivals.Load() != 1 || !strings.Contains(stdout, "may have taken effect") {
		t.Errorf("it arrived %d times, and the client heard %q", arrivals.Load(), stdout)
	}
}

func TestRequestsInFlightAreBoundedAndEndWithTheInput(t *testing.T) {
	var input strings.Builder
	for id := range maxInFlight + 1 {
		fmt.Fprintf(&input, `{"jsonrpc":"2.0","id":%d,"method":"tools/call"}`+"\n", id)
	}
	stdout, stderr, err := relayAll(t, input.String(), serving(t, neverAnswering))
	busy, rest, _ := strings.Cut(stdout, "\n")
	if err != nil || !strings.Contains(busy, fmt.Sprintf(`"id":%d,"error"`, maxInFlight)) || !strings.Contains(stderr, errAbandoned.Message) {
		t.Errorf("first %q, stderr %q, error %v", busy, stderr, err)
	}
	for id := range maxInFlight {
		if want := fmt.Sprintf(`"id":%d,"error":{"code":-32603,"message":"%s`, id, errAbandoned.Message); strings.Count(rest, want) != 1 {
			t.Fatalf("request %d was not answered once in %q", id, rest)
		}
	}
}

func TestAStoppedRelayAnswersAllButWhatTheClientCancelled(t *testing.T) {
	const input = listRequest + `
{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}
[{"jsonrpc":"2.0","id":2,"method":"last"},{"jsonrpc":"2.0","method":"note"},{"jsonrpc":"2.0","id":3,"method":"ping"}]
`
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	locate := serving(t, func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); {
		case strings.Contains(string(body), "cancelled"):
			w.WriteHeader(http.StatusAccepted)
			return
		case strings.Contains(string(body), "last"):
			stop()
		}
		<-r.Context().Done()
	})
	var stdout strings.Builder
	err := Run(ctx, strings.NewReader(input), &stdout, io.Discard, locate)
	var answers []struct{ ID int }
	if err != nil || json.Unmarshal([]byte(stdout.String()), &answers) != nil || !slices.Equal(answers, []struct{ ID int }{{2}, {3}}) {
		t.Errorf("got %q, %v", stdout.String(), err)
	}
}

func TestItEndsWithEitherPipeOrItsContext(t *testing.T) {
	locate := serving(t, answering(http.StatusOK, `{"jsonrpc":"2.0","id":1,"result":{}}`))
	silent, open := io.Pipe()
	defer open.Close()
	gone, broken := io.Pipe()
	_ = gone.Close()
	if err := Run(t.Context(), io.MultiReader(strings.NewReader(listRequest+"\n"), silent), broken, io.Discard, locate); !errors.Is(err, errPipe) {
		t.Errorf("with stdout broken: %v", err)
	}
	if err := Run(t.Context(), iotest.ErrReader(io.ErrNoProgress), io.Discard, io.Discard, locate); !errors.Is(err, errPipe) {
		t.Errorf("with stdin broken: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Run(ctx, silent, io.Discard, io.Discard, locate); err != nil {
		t.Errorf("when cancelled: %v", err)
	}
}
