package lsp

import (
	"context"
	"encoding/json/jsontext"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

// An inbox takes what a server says unasked.
type inbox struct {
	changed chan struct{}

	mu        sync.Mutex
	work      map[string]bool // tokens of the progress under way
	versioned bool            // its reports name the version that they are about
	awaited   report          // the one document whose diagnostics are kept
}

// A report is the diagnostics of one version of a document.
type report struct {
	path        string
	version     int
	arrivals    int
	diagnostics []diagnostic
}

// A message holds the parameters of all the messages that we read.
type message struct {
	Token       jsontext.Value
	Value       struct{ Kind string }
	URI         string
	Version     *int
	Diagnostics []diagnostic
	Items       []struct{}
}

// Handle implements [jsonrpc2.Handler].
func (b *inbox) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var m message
	if request.Params != nil && (&quoted{&m}).UnmarshalJSON(*request.Params) != nil {
		m = message{} // it is none of those
	}
	if request.Notif {
		b.take(request.Method, m)
		return
	}
	// A server that is writing may not be reading, so reading must never wait for a write.
	go func() {
		switch request.Method {
		case "workspace/configuration":
			_ = conn.Reply(ctx, request.ID, make([]any, len(m.Items)))
		case "client/registerCapability", "client/unregisterCapability", "window/workDoneProgress/create", "window/showMessageRequest":
			_ = conn.Reply(ctx, request.ID, nil)
		default: // workspace/applyEdit above all
			_ = conn.ReplyWithError(ctx, request.ID, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "not supported"})
		}
	}()
}

func (b *inbox) take(method string, m message) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case method == "$/progress" && m.Value.Kind == "begin":
		b.work[string(m.Token)] = true
	case method == "$/progress" && m.Value.Kind == "end":
		delete(b.work, string(m.Token))
	case method == "textDocument/publishDiagnostics":
		b.versioned = b.versioned || m.Version != nil
		current := !b.versioned || m.Version != nil && *m.Version == b.awaited.version
		if current && pathOf(m.URI) == b.awaited.path {
			b.awaited.diagnostics = m.Diagnostics
			b.awaited.arrivals++
		}
	}
	select {
	case b.changed <- struct{}{}:
	default:
	}
}

// expect forgets the last report, and keeps those on one version of a document.
func (b *inbox) expect(uri string, version int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.awaited = report{path: pathOf(uri), version: version}
}

func (b *inbox) report() report {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.awaited
}

func (b *inbox) idle() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.work) == 0
}

// await reports whether done came true within limit. Only one goroutine may wait.
func (b *inbox) await(ctx context.Context, limit time.Duration, done func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for !done() {
		select {
		case <-b.changed:
		case <-ctx.Done():
			return false
		}
	}
	return true
}
