package gateway_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"arenabridge/internal/agent/gateway"
	"arenabridge/internal/agent/gateway/modeltest"
	"arenabridge/internal/platform/httpguard"
)

func decoded(t *testing.T, text string) (value map[string]any) {
	t.Helper()
	check(t, json.Unmarshal([]byte(text), &value))
	return value
}

func TestAStreamBecomesTheAnswerThatWasAskedFor(t *testing.T) {
	f := start(t, func(w http.ResponseWriter, r modeltest.Request) {
		r.Streamed = r.Turn > 0
		r.Answer(w, "你好 there", modeltest.Call("a", "read", `{"p":"aa"}`), modeltest.Call("b", "read", `{}`))
	})
	want := decoded(t, f.want(f.open(whole, ""), http.StatusOK))
	delete(want["choices"].([]any)[0].(map[string]any)["message"].(map[string]any), "refusal") // the stream has none
	response := f.open(whole, "")
	if diff := cmp.Diff(want, decoded(t, f.want(response, http.StatusOK))); diff != "" || response.Header.Get("Content-Type") != "application/json" {
		t.Errorf("as %s (-want +got):\n%s", response.Header.Get("Content-Type"), diff)
	}
}

func TestToolCallsAsServersStreamThem(t *testing.T) {
	const want = `"tool_calls":[{"function":{"arguments":"{}","name":"f"},"id":"a"},{"function":{"arguments":"{}","name":"g"},"id":"b"}]`
	for name, calls := range map[string][]string{
		"interleaved":   {`"index":0,"id":"a","function":{"name":"f","arguments":"{"}`, `"index":1,"id":"b","function":{"name":"g","arguments":"{}"}`, `"index":0,"id":"","function":{"arguments":"}"}`},
		"with no index": {`"id":"a","function":{"name":"f","arguments":"{"}`, `"function":{"arguments":"}"}`, `"id":"b","function":{"name":"g","arguments":"{}"}`},
		"all at 0":      {`"index":0,"id":"a","function":{"name":"f","arguments":"{}"}`, `"index":0,"id":"b","function":{"name":"g","arguments":"{}"}`},
		"named again":   {`"index":0,"id":"a","function":{"name":"f","arguments":"{"}`, `"index":0,"id":"a","function":{"name":"f","arguments":"}"}`, `"index":1,"id":"b","function":{"name":"g","arguments":"{}"}`},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, func(w http.ResponseWriter, _ modeltest.Request) {
				w.Header().Set("Content-Type", "application/json") // which is not true
				for _, call := range calls {
					_, _ = fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"role\":\"assistant\",\"tool_calls\":[{%s}]}}]}\n\n: ping\n\n", call)
				}
				_, _ = io.WriteString(w, "data: [DONE]\n\n")
			})
			f.want(f.open(whole, ""), http.StatusOK, want, `"role":"assistant"`)
		})
	}
}

// streamOf answers with these chunks, and no [DONE].
func streamOf(t *testing.T, chunks ...string) *fixture {
	return start(t, func(w http.ResponseWriter, _ modeltest.Request) {
		modeltest.Send(w, "data: "+strings.Join(chunks, "\n\ndata: ")+"\n\n")
	})
}

func TestCallsWithNeitherIdNorIndexStayApart(t *testing.T) {
	f := streamOf(t, `{"choices":[{"finish_reason":"stop","delta":{"tool_calls":[{"id":"","function":{"name":"f","arguments":"{}"}},`+
		`{"id":"","function":{"name":"f","arguments":"{}"}},{"id":"","function":{"name":"g"}},{"function":{"arguments":"{}"}}]}}]}`)
	call := func(name string) string { return `{"function":{"arguments":"{}","name":"` + name + `"},"id":""}` }
	f.want(f.open(whole, ""), http.StatusOK, "["+call("f")+","+call("f")+","+call("g")+"]")
}

func TestAMessageBesideEachDeltaLosesNoText(t *testing.T) {
	f := streamOf(t, `{"choices":[{"delta":{"content":"one "},"message":{"content":"one "}}]}`,
		`{"choices":[{"delta":{"content":"two"},"message":{"content":"one two"},"finish_reason":"stop"}]}`)
	for range 20 { // the members of a chunk are taken in no fixed order
		f.want(f.open(whole, ""), http.StatusOK, `"content":"one two"`)
	}
}

func TestAnOddMemberHidesNoOther(t *testing.T) {
	f := streamOf(t, `{"created":12345678901234567890,"usage":{"prompt_tokens":"many"},"choices":[{"index":"0","delta":{"content":"hi"},"finish_reason":"stop"}]}`)
	f.want(f.open(whole, ""), http.StatusOK, `"content":"hi"`, `"created":12345678901234567890`)
	f = streamOf(t, `{"choices":"none","error":{"message":"overloaded"}}`)
	f.want(f.open(whole, ""), http.StatusBadGateway, "overloaded")
}

func TestAStreamThatFailsIsNeverHalfAnAnswer(t *testing.T) {
	for tail, want := range map[string]string{"": "cut_short", `data: {"error":{"message":"overloaded"}}` + "\n\n": "overloaded"} {
		f := start(t, func(w http.ResponseWriter, _ modeltest.Request) { modeltest.Send(w, firstChunk+tail) })
		f.want(f.open(whole, ""), http.StatusBadGateway, want)
	}
}

func TestTheListenersOwnRefusalsHaveOpenAIsShape(t *testing.T) {
	f := start(t, answer)
	f.want(f.open(strings.Repeat(" ", httpguard.MaxBody+1), ""), http.StatusRequestEntityTooLarge, `"type":"invalid_request_error","param":null`)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, f.url+"/models", nil)
	check(t, err)
	request.Header.Set("Origin", "https://example.com")
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	f.want(response, http.StatusForbidden, `"type":"invalid_request_error","param":null`)
}

func TestACutPromptIsOnTheRecord(t *testing.T) {
	f := start(t, func(w http.ResponseWriter, _ modeltest.Request) {
		_, _ = io.WriteString(w, `{"choices":[],"usage":{"prompt_tokens":4096,"completion_tokens":1}}`)
	})
	cut := 0
	for _, c := range []struct {
		content string
		cut     int
	}{
		{`"` + strings.Repeat("some words ", 1800) + `"`, 0},
		{`"` + strings.Repeat("                x", 2000) + `"`, 0},
		{`[{"type":"image_url","image_url":{"url":"data:image/png;base64,` + strings.Repeat("A", 500_000) + `"}}]`, 0},
		{`"` + strings.Repeat("some words ", 3000) + `"`, 1},
		{`[{"type":"text","text":"` + strings.Repeat("很长的中文", 3000) + `"}]`, 1},
	} {
		f.want(f.open(`{"model":"mine","messages":[{"content":`+c.content+`}]}`, ""), http.StatusOK)
		totals, err := f.Totals(time.Time{})
		if cut += c.cut; err != nil || totals[0].PromptsCut != cut {
			t.Fatalf("after %.40s: got %+v, %v; want %d cut", c.content, totals, err, cut)
		}
	}
}

func TestWhichFailuresPass(t *testing.T) {
	for _, c := range []struct {
		status           int
		retryAfter, body string
		after            time.Duration
		passing          bool
	}{
		{429, "7", "", 7 * time.Second, true},
		{503, time.Now().Add(time.Hour).UTC().Format(http.TimeFormat), "", time.Hour, true},
		{500, "soon", "", 0, true},
		{429, "", `{"error":{"code":"insufficient_quota"}}`, 0, false},
		{401, "", "", 0, false},
	} {
		f := start(t, func(w http.ResponseWriter, _ modeltest.Request) {
			w.Header().Set("Retry-After", c.retryAfter)
			http.Error(w, c.body, c.status)
		})
		_, _, err := f.Complete(t.Context(), gateway.Caller{}, "mine", nil)
		if after, passing := gateway.Passing(err); passing != c.passing || after > c.after || after < c.after*9/10 {
			t.Errorf("%+v: got %v and %v", c, after, passing)
		}
	}
}
