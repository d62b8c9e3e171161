package stdio

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"net"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
)

// maxAnswer is far above any answer of the bridge's own.
const maxAnswer = 32 << 20

var (
	errUnreachable = fault.Define(fault.Unavailable, "relay.unreachable",
		"ArenaBridge does not answer at {url}: {cause}.", "Start ArenaBridge and open this project in it.")
	errInterrupted = fault.Define(fault.Unavailable, "relay.interrupted",
		"ArenaBridge did not finish answering: {cause}.", "The request may have taken effect. Check before you repeat it.")
	errNotMCP = fault.Define(fault.Unavailable, "relay.not_mcp",
		"{url} answered with HTTP {status}, and not in MCP.", "Restart ArenaBridge, or run `arenabridge doctor`.")
)

// A staleError says that a route no longer leads to the bridge, and that the
// message sent along it was not acted on.
type staleError struct{ error }

func (e staleError) Unwrap() error { return e.error }

type response struct {
	status int
	header http.Header
	body   []byte
}

// post sends msg once. It returns the answer as one line, or nil if there is none.
func (l *link) post(ctx context.Context, to route, msg *message) ([]byte, http.Header, error) {
	got, err := l.exchange(ctx, http.MethodPost, to, msg)
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" && ctx.Err() == nil {
		return nil, nil, staleError{errUnreachable.With("url", to.URL).Because(failed.Err)}
	} else if err != nil {
		return nil, nil, errInterrupted.Because(err)
	}
	sessionLost := got.status == http.StatusNotFound && to.session != "" && !msg.isModern()
	if sessionLost || got.status == http.StatusUnauthorized {
		return nil, nil, staleError{got.refusal(to)}
	}
	if got.status == http.StatusAccepted {
		return nil, got.header, nil
	}
	answer := got.answerTo(msg)
	if answer == nil {
		return nil, nil, got.refusal(to)
	}
	return answer, got.header, nil
}

func (l *link) exchange(ctx context.Context, method string, to route, msg *message) (response, error) {
	request, err := http.NewRequestWithContext(ctx, method, to.URL, bytes.NewReader(msg.raw))
	if err != nil {
		return response{}, err
	}
	request.Header = headers(to, msg)
	got, err := l.client.Do(request)
	if err != nil {
		return response{}, err
	}
	defer got.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, got.Body, maxAnswer))
	return response{got.StatusCode, got.Header, body}, err
}

// headers adds what HTTP needs and stdio lacks.
func headers(to route, msg *message) http.Header {
	header := http.Header{}
	header.Set("Authorization", "Bearer "+to.Token)
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "application/json, text/event-stream")
	mirror := func(name, value string) {
		if encoded, ok := mcp.EncodeHeaderValue(value); ok && value != "" {
			header.Set(name, encoded)
		}
	}
	if msg.isModern() {
		mirror(mcp.HeaderProtocolVersion, msg.Params.Meta.Version)
		mirror(mcp.HeaderMethod, string(msg.Method))
		mirror(mcp.HeaderName, cmp.Or(msg.Params.Name, msg.Params.URI))
	} else {
		mirror(mcp.HeaderProtocolVersion, to.version)
		mirror(mcp.HeaderSessionID, to.session)
	}
	return header
}

// answerTo returns the body on one line, or nil if it is no JSON-RPC answer to msg.
func (r response) answerTo(msg *message) []byte {
	compact := jsontext.Value(r.body).Clone()
	if msg.isNotification() || compact.Compact() != nil {
		return nil
	}
	if r.status == http.StatusOK && compact[0] == '[' && msg.raw[0] == '[' {
		return compact // a batch
	}
	var answer struct {
		JSONRPC string                   `json:"jsonrpc"`
		Error   *mcp.JSONRPCErrorDetails `json:"error"`
	}
	if json.Unmarshal(r.body, &answer, jsonform.Tolerant) != nil || answer.JSONRPC != mcp.JSONRPC_VERSION {
		return nil
	}
	if answer.Error != nil {
		// HTTP pairs an error with its request. On stdio only the id can.
		return errorAnswer(msg.ID, *answer.Error)
	}
	return compact
}

// refusal returns the reason that the listener gave for not answering.
func (r response) refusal(to route) error {
	var refused struct {
		Error struct {
			Code          any
			Message, Hint string
		}
	}
	if json.Unmarshal(r.body, &refused, jsonform.AnyCase) != nil || refused.Error.Message == "" {
		return errNotMCP.With("url", to.URL).With("status", r.status)
	}
	code, _ := refused.Error.Code.(string) // a JSON-RPC error has a number
	return &fault.Error{Code: cmp.Or(fault.Code(code), fault.Invalid), Message: refused.Error.Message, Hint: refused.Error.Hint}
}
