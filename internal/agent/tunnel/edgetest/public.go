package edgetest

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/cloudflare/cloudflared/connection"
)

// StatusNoConnector is Cloudflare's answer for a tunnel that has no connector.
const StatusNoConnector = 530

// A Mishap is something that a bad link does to a request.
type Mishap string

// The mishaps. "Before" and "after" are relative to the origin's answer.
const (
	CutBefore   Mishap = "cut before"   // the origin never hears of it
	CutAfter    Mishap = "cut after"    // the origin acts, and its answer is lost
	StallBefore Mishap = "stall before" // it arrives late, even if its sender has given up and sent it again
	StallAfter  Mishap = "stall after"  // the origin acts, and its answer comes late
)

type trouble struct {
	dice  *rand.Rand
	oneIn int
	stall time.Duration
	seen  []Mishap
}

// Disrupt makes one public request in oneIn, on average, meet a [Mishap]. The
// same seed gives the same sequence. A stall lasts as long as stall says. With
// oneIn zero, the link is good again.
func (e *Edge) Disrupt(seed uint64, oneIn int, stall time.Duration) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.trouble.dice = rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // It must repeat.
	e.trouble.oneIn, e.trouble.stall = oneIn, stall
}

// Mishaps returns those that have happened, in order.
func (e *Edge) Mishaps() []Mishap {
	e.mu.Lock()
	defer e.mu.Unlock()
	return append([]Mishap(nil), e.trouble.seen...)
}

func (e *Edge) roll() (Mishap, time.Duration) {
	e.mu.Lock()
	defer e.mu.Unlock()
	t := &e.trouble
	if t.oneIn == 0 || t.dice.IntN(t.oneIn) != 0 {
		return "", 0
	}
	mishap := []Mishap{CutBefore, CutAfter, StallBefore, StallAfter}[t.dice.IntN(4)]
	t.seen = append(t.seen, mishap)
	return mishap, t.stall
}

// servePublic answers at a tunnel's public address. It buffers both bodies, as
// a quick tunnel may.
func (e *Edge) servePublic(s *site, w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	mishap, stall := e.roll()
	if err != nil || mishap == CutBefore {
		panic(http.ErrAbortHandler)
	}

	ctx, cancel := context.WithCancel(e.t.Context())
	defer cancel()
	if mishap == StallBefore {
		pause(ctx, stall)
	} else {
		defer context.AfterFunc(r.Context(), cancel)()
	}
	status, answer := e.forward(s, outbound(ctx, r, body), w.Header())
	if mishap == CutAfter {
		panic(http.ErrAbortHandler)
	}
	if mishap == StallAfter {
		pause(ctx, stall)
	}
	w.WriteHeader(status)
	_, _ = w.Write(answer)
}

// outbound is r as Cloudflare passes it on: with its Host, and word of its sender.
func outbound(ctx context.Context, r *http.Request, body []byte) *http.Request {
	out := r.Clone(ctx)
	out.RequestURI, out.URL.Scheme, out.URL.Host = "", "https", r.Host
	out.Body, out.ContentLength, out.TransferEncoding, out.Close = http.NoBody, int64(len(body)), nil, false
	if len(body) > 0 {
		out.Body = io.NopCloser(bytes.NewReader(body))
	}
	for name := range out.Header {
		if strings.HasPrefix(name, "Cf-") || name == "Connection" || name == "Upgrade" || name == "Expect" {
			delete(out.Header, name)
		}
	}
	out.Header.Set("Cf-Connecting-Ip", "127.0.0.1")
	out.Header.Set("X-Forwarded-For", "127.0.0.1")
	out.Header.Set("X-Forwarded-Proto", "http")
	return out
}

// forward sends a request through the site's connector, and copies the
// origin's headers into header.
func (e *Edge) forward(s *site, r *http.Request, header http.Header) (status int, body []byte) {
	e.mu.Lock()
	l := s.link
	e.mu.Unlock()
	if l == nil {
		return StatusNoConnector, []byte("error code: 1033")
	}
	badGateway := []byte("error code: 502")
	response, err := l.client.RoundTrip(r)
	if err != nil {
		return http.StatusBadGateway, badGateway
	}
	defer func() { _ = response.Body.Close() }()
	if body, err = io.ReadAll(response.Body); err != nil {
		return http.StatusBadGateway, badGateway
	}
	fields, err := connection.DeserializeHeaders(response.Header.Get(connection.ResponseUserHeaders))
	if err != nil {
		return http.StatusBadGateway, badGateway
	}
	for _, field := range fields {
		header.Add(field.Name, field.Value)
	}
	return response.StatusCode, body
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
