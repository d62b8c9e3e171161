package federation

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/memory"
)

const callTimeout = 5 * time.Minute

// A CallDetail is what the operator is shown of a call.
type CallDetail struct {
	Server      string `json:"server"`
	Tool        string `json:"tool"`        // the server's own name for it
	Description string `json:"description"` // the server's claim
	ToolDigest  string `json:"tool_digest"`
	ReadOnly    bool   `json:"read_only"` // by the operator's mark
	Arguments   string `json:"arguments"` // indented JSON, as text so that no number is rounded
}

// Refresh starts a tool's server if need be, and has it list its tools again.
func (p *Pool) Refresh(ctx context.Context, t Tool) error {
	_, err := within(ctx, func(ctx context.Context) (*link, error) { return p.refresh(ctx, t) })
	return err
}

// Call calls a tool, if it is still as t describes it and permit, asked at the last moment, agrees.
// If the tool says that it failed, there is both an answer and an error.
// The answer is charged to claim.
func (p *Pool) Call(ctx context.Context, t Tool, arguments jsontext.Value, claim *memory.Claim, permit func() error) (Answer, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, callTimeout, errCall.With("tool", t.FullName).Because(errCallTimeout))
	defer cancel()
	return within(ctx, func(ctx context.Context) (Answer, error) {
		l, err := p.refresh(ctx, t)
		if err != nil {
			return Answer{}, err
		}
		if !slices.ContainsFunc(p.Tools([]string{t.pin}), func(now Tool) bool { return now.Digest == t.Digest }) {
			return Answer{}, ErrChanged.With("tool", t.FullName)
		}
		if err := permit(); err != nil {
			return Answer{}, err
		}
		ctx, cancel := l.bind(ctx)
		defer cancel()
		var answer Answer
		ctx = memory.NewContext(ctx, claim)
		result, err := l.client.CallTool(context.WithValue(ctx, answerKey{}, &answer), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: t.Name, Arguments: arguments}})
		if err != nil {
			return Answer{}, errCall.With("tool", t.FullName).Because(fault.Retold(l.explain(err), l.safe(l.explain(err))+"."))
		}
		if result.IsError {
			err = errToolFailed.With("tool", t.FullName)
		}
		return answer, err
	})
}

// within returns when ctx ends, even if work is stuck in a write to a child.
func within[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	var value, none T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = work(ctx)
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// bind returns a context that also ends with the link.
func (l *link) bind(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(l.ctx, cancel)
	return ctx, func() { stop(); cancel() }
}

// refresh returns a link over which the tools have just been listed. A listing
// has no effect, so unlike a call it can find a dead link and try a new one.
func (p *Pool) refresh(ctx context.Context, t Tool) (*link, error) {
	for retried := false; ; retried = true {
		s, l, fresh, err := p.linkTo(ctx, t)
		if err != nil {
			return nil, err
		}
		if err := l.await(ctx); err != nil || fresh && l.listed {
			return l, err
		}
		bound, cancel := l.bind(ctx)
		err = p.list(bound, s, l)
		cancel()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err == nil || errors.Is(err, errList) && !l.disowned.Load() {
			return l, err
		}
		l.fail(l.explain(err))
		if cause := context.Cause(l.ctx); retried || errors.Is(cause, errStopped) {
			return nil, cause
		}
	}
}

// linkTo returns a tool's server and its link. A fresh link has yet to list its tools.
func (p *Pool) linkTo(ctx context.Context, t Tool) (s *server, l *link, fresh bool, err error) {
	defer p.lock()()
	if s = p.servers[t.Server]; s == nil || s.pin != t.pin {
		return nil, nil, false, ErrNotFound.With("name", t.Server)
	}
	if err := ctx.Err(); err != nil { // under the lock, so that nothing starts behind a Stop
		return nil, nil, false, err
	}
	l = p.connect(s)
	state, _ := l.state()
	return s, l, state != Ready, nil
}
