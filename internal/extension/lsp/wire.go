package lsp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"arenabridge/internal/platform/proc"
)

const (
	maxMessage = 32 << 20
	stallLimit = time.Minute // for a server to take in one write
	tailSize   = 4 << 10
)

// connect speaks JSON-RPC on a tree's stdin and stdout, until ctx ends.
func connect(ctx context.Context, tree *proc.Tree, handler jsonrpc2.Handler) *jsonrpc2.Conn {
	w := &wire{R: tree.Stdout, tree: tree}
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
	tree *proc.Tree
}

func (w *wire) ReadObject(stream *bufio.Reader, message any) error {
	w.N = maxMessage
	return w.VSCodeObjectCodec.ReadObject(stream, message)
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
