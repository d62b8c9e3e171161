package mcpserver

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/ledger"
)

const cancelSeven = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`

// start sends a request in the background. Calling drop closes its connection.
func (c caller) start(body string) (answer <-chan *httptest.ResponseRecorder, drop func()) {
	ctx, drop := context.WithCancel(c.t.Context())
	answered := make(chan *httptest.ResponseRecorder, 1)
	go func() { answered <- c.send(ctx, http.MethodPost, body) }()
	synctest.Wait()
	return answered, drop
}

func (f *fixture) expectBlocked(want int, when string) {
	f.t.Helper()
	synctest.Wait()
	if f.gate.blocked != want {
		f.t.Fatalf("%s: %d calls are running, want %d", when, f.gate.blocked, want)
	}
}

func TestOnlyItsOwnConnectionCancelsAModernCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		owner, other := f.caller(access.TierExec), f.caller(access.TierExec)
		_, drop := owner.modern("block").start(modernCall("block", "{}"))
		withMeta := strings.Replace(cancelSeven, "7", "7,"+modernMeta, 1)
		for _, c := range []caller{owner, other} {
			// A notification's Mcp-Method may lie, so only the body can be trusted.
			f.expect(c.modern("block").post(cancelSeven), http.StatusAccepted, "")
			f.expect(c.post(withMeta), http.StatusAccepted, "")
			f.expect(c.post(cancelSeven), http.StatusAccepted, "")
			f.expect(c.inSession().post(cancelSeven), http.StatusAccepted, "")
			f.expect(c.modern("echo").post(modernCall("echo", "{}")), http.StatusOK, "")
		}
		f.expectBlocked(1, "after notifications and calls with its id")
		drop()
		f.expectBlocked(0, "after its connection closed")
	})
}

func TestOnlyItsOwnSessionCancelsALegacyCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		grant := f.caller(access.TierExec)
		owner, stranger := grant.inSession(), f.caller(access.TierExec)
		answer, drop := owner.start(legacyCall("block", "{}"))
		drop()
		f.expectBlocked(1, "after its connection closed")

		f.expect(stranger.with(owner.headers...).post(cancelSeven), http.StatusNotFound, "")
		stranger.inSession().post(cancelSeven)
		grant.inSession().post(cancelSeven)
		owner.modern("block").post(cancelSeven)
		owner.post(strings.Replace(cancelSeven, "7", `"7"`, 1))
		f.expectBlocked(1, "after cancellations of other requests")

		owner.post(cancelSeven)
		f.expect(<-answer, http.StatusOK, `"status":"cancelled"`)
	})
}

func TestCallsEndWithWhatTheyBelongTo(t *testing.T) {
	for name, end := range map[string]func(caller){
		"grant":   func(c caller) { c.registry.End(c.grant, ledger.ByBridge, "revoked") },
		"server":  func(c caller) { c.server.Close() },
		"session": func(c caller) { c.expect(c.send(c.t.Context(), http.MethodDelete, ""), http.StatusOK, "") },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c := newFixture(t).caller(access.TierExec).inSession()
				c.start(legacyCall("block", "{}"))
				c.expectBlocked(1, "at first")
				end(c)
				c.expectBlocked(0, "at its end")
			})
		})
	}
}

func TestASessionBelongsToOneGrant(t *testing.T) {
	f := newFixture(t)
	owner := f.caller(access.TierAsk).inSession()
	stranger := f.caller(access.TierExec).with(owner.headers...)
	f.expect(stranger.post(ping), http.StatusNotFound, "initialize")
	f.expect(stranger.send(t.Context(), http.MethodDelete, ""), http.StatusNotFound, "")
	f.expect(owner.with("Mcp-Session-Id: mcp-session-00000000-0000-4000-8000-000000000000").post(ping), http.StatusNotFound, "")
	f.expect(owner.post(ping), http.StatusOK, `"result"`)
}

func TestASessionExpiresWhenIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newFixture(t).caller(access.TierAsk).inSession()
		for range 2 {
			time.Sleep(sessionIdle - time.Second)
			c.expect(c.post(ping), http.StatusOK, `"result"`)
		}
		time.Sleep(sessionIdle + time.Second)
		c.expect(c.post(ping), http.StatusNotFound, "initialize")
	})
}

func TestSessionsAreBoundedForEachGrant(t *testing.T) {
	f := newFixture(t)
	bystander, greedy := f.caller(access.TierAsk).inSession(), f.caller(access.TierAsk)
	active, idle := greedy.inSession(), greedy.inSession()
	for range maxSessions - 1 {
		active.post(ping)
		greedy.inSession()
	}
	f.expect(idle.post(ping), http.StatusNotFound, "")
	f.expect(active.post(ping), http.StatusOK, "")
	f.expect(bystander.post(ping), http.StatusOK, "")
}

func TestAnOlderClientMaySkipTheHandshake(t *testing.T) {
	c := newFixture(t).caller(access.TierAsk)
	c.expect(c.post(legacyCall("echo", "{}")), http.StatusOK, `"result"`) // with no session
	c = c.with("Mcp-Session-Id: " + c.post(hello("2025-11-25")).Header().Get("Mcp-Session-Id"))
	c.expect(c.post(legacyCall("echo", "{}")), http.StatusOK, `"result"`) // before initialized
	if got := len(c.gate.calls); got != 2 {
		t.Errorf("%d calls reached the gate, want 2", got)
	}
}

func TestEveryCallReachesTheGateUnchanged(t *testing.T) {
	f := newFixture(t)
	reader := f.caller(access.TierAsk)
	const arguments = `{"big":12345678901234567890,"limit":"5","名":[1.0]}`
	for _, tool := range []string{"echo", "unknown", anyTool} {
		f.gate.calls = nil
		reader.modern(tool).with("Idempotency-Key: k").post(modernCall(tool, arguments))
		reader.inSession().with("Idempotency-Key: k").post(legacyCall(tool, arguments))
		if len(f.gate.calls) != 2 {
			t.Fatalf("%s: the gate saw %d calls of 2", tool, len(f.gate.calls))
		}
		for _, got := range f.gate.calls {
			if got.Grant != reader.grant || got.Tool != tool || string(got.Arguments) != arguments || got.IdempotencyKey != "k" {
				t.Errorf("%s: the gate saw %+v", tool, got)
			}
		}
	}
}

func TestTheListFollowsTheGrant(t *testing.T) {
	f := newFixture(t)
	for tier, want := range map[access.Tier]bool{access.TierAsk: false, access.TierExec: true} {
		listed := f.caller(tier).inSession().post(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).Body.String()
		if strings.Contains(listed, `"block"`) != want || !strings.Contains(listed, `"echo"`) {
			t.Errorf("%s lists %s", tier, listed)
		}
	}
}

// mcp-go's own handler would refuse a tunnel's Host and a body over 4 MiB, and
// would accept any Origin.
func TestHTTPGuardAloneJudgesHostOriginAndSize(t *testing.T) {
	c := newFixture(t).caller(access.TierAsk)
	listener, err := httpguard.Listen("remote", 0)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	listener.AllowOrigin("https://tunnel.example")
	listener.Serve(httpguard.Authenticate(func(ctx context.Context, _ string) (context.Context, error) {
		return access.NewContext(ctx, c.grant), nil
	}, c.server))

	for _, test := range []struct {
		host, origin string
		size, want   int
	}{
		{"tunnel.example", "https://tunnel.example", httpguard.MaxBody - 1024, http.StatusOK},
		{"tunnel.example", "https://tunnel.example", httpguard.MaxBody, http.StatusRequestEntityTooLarge},
		{"tunnel.example", "https://other.example", 0, http.StatusForbidden},
		{"other.example", "https://tunnel.example", 0, http.StatusForbidden},
	} {
		body := modernCall("echo", `{"text":"`+strings.Repeat("x", test.size)+`"}`)
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, listener.URL(), strings.NewReader(body))
		request.Host, request.ContentLength = test.host, -1 // unannounced, so the limit is met while reading
		request.Header = http.Header{
			"Origin": {test.origin}, "Content-Type": {"application/json"},
			"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {"echo"},
		}
		got, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = got.Body.Close()
		if got.StatusCode != test.want {
			t.Errorf("%+v: got %d", test, got.StatusCode)
		}
	}
}
