package gateway_test

import (
	"io"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/agent/gateway/modeltest"
)

// BenchmarkFirstToken times a 32 KiB prompt's first token, directly and through the gateway in turn.
func BenchmarkFirstToken(b *testing.B) {
	f := start(b, answer)
	body := `{"model":"mine","stream":true,"messages":[{"role":"user","content":"` + strings.Repeat("word", 8<<10) + `"}]}`
	measure := func(base string) time.Duration {
		began := time.Now()
		response, err := post(b.Context(), base+"/chat/completions", body, "")
		check(b, err)
		firstLine(b, response)
		taken := time.Since(began)
		f.want(response, http.StatusOK)
		return taken
	}
	var added []time.Duration
	for b.Loop() {
		added = append(added, measure(f.url)-measure(f.upstream.BaseURL))
	}
	slices.Sort(added)
	b.ReportMetric(added[len(added)/2].Seconds()*1000, "added-ms-p50")
	b.ReportMetric(added[len(added)*95/100].Seconds()*1000, "added-ms-p95")
}

// BenchmarkHundredStreams reports the live heap, callers' and upstream's
// included, with 100 streams open: after their first chunk, and after all.
func BenchmarkHundredStreams(b *testing.B) {
	f := start(b, func(w http.ResponseWriter, r modeltest.Request) {
		for r.Context().Err() == nil {
			modeltest.Send(w, strings.Repeat(firstChunk, 16))
			time.Sleep(10 * time.Millisecond) // a model's pace
		}
	})
	var streams []*http.Response
	for range 100 {
		response := f.open(streamed, "")
		defer response.Body.Close()
		streams = append(streams, response)
	}
	before, relayed := liveHeap(), int64(0)
	for b.Loop() {
		for _, stream := range streams {
			n, err := io.CopyN(io.Discard, stream.Body, int64(16*len(firstChunk)))
			check(b, err)
			relayed += n
		}
	}
	b.ReportMetric(before, "MB-at-start")
	b.ReportMetric(liveHeap(), "MB-at-end")
	b.ReportMetric(float64(relayed)/1e6, "MB-relayed")
}

func liveHeap() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}
