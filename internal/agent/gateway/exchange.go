package gateway

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"slices"
	"strings"
	"sync"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/platform/settings"
)

// maxAnswer bounds whatever is held whole: an answer, one event of a stream, or a stream kept for repeats.
const maxAnswer = 32 << 20

// answerCost is about how many bytes of memory each byte of those takes.
const answerCost = 4

// An exchange is one request to an upstream, and its answer.
type exchange struct {
	request
	deadlines settings.Deadlines
	emit      func([]byte) error
	claim     *memory.Claim // for the answer, or the event that is being read

	key      string
	usage    Usage
	gathered int // bytes of a stream that are kept, to be given as one answer
}

// ask waits for a turn and asks the upstream. It emits all of the answer but its last part, which it returns.
func (g *Gateway) ask(ctx context.Context, x *exchange) (last []byte, err error) {
	if x.key, err = g.key(x.model); err != nil {
		return nil, err
	}
	if err := g.queue.enter(ctx); err != nil {
		return nil, err
	}
	defer g.queue.leave()

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	total, step := &watchdog{host: x.model.Host(), cancel: cancel}, &watchdog{host: x.model.Host(), cancel: cancel}
	defer total.rest()
	defer step.rest()
	total.watch("total", x.deadlines.Total)
	step.watch("connect", x.deadlines.Connect)
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { step.watch("first_byte", x.deadlines.FirstByte) },
	})
	if last, err = x.send(traced, g.upstream, step); err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return last, err
}

func (x *exchange) send(ctx context.Context, upstream http.RoundTripper, step *watchdog) ([]byte, error) {
	outgoing, err := http.NewRequestWithContext(ctx, http.MethodPost, x.model.BaseURL+"/chat/completions", bytes.NewReader(x.body))
	if err != nil {
		return nil, err
	}
	outgoing.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"ArenaBridge"}}
	if x.key != "" {
		outgoing.Header.Set("Authorization", "Bearer "+x.key)
	}
	response, err := upstream.RoundTrip(outgoing)
	if err != nil {
		return nil, errUnreachable.With("host", x.model.Host()).Because(fault.Retold(err, x.redact(err.Error())))
	}
	defer response.Body.Close()
	body := bufio.NewReader(memory.Charged(memory.NewContext(ctx, x.claim), &watchedBody{Reader: response.Body, dog: step, idle: x.deadlines.Idle}, answerCost))

	kind := strings.ToLower(response.Header.Get("Content-Type"))
	succeeded := response.StatusCode/100 == 2
	if succeeded && x.stream && !strings.HasPrefix(kind, "application/json") && !strings.HasPrefix(kind, "text/html") {
		return x.passStream(body, x.emit)
	}
	if succeeded && !x.stream && beginsAStream(body) {
		return x.gather(body)
	}
	whole, err := io.ReadAll(io.LimitReader(body, maxAnswer+1))
	switch {
	case response.StatusCode >= http.StatusBadRequest:
		return nil, x.refused(response.StatusCode, response.Header, whole)
	case err != nil:
		return nil, errCutShort.With("host", x.model.Host())
	case len(whole) > maxAnswer:
		return nil, errAnswerTooLarge.With("host", x.model.Host())
	}
	choices, err := x.inspect(whole)
	if errors.Is(err, errUpstream) {
		return nil, err
	}
	if err != nil || !succeeded || choices == nil {
		return nil, errNotAnAnswer.With("host", x.model.Host()).With("status", response.StatusCode).With("kind", cmp.Or(x.redact(kind), "no type"))
	}
	if x.stream {
		return nil, errNoStream.With("host", x.model.Host())
	}
	return whole, nil
}

// beginsAStream looks at the body itself, because servers that stream unasked don't all say so in a header.
func beginsAStream(body *bufio.Reader) bool {
	for {
		start, _ := body.Peek(len("event:")) // whoever reads on meets the error
		if len(start) == 0 || start[0] != '\n' && start[0] != '\r' {
			return slices.ContainsFunc([]string{"data:", "event:", "id:", "retry:", ":"}, func(field string) bool { return bytes.HasPrefix(start, []byte(field)) })
		}
		_, _ = body.Discard(1) // it has been read already
	}
}

// A watchdog cancels an exchange that misses its current deadline.
type watchdog struct {
	host   string
	cancel context.CancelCauseFunc

	mu    sync.Mutex
	timer *time.Timer
}

func (w *watchdog) watch(deadline string, seconds float64) {
	w.replace(time.AfterFunc(duration(seconds), func() {
		w.cancel(errDeadline.With("host", w.host).With("deadline", deadline).With("seconds", seconds))
	}))
}

func (w *watchdog) rest() { w.replace(nil) }

func (w *watchdog) replace(timer *time.Timer) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
	}
	w.timer = timer
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

// A watchedBody is idle only while it is being read, so that a slow caller is not blamed on the upstream.
type watchedBody struct {
	io.Reader
	dog   *watchdog
	idle  float64
	begun bool // until then, the first-byte deadline stands
}

func (b *watchedBody) Read(p []byte) (int, error) {
	if b.begun {
		b.dog.watch("idle", b.idle)
	}
	defer b.dog.rest()
	b.begun = true
	return b.Reader.Read(p)
}
