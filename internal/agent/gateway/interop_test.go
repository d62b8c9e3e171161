//go:build interop

package gateway_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"testing"

	"arenabridge/internal/agent/gateway/modeltest"
)

func TestTheOfficialClientCompletesAToolLoop(t *testing.T) {
	f := start(t, func(w http.ResponseWriter, r modeltest.Request) {
		last := r.Messages[len(r.Messages)-1]["content"]
		switch {
		case last == "cut":
			modeltest.Send(w, firstChunk)
		case last == "refuse":
			w.Header().Set("Retry-After", "7")
			http.Error(w, "slow down", http.StatusTooManyRequests)
		case len(r.Messages) == 1:
			r.Answer(w, "", modeltest.Call("a", "add", `{"a":1,"b":2}`), modeltest.Call("b", "add", `{"a":3,"b":4}`))
		case len(r.Messages) == 4:
			r.Answer(w, "", modeltest.Call("c", "add", fmt.Sprintf(`{"a":%v,"b":%v}`, r.Messages[2]["content"], last)))
		default:
			r.Answer(w, fmt.Sprintf("总和是 %v", last))
		}
	})
	if output, err := exec.CommandContext(t.Context(), "node", "testdata/build/client.js", f.url).CombinedOutput(); err != nil {
		t.Fatalf("%v (`build/task gateway:test` builds the client)\n%s", err, output)
	}
	if asked := len(f.upstream.Seen()); asked != 8 {
		t.Errorf("the upstream was asked %d times, want three for each loop and two failures", asked)
	}
}
