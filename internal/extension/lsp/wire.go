package lsp

import (
	"bufio"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/proc"
)

const (
	maxMessage = 16 << 20
	stallLimit = time.Minute // for a server to take in one write
	tailSize   = 4 << 10
)

var errHugeAnswer = fault.Define(fault.TooLarge, "lsp.huge_answer", "{name} sent a message over the limit of 16 MiB, and was stopped.",
	"Ask about a name with fewer uses, or use search_files.")

// connect speaks JSON-RPC on a tree's stdin and stdout, until ctx ends.
// It calls tooLarge before it hangs up on a message over the limit.
func connect(ctx context.Context, tree *proc.Tree, handler jsonrpc2.Handler, tooLarge func()) *jsonrpc2.Conn {
	w := &wire{R: tree.Stdout, tree: tree, tooLarge: tooLarge}
	logger := slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug)
	return jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(w, w), handler, jsonrpc2.SetLogger(logger))
}

// disconnected reports whether a call failed because the server is gone.
func disconnected(err error) bool {
	_, brokenPipe := errors.AsType[*fs.PathError](err)
	return brokenPipe || errors.Is(err, jsonrpc2.ErrClosed)
}

// A wire is a server's pipes and their framing, with limits on both directions.
type wire struct {
	io.LimitedReader
	jsonrpc2.VSCodeObjectCodec
	tree     *proc.Tree
	tooLarge func()
}

// ReadObject hands jsonrpc2 a message's result and parameters as strings, which
// are read as [quoted]. It would build a tree of them, at twenty times their size.
func (w *wire) ReadObject(stream *bufio.Reader, message any) error {
	w.N = maxMessage
	var members map[string]jsontext.Value
	if err := w.VSCodeObjectCodec.ReadObject(stream, &members); err != nil {
		if w.N == 0 {
			w.tooLarge()
		}
		return err
	}
	for _, name := range []string{"result", "params"} {
		if value, given := members[name]; given {
			members[name], _ = jsontext.AppendQuote(nil, value) // it replaces what isn't UTF-8, and says so
		}
	}
	encoded, err := json.Marshal(members, jsonform.Tolerant)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, message, jsonform.Tolerant)
}

// quoted decodes the JSON inside a string, as [wire.ReadObject] passes it on.
type quoted struct{ into any }

// UnmarshalJSON implements [json.Unmarshaler].
func (q *quoted) UnmarshalJSON(data []byte) error {
	inner, err := jsontext.AppendUnquote(nil, data)
	if err != nil || q.into == nil {
		return err
	}
	return json.Unmarshal(inner, q.into, jsonform.AnyCase)
}

func (w *wire) Write(p []byte) (int, error) {
	defer time.AfterFunc(stallLimit, w.tree.Kill).Stop() // pipes have no deadlines on Windows
	return w.tree.Stdin.Write(p)
}

// Close leaves the pipes to their tree.
func (w *wire) Close() error { return nil }

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	last []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = append(t.last, p...)
	t.last = t.last[max(0, len(t.last)-tailSize):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.ToValidUTF8(string(t.last), "")
}
