//go:build bench && linux

package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"

	"github.com/sourcegraph/jsonrpc2"
)

// These stand in for the programs behind the bridge, since no real one answers with a chosen size.

const languageServerArg = "__language"

// serveLanguage is the language server of files in which every line is a use of one name, four letters long.
func serveLanguage() {
	handler := jsonrpc2.HandlerWithError(func(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
		if request.Method == "initialize" {
			return args{"capabilities": args{"diagnosticProvider": args{}}}, nil
		} else if request.Method != "textDocument/references" && request.Method != "textDocument/rename" {
			return nil, nil
		}
		var asked struct {
			TextDocument struct{ URI string }
			NewName      string
		}
		if err := json.Unmarshal(*request.Params, &asked); err != nil {
			return nil, err
		}
		uri := asked.TextDocument.URI
		text, err := os.ReadFile(strings.TrimPrefix(uri, "file://"))
		field := fmt.Sprintf(`"uri":%q`, uri)
		if asked.NewName != "" {
			field = fmt.Sprintf(`"newText":%q`, asked.NewName)
		}
		var uses []string
		for line := range strings.Count(string(text), "\n") {
			uses = append(uses, fmt.Sprintf(`{%s,"range":{"start":{"line":%d,"character":0},"end":{"line":%[2]d,"character":4}}}`, field, line))
		}
		list := json.RawMessage("[" + strings.Join(uses, ",") + "]")
		if asked.NewName != "" {
			return args{"changes": args{uri: list}}, err
		}
		return list, err
	})
	stdio := struct {
		io.Reader
		io.WriteCloser
	}{os.Stdin, os.Stdout}
	<-jsonrpc2.NewConn(context.Background(), jsonrpc2.NewBufferedStream(stdio, jsonrpc2.VSCodeObjectCodec{}), handler).DisconnectNotify()
}

// serveTools is an MCP server with one tool, say, which answers with as many bytes as it is asked for.
func serveTools(w http.ResponseWriter, r *http.Request) {
	var request struct {
		ID     json.RawMessage
		Method string
		Params struct{ Arguments struct{ Bytes int } }
	}
	if json.NewDecoder(r.Body).Decode(&request) != nil {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	} else if request.ID == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,`, request.ID)
	switch request.Method {
	case "initialize":
		fmt.Fprint(w, `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"other","version":"1"}}}`)
	case "tools/list":
		fmt.Fprint(w, `"result":{"tools":[{"name":"say","inputSchema":{"type":"object"}}]}}`)
	case "tools/call":
		say(w, `"result":{"content":[{"type":"text","text":"`, request.Params.Arguments.Bytes, `"}]}}`)
	default:
		fmt.Fprint(w, `"error":{"code":-32601,"message":"no such method"}}`)
	}
}

// serveModel answers with as many bytes as a request's user field says, whole or as one event of a stream.
func serveModel(w http.ResponseWriter, r *http.Request) {
	var request struct {
		User   string
		Stream bool
	}
	_ = json.NewDecoder(r.Body).Decode(&request) // it then answers with none
	size, _ := strconv.Atoi(request.User)
	if request.Stream {
		w.Header().Set("Content-Type", "text/event-stream")
		say(w, `data: {"choices":[{"index":0,"finish_reason":"stop","delta":{"content":"`, size, `"}}]}`+"\n\ndata: [DONE]\n\n")
		return
	}
	w.Header().Set("Content-Type", "application/json")
	say(w, `{"choices":[{"index":0,"finish_reason":"stop","message":{"content":"`, size, `"}}]}`)
}

// say writes so many bytes of words between a head and a tail, without holding them all.
func say(w io.Writer, head string, size int, tail string) {
	fmt.Fprint(w, head)
	for piece := words(44 * kib); size > 0; size -= len(piece) {
		fmt.Fprint(w, piece[:min(size, len(piece))])
	}
	fmt.Fprint(w, tail)
}
