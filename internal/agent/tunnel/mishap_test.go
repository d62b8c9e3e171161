package tunnel_test

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/agent/tunnel/edgetest"
)

// Tests of exactly-once delivery are only as good as the stand-in's mishaps.
func TestMishapsDoWhatTheySay(t *testing.T) {
	t.Parallel()
	const stall = 30 * time.Millisecond
	var arrivals sync.Map
	edge := edgetest.Start(t)
	origin := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if _, again := arrivals.Swap(r.URL.Path, time.Now()); again {
			t.Errorf("%s arrived twice", r.URL.Path)
		}
	})
	url := start(t, tunnel.Config{Edge: edge.Config(), Origin: origin}).until(tunnel.Online).URL

	const n = 40
	for i := range 2 * n {
		if i%n == 0 {
			edge.Disrupt(1, 2, stall)
		}
		path, before, sent := "/"+strconv.Itoa(i), len(edge.Mishaps()), time.Now()
		status, _ := post(t, url+path, "once")
		var mishap edgetest.Mishap
		if all := edge.Mishaps(); len(all) > before {
			mishap = all[before]
		}
		value, arrived := arrivals.Load(path)
		at, _ := value.(time.Time)
		answered := status == http.StatusOK
		if !map[edgetest.Mishap]bool{
			"":                   arrived && answered,
			edgetest.CutBefore:   !arrived && !answered,
			edgetest.CutAfter:    arrived && !answered,
			edgetest.StallBefore: arrived && answered && at.Sub(sent) >= stall/2,
			edgetest.StallAfter:  arrived && answered && time.Since(at) >= stall/2,
		}[mishap] {
			t.Errorf("request %d met %q: arrived %v, status %d", i, mishap, arrived, status)
		}
	}

	all := edge.Mishaps()
	if !slices.Equal(all[:len(all)/2], all[len(all)/2:]) {
		t.Errorf("one seed gave two sequences: %q", all)
	}
	if kinds := slices.Compact(slices.Sorted(slices.Values(all))); len(kinds) != 4 {
		t.Errorf("only %q happened", kinds)
	}
}

func TestSenderWhoGivesUpIsNoticedByTheOrigin(t *testing.T) {
	t.Parallel()
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	noticed := make(chan bool, 1)
	origin := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		giveUp()
		select {
		case <-r.Context().Done():
			noticed <- true
		case <-time.After(time.Minute):
			noticed <- false
		}
	})
	url := start(t, tunnel.Config{Edge: edgetest.Start(t).Config(), Origin: origin}).until(tunnel.Online).URL
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	if response, err := http.DefaultClient.Do(request); err == nil {
		_ = response.Body.Close()
		t.Fatalf("got %s", response.Status)
	}
	if !<-noticed {
		t.Error("the origin's request went on")
	}
}
