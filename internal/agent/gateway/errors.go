package gateway

import (
	"cmp"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/memory"
)

var (
	errNoModels = fault.Define(fault.NotFound, "gateway.no_models", "No model is configured.",
		"Add one in Settings, or with `arenabridge models add ALIAS --base-url URL --model ID`.")
	errNoSuchModel = fault.Define(fault.NotFound, "gateway.no_such_model", "There is no model named \"{alias}\".",
		"Use one of: {aliases}. `arenabridge models add` adds another.")
	errKeyUnset = fault.Define(fault.Unavailable, "gateway.key_unset", "The variable {variable}, which should hold the key of {alias}, is not set.",
		"Set it where ArenaBridge is started, then start ArenaBridge again.")
	errKeyForm = fault.Define(fault.Invalid, "gateway.key_form", "The key of {alias} holds a line break, or another character that no key has.",
		"Copy the key again, and nothing else with it.")
	errBusy = fault.Define(fault.Busy, "gateway.busy", "The gateway is at its limit of {running} requests at once, with up to {waiting} waiting.",
		"Let some finish, then try again.")
	errNoRoom = fault.Define(fault.Busy, "gateway.no_room", "The answers under way that have an Idempotency-Key would hold over 64 MiB together, so this one was dropped.",
		"Try again in 5 seconds, or send no key.")
	errInterrupted = fault.Define(fault.Unavailable, "gateway.interrupted", "The operator stopped this request.",
		"Send it again once ArenaBridge is serving.")
	errUnreachable = fault.Define(fault.Unavailable, "gateway.unreachable", "The model at {host} can't be reached: {cause}.",
		"Check its base URL, and that its server is running.")
	errDeadline = fault.Define(fault.Unavailable, "gateway.deadline", "The model at {host} missed the {deadline} deadline of {seconds} s.",
		"Try again, or raise gateway.deadlines.{deadline} in settings.json.")
	errCutShort = fault.Define(fault.Unavailable, "gateway.cut_short", "The answer from {host} was cut short.",
		"What arrived is incomplete. Try again.")
	errNotAnAnswer = fault.Define(fault.Unavailable, "gateway.not_an_answer", "{host} answered {status} ({kind}), which is not the kind of chat completion asked for.",
		"Check the base URL: most end in /v1. Redirects are not followed.")
	errNoStream = fault.Define(fault.Unavailable, "gateway.no_stream", "{host} was asked for a stream, and answered all at once.",
		"Turn streaming off in the client.")
	errAnswerTooLarge = fault.Define(fault.TooLarge, "gateway.answer_too_large", "The answer from {host} is over the limit of 32 MiB.",
		"Ask for less, or stream it with no Idempotency-Key.")
	errUpstream = fault.Define(fault.Unavailable, "gateway.upstream", "The model at {host} answered {status}: {cause}",
		"Those are its provider's words. If they persist, check the key, the model id and the account.")
)

// errorObject is OpenAI's shape for an error.
type errorObject struct {
	Message string  `json:"message"`
	Type    string  `json:"type"`
	Param   *string `json:"param"`
	Code    *string `json:"code"`
}

// A refusal is an error that an upstream gave, with the key taken out of it.
type refusal struct {
	status int
	header http.Header
	object errorObject
}

func (r *refusal) Error() string { return r.object.Message }

// refused reads an upstream's error. Servers give OpenAI's object, that object
// in a list or with no wrapper, a bare string, or a page from a proxy.
func (x *exchange) refused(status int, header http.Header, body []byte) error {
	var value any
	_ = json.Unmarshal(body, &value, jsonform.Tolerant) // what isn't JSON is quoted as text
	if list, ok := value.([]any); ok && len(list) > 0 {
		value = list[0]
	}
	fields, _ := value.(map[string]any)
	if inner, ok := fields["error"].(map[string]any); ok {
		fields = inner
	}
	field := func(name string) string {
		if fields[name] == nil {
			return ""
		}
		return x.redact(fmt.Sprint(fields[name]))
	}
	if value != nil {
		body, _ = json.Marshal(value, jsonform.Stable) // undoes any escapes that would hide the key from redact
	}
	r := &refusal{status: status, header: http.Header{}, object: errorObject{
		Message: cmp.Or(field("message"), field("error"), field("detail"), x.redact(string(body)), http.StatusText(status)),
		Type:    cmp.Or(field("type"), typeOf(status)), Param: orNull(field("param")), Code: orNull(field("code")),
	}}
	for _, name := range []string{"Retry-After", "Retry-After-Ms"} {
		if value := header.Get(name); value != "" {
			r.header.Set(name, x.redact(value))
		}
	}
	return errUpstream.With("host", x.model.Host()).With("status", status).Because(r)
}

func (x *exchange) redact(text string) string {
	if len(x.key) >= 8 { // a shorter one is a local server's placeholder, and may be part of any word
		text = strings.ReplaceAll(text, x.key, "[key]")
	}
	return charset.Clip(strings.TrimSpace(text), 4<<10, "…")
}

// describe returns an error as a client is told it.
func describe(err error) *refusal {
	if upstream, ok := errors.AsType[*refusal](err); ok {
		return upstream
	}
	ours := fault.From(err)
	r := &refusal{status: httpguard.StatusOf(ours), header: http.Header{}}
	code := string(ours.Code)
	switch {
	case errors.Is(ours, errDeadline):
		r.status, code = http.StatusGatewayTimeout, "timeout"
	case errors.Is(ours, errUnreachable), errors.Is(ours, errCutShort), errors.Is(ours, errNotAnAnswer),
		errors.Is(ours, errNoStream), errors.Is(ours, errAnswerTooLarge):
		r.status, code = http.StatusBadGateway, strings.TrimPrefix(ours.Key, "gateway.")
	case errors.Is(ours, errNoModels), errors.Is(ours, errNoSuchModel):
		code = "model_not_found"
	case ours.Code == fault.Unauthorized:
		code = "invalid_api_key"
		r.header.Set("WWW-Authenticate", "Bearer")
	case errors.Is(ours, memory.ErrBusy), errors.Is(ours, errNoRoom):
		r.header.Set("Retry-After", "5")
	case ours.Code == fault.Busy:
		r.header.Set("Retry-After", "1")
	}
	r.object = errorObject{Message: ours.Error(), Type: typeOf(r.status), Code: &code}
	return r
}

func typeOf(status int) string {
	switch {
	case status == http.StatusTooManyRequests:
		return "rate_limit_error"
	case status >= http.StatusInternalServerError:
		return "server_error"
	}
	return "invalid_request_error"
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
