package gateway

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"maps"
	"net/http"
	"strings"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/platform/settings"
)

var errCallerGone = errors.New("the caller stopped reading")

// ServeHTTP serves the api listener. Every refusal is in OpenAI's shape.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply := &reply{w: w, patience: duration(g.config.Settings().Deadlines.Idle)}
	if err := g.route(reply, r); err != nil {
		reply.fail(err)
	}
}

// Refuse words the listener's own refusals, such as of a foreign Origin, in OpenAI's shape too.
func (g *Gateway) Refuse(w http.ResponseWriter, err error) { (&reply{w: w}).fail(err) }

func (g *Gateway) route(reply *reply, r *http.Request) error {
	// Entering comes first, so that a request admitted just before a Stop is interrupted by it.
	ctx, leave, err := g.enter(r.Context())
	if err != nil {
		return err
	}
	defer leave()
	// Anthropic's and Google's clients send their key otherwise, and must get far enough to hear that they are unsupported.
	token := cmp.Or(httpguard.BearerToken(r), r.Header.Get("X-Api-Key"), r.Header.Get("X-Goog-Api-Key"))
	if err := g.config.Admit(token); err != nil {
		return err
	}
	route := r.Method + " " + strings.TrimSuffix(r.URL.Path, "/")
	if alias, ok := strings.CutPrefix(route, "GET /v1/models/"); ok {
		model, err := g.Model(alias)
		if err == nil {
			httpguard.WriteJSON(reply.w, http.StatusOK, modelObject(model))
		}
		return err
	}
	switch route {
	case "GET /v1/models":
		list := []any{}
		for _, model := range g.config.Settings().Models {
			list = append(list, modelObject(model))
		}
		httpguard.WriteJSON(reply.w, http.StatusOK, map[string]any{"object": "list", "data": list})
		return nil
	case "POST /v1/chat/completions":
		return g.chat(ctx, reply, r)
	}
	return fault.Newf(fault.NotFound, "%.200s is unsupported: this gateway speaks only OpenAI's Chat Completions protocol.", route).
		Hintf("Use POST /v1/chat/completions or GET /v1/models.")
}

func modelObject(model settings.Model) map[string]any {
	return map[string]any{"id": model.Alias, "object": "model", "created": 0, "owned_by": "arenabridge"}
}

func (g *Gateway) chat(ctx context.Context, reply *reply, r *http.Request) error {
	body, free, err := g.bodies.Read(reply.w, r)
	defer free()
	if errors.Is(err, memory.ErrBusy) {
		return err
	} else if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return fault.Newf(fault.TooLarge, "The request body is over the limit of 8 MiB.").Hintf("Send a shorter conversation, or smaller images.")
	} else if err != nil {
		return fault.Newf(fault.Invalid, "The request body did not arrive whole: %v.", err).Hintf("Send it again.")
	}
	request, err := g.parse(body)
	if err != nil {
		return err
	}
	reply.stream = request.stream
	if key := r.Header.Get("Idempotency-Key"); key != "" {
		return g.relayOnce(ctx, key, request, reply)
	}
	_, err = g.relay(ctx, Caller{By: ledger.ByAgent}, request, reply.send)
	return err
}

// A reply is the answer to a client. Its status waits for the first part, so
// that a failure before then is still an HTTP error.
type reply struct {
	w        http.ResponseWriter
	patience time.Duration // with a caller that doesn't read
	stream   bool
	begun    bool
}

func (r *reply) send(part []byte) error {
	if !r.begun && r.stream {
		r.w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	} else if !r.begun {
		r.w.Header().Set("Content-Type", "application/json")
	}
	r.begun = true
	control := http.NewResponseController(r.w)
	_ = control.SetWriteDeadline(time.Now().Add(r.patience)) // if the connection has closed, the write says so
	if _, err := r.w.Write(part); err != nil || control.Flush() != nil {
		return errCallerGone
	}
	return nil
}

// fail answers with an error, or ends a stream with one in the place of [DONE].
func (r *reply) fail(err error) {
	refusal := describe(err)
	body := map[string]errorObject{"error": refusal.object}
	if !r.begun {
		maps.Copy(r.w.Header(), refusal.header)
		httpguard.WriteJSON(r.w, refusal.status, body)
	} else if r.stream {
		data, _ := json.Marshal(body, jsonform.Stable)       // strings always marshal
		_ = r.send([]byte("data: " + string(data) + "\n\n")) // if the caller has gone, there is nobody to tell
	}
}
