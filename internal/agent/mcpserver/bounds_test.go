package mcpserver

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/tools"
)

func TestManyTinyValuesAreRefusedUndecoded(t *testing.T) {
	c := newFixture(t).caller(access.TierAsk)
	for name, body := range map[string]string{
		"a batch":   "[" + strings.Repeat("0,", 500_000) + "0]",
		"a version": `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":[` + strings.Repeat("{},", 300_000) + `0]}}`,
		"metadata":  legacyCall("echo", `{},"_meta":{"x":[`+strings.Repeat(`{"":0},`, 30_000)+`0]}`),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := c.post(body)
		runtime.ReadMemStats(&after)
		if cost := (after.TotalAlloc - before.TotalAlloc) / uint64(len(body)); got.Code/100 != 4 || cost > 12 {
			t.Errorf("%s: got %d at %d bytes of memory for each one sent, want a refusal at 12 or less", name, got.Code, cost)
		}
	}
}

// A wordyGate answers every call with so many bytes.
type wordyGate struct {
	Gate
	bytes int
}

func (g wordyGate) Call(ctx context.Context, request tools.Request) tools.Result {
	g.Gate.Call(ctx, request)
	return tools.Result{Content: tools.Text(strings.Repeat("x", g.bytes))}
}

func TestABatchStopsOnceItsAnswersAreLarge(t *testing.T) {
	f := newFixture(t)
	f.server = New(wordyGate{f.gate, 1 << 20}, "")
	c := f.caller(access.TierAsk)
	c = c.with("Mcp-Session-Id: " + c.post(hello("2025-03-26")).Header().Get("Mcp-Session-Id"))
	got := c.post("[" + strings.Repeat(legacyCall("echo", "{}")+",", 4) + ping + "]").Body.String()
	if made, refused := len(f.gate.calls), strings.Count(got, "Send it again by itself"); made != 2 || refused != 3 {
		t.Errorf("got %d calls made and %d refused, want 2 and 3", made, refused)
	}
}

// A deafClient reads nothing, so a write to it lasts until its deadline.
type deafClient struct {
	*httptest.ResponseRecorder
	deadline *time.Timer
}

func (d deafClient) SetWriteDeadline(at time.Time) error {
	d.deadline.Reset(time.Until(at))
	return nil
}

func (d deafClient) Write([]byte) (int, error) {
	<-d.deadline.C
	return 0, os.ErrDeadlineExceeded
}

// neverRead makes a call whose answer is not read. The channel closes once the server has let go of that.
func (c caller) neverRead() <-chan struct{} {
	request := httptest.NewRequestWithContext(access.NewContext(c.t.Context(), c.grant), http.MethodPost, "/mcp", strings.NewReader(legacyCall("echo", "{}")))
	request.Header.Set("Content-Type", "application/json")
	done := make(chan struct{})
	go func() {
		defer close(done)
		c.server.ServeHTTP(deafClient{httptest.NewRecorder(), time.NewTimer(24 * time.Hour)}, request)
	}()
	synctest.Wait()
	return done
}

func TestAnswersThatNobodyReadsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.server = New(wordyGate{f.gate, 13 << 20}, "")
		deaf, other := f.caller(access.TierAsk), f.caller(access.TierAsk)
		var answers []<-chan struct{}
		wantHeld := func(when, want string) {
			t.Helper()
			synctest.Wait()
			var held []int
			for i, done := range answers {
				select {
				case <-done:
				default:
					held = append(held, i)
				}
			}
			if got := fmt.Sprint(held); got != want {
				t.Errorf("%s: got the answers %s held, want %s", when, got, want)
			}
		}
		answers = append(answers, deaf.neverRead(), deaf.neverRead())
		f.expect(deaf.post(ping), http.StatusTooManyRequests, "in 5 seconds")
		f.expect(other.post(ping), http.StatusOK, "")
		answers = append(answers, other.neverRead(), other.neverRead())
		wantHeld("past the limit", "[1 2 3]")
		time.Sleep(time.Hour)
		wantHeld("much later", "[]")
		f.expect(deaf.post(ping), http.StatusOK, "")
		time.Sleep(24 * time.Hour)
	})
}
