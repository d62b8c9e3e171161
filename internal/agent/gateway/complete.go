package gateway

import (
	"context"
	"encoding/json/v2"
	"errors"
	"maps"
	"net/http"
	"strconv"
	"time"

	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/memory"
)

// A Caller says whose request [Gateway.Complete] makes.
type Caller struct {
	By ledger.By
	// RunID names a run under way. Without it, the request is a run of its own, owned by the client.
	RunID, WorkspaceID string
}

// Complete asks a model on ArenaBridge's own behalf, and returns its whole answer. The request has the given fields,
// such as messages and tools, and the model's extra ones. It asks for a stream, so that a slow model shows that it is alive.
func (g *Gateway) Complete(ctx context.Context, caller Caller, alias string, fields map[string]any) (answer []byte, usage Usage, err error) {
	if caller.RunID == "" {
		var leave func()
		if ctx, leave, err = g.enter(ctx); err != nil {
			return nil, Usage{}, err
		}
		defer leave()
	}
	model, err := g.Model(alias)
	if err != nil {
		return nil, Usage{}, err
	}
	all := object{"stream": true}
	if stream, set := model.Extra["stream"]; !set || stream == true {
		all["stream_options"] = object{"include_usage": true}
	}
	maps.Copy(all, model.Extra)
	maps.Copy(all, fields)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	all["model"] = model.ID
	body, err := json.Marshal(all, jsonform.Stable)
	if err != nil {
		return nil, Usage{}, err
	}
	usage, err = g.relay(ctx, caller, request{model: model, body: body}, func(whole []byte) error {
		answer = whole
		return nil
	})
	return answer, usage, err
}

// Passing reports whether a request that failed with err may well work if it is sent
// again: the model is busy or failing, or its answer broke off. after is how long it asked us to wait, or 0.
func Passing(err error) (after time.Duration, passing bool) {
	upstream, refused := errors.AsType[*refusal](err)
	if !refused {
		return 0, errors.Is(err, errCutShort) || errors.Is(err, errBusy) || errors.Is(err, memory.ErrBusy)
	}
	if code := upstream.object.Code; code != nil && *code == "insufficient_quota" { // a 429 that only money ends
		return 0, false
	}
	return retryAfter(upstream.header), upstream.status == http.StatusTooManyRequests || upstream.status == http.StatusRequestTimeout ||
		upstream.status >= http.StatusInternalServerError
}

func retryAfter(header http.Header) time.Duration {
	const year = 365 * 24 * 60 * 60 // any more could overflow
	if milliseconds, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && milliseconds > 0 {
		return duration(min(milliseconds/1000, year))
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && seconds > 0 {
		return duration(min(seconds, year))
	}
	if when, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(0, time.Until(when))
	}
	return 0
}
