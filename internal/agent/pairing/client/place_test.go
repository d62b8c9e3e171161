package client_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"arenabridge/internal/agent/pairing/client"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/proxy/proxytest"
)

// patient is a client that sends no call again merely because the machine is busy.
var patient = bytes.Replace(client.Source, []byte("STALL = 3.0"), []byte("STALL = 20.0"), 1)

func TestMain(m *testing.M) { hosttest.Main(m) }

func TestTheTokenMovesOnlyToTheSameBridge(t *testing.T) {
	agent, h := newShell(t), hosttest.Start(t, hosttest.Files{"a.txt": "still here\n"})
	paired := h.Pair("code")
	agent.write(".arenabridge-client/grant.json", fmt.Appendf(nil, `{"url":"http://%s","token":%q}`, proxytest.FreeAddress(t), paired.Token))
	h.Restart()
	opened, err := h.Operator.Connect(operator.ConnectRequest{Readmit: true, Confirm: true})
	hosttest.Check(t, err)

	// It passes each request on to the real bridge, and so has real proofs to show.
	bridge, _ := url.Parse(opened.ListenURL)
	forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(bridge) }}
	relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if whole, _ := httputil.DumpRequest(r, true); bytes.Contains(whole, []byte(paired.Token)) {
			t.Error("the token went to a stranger")
		}
		forward.ServeHTTP(w, r)
	}))
	defer relay.Close()
	agent.expect(1, "did not prove", "move", relay.URL)
	agent.expect(1, "did not prove", "move", newLink(t).URL)
	agent.expect(1, "no live grant", "move", hosttest.Start(t, nil).Invite(operator.PairRequest{Tier: "ask"}).PublicURL)

	agent.expect(0, "Moved", "move", opened.PublicURL+"/mcp")
	agent.expect(0, "still here", "read", "a.txt")
	said := agent.expect(3, "Go on with `wait act_", "call", "write_file", `{"path": "b.txt", "content": "b", "wait": 0}`)
	if strings.Contains(said, "wait_for") {
		t.Errorf("it names a tool, and not its own command: %s", said)
	}
	hosttest.Check(t, h.Operator.Revoke(paired.GrantID))
	agent.expect(1, "The operator revoked", "ls")
}

func TestAnAddressThatIsGoneIsToldFromABadLink(t *testing.T) {
	for name, c := range map[string]struct {
		url  func(*testing.T) string
		want string
	}{
		"nothing listens": {func(t *testing.T) string { return "http://" + proxytest.FreeAddress(t) }, "press Continue"},
		"no tunnel": {func(t *testing.T) string {
			return newLink(t, slices.Repeat([]http.HandlerFunc{status(530)}, 20)...).URL
		}, "`move URL`"},
		"a bad link": {func(t *testing.T) string { return newLink(t, slices.Repeat([]http.HandlerFunc{cut}, 20)...).URL }, "The link to"},
	} {
		t.Run(name, func(t *testing.T) { newShell(t).impatient().pairedWith(c.url(t)).expect(1, c.want, "ls") })
	}
}

func TestACertificateErrorIsFinal(t *testing.T) {
	agent := newShell(t)
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.StartTLS()
	defer server.Close()
	agent.pairedWith(server.URL).write("client.py", patient)
	if agent.expect(1, "certificate", "ls"); connections.Load() != 1 {
		t.Errorf("it tried %d times, want once", connections.Load())
	}
}

func TestALongWaitIsMadeOfSeveral(t *testing.T) {
	answer := func(hold time.Duration, status string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(hold)
			_ = json.NewEncoder(w).Encode(hosttest.Args{"result": hosttest.Args{
				"content": []any{hosttest.Args{"text": "it is " + status}}, "_meta": hosttest.Args{"arenabridge": hosttest.Args{"id": "act_1", "status": status}},
			}})
		}
	}
	agent := newShell(t)
	// The bridge's longest wait is made a quarter of a second, to which the client allows a second's slack.
	agent.write("client.py", bytes.Replace(patient, []byte("LONGEST_WAIT = 25"), []byte("LONGEST_WAIT = 1.25"), 1))
	held := answer(300*time.Millisecond, "pending")
	agent.pairedWith(newLink(t, held, held, answer(0, "done")).URL).expect(0, "it is pending\nit is done", "run", "make", "--wait", "60")
	agent.pairedWith(newLink(t, held).URL).expect(3, "it is pending", "wait", "act_1")

	agent.write("client.py", patient) // an answer that comes early has something to say
	agent.pairedWith(newLink(t, held).URL).expect(3, "it is pending", "wait", "act_1", "--wait", "60")
}
