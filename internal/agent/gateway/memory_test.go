package gateway_test

import (
	"net/http"
	"strings"
	"testing"

	"arenabridge/internal/agent/gateway/modeltest"
	"arenabridge/internal/platform/settings"
)

func TestALargeAnswerThatIsStreamedUnaskedWaitsItsTurnToo(t *testing.T) {
	f := start(t, func(w http.ResponseWriter, _ modeltest.Request) {
		for range 48 {
			modeltest.Send(w, modeltest.Chunk(modeltest.Object{"content": strings.Repeat("x", 64<<10)}, nil))
		}
		modeltest.Send(w, modeltest.Chunk(nil, "stop"))
	}, func(g *settings.Gateway) { g.Deadlines.Total = 1 })
	other := f.memory.Claim(0)
	defer other.Close()
	check(t, other.Grow(t.Context(), 100<<20))
	f.want(f.open(`{"model":"mine","messages":[]}`, ""), http.StatusGatewayTimeout, "total")
}

func TestALargeAnswerWaitsItsTurnForMemory(t *testing.T) {
	f := start(t, func(w http.ResponseWriter, r modeltest.Request) { r.Answer(w, strings.Repeat("x", 3<<20)) },
		func(g *settings.Gateway) { g.Deadlines.Total = 0.5 })
	other := f.memory.Claim(0)
	defer other.Close()
	check(t, other.Grow(t.Context(), 100<<20))
	f.want(f.open(`{"model":"mine","messages":[]}`, ""), http.StatusGatewayTimeout, "total")
}
