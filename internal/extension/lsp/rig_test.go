package lsp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"arenabridge/internal/command/shell"
	"arenabridge/internal/extension/lsp"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/platform/proc"
	"arenabridge/internal/platform/proc/proctest"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/mask"
)

const scriptedArg = "__scripted"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == scriptedArg {
		playScripted()
		return
	}
	proctest.Main(m)
}

// playScripted is a server that misbehaves as real ones won't on demand. Its
// options are its answers by method, in which ROOT is the workspace's URI. The
// answer "crash" exits, and "hang" never comes.
func playScripted() {
	var start struct {
		RootURI               string
		InitializationOptions map[string]string
	}
	handler := jsonrpc2.HandlerWithError(func(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
		if request.Method == "initialize" {
			return json.RawMessage(`{"capabilities": {"diagnosticProvider": {}}}`), json.Unmarshal(*request.Params, &start)
		}
		switch answer := start.InitializationOptions[request.Method]; answer {
		case "":
		case "crash":
			fmt.Fprintln(os.Stderr, "out of cheese")
			os.Exit(7)
		case "hang":
			time.Sleep(time.Hour)
		default:
			return json.RawMessage(strings.ReplaceAll(answer, "ROOT", start.RootURI)), nil
		}
		return nil, nil
	})
	stdio := struct {
		io.Reader
		io.WriteCloser
	}{os.Stdin, os.Stdout}
	<-jsonrpc2.NewConn(context.Background(), jsonrpc2.NewBufferedStream(stdio, jsonrpc2.VSCodeObjectCodec{}), handler).DisconnectNotify()
}

type files = map[string]string

// A rig is a Navigator on a real workspace.
type rig struct {
	*lsp.Navigator
	t          *testing.T
	ws         *workspace.Workspace
	changes    notify.Hub
	choices    atomic.Pointer[lsp.Choices]
	unattended atomic.Bool

	mu     sync.Mutex
	events map[ledger.Type]int
}

func newRig(t *testing.T, content files, choices lsp.Choices, sandboxed bool) *rig {
	t.Helper()
	scratch := t.TempDir()
	root := filepath.Join(scratch, "my 项目")
	check(t, os.Mkdir(root, 0o755))
	ws, err := workspace.Open(root, workspace.Policy{Secret: []string{"private.*"}})
	check(t, err)
	t.Cleanup(func() { _ = ws.Close() })
	r := &rig{t: t, ws: ws, events: map[ledger.Type]int{}}
	r.write(content)
	r.choices.Store(&choices)
	state := filepath.Join(scratch, "state")
	servers, err := filepath.Abs("testdata/node_modules")
	check(t, err)
	runner := shell.New(shell.Config{
		Workspace: ws, StateDir: state, CacheDir: filepath.Join(state, "cache"),
		Options: func() shell.Options { return shell.Options{ReadOnly: []string{servers}} },
	})
	config := lsp.Config{
		Workspace: ws, Changes: &r.changes, Unattended: r.unattended.Load, Record: r.record, Confine: runner.Confine,
		Mask:    mask.New(mask.Key{}, new(mask.Known), ws),
		Choices: func() lsp.Choices { return *r.choices.Load() },
		Environ: func() []string { return proc.Environ() },
		Sandbox: func() error { return fault.Newf(fault.Unavailable, "This test has none.") },
	}
	if sandboxed {
		config.Sandbox = shell.ProbeSandbox
	}
	r.Navigator = lsp.New(config)
	t.Cleanup(r.Stop)
	return r
}

// scripted returns a rig whose .x files are read by the scripted server.
func scripted(t *testing.T, content files, answers map[string]any) *rig {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	server := lsp.Server{Name: "scripted", Command: []string{self, scriptedArg}, Languages: map[string]string{".x": "x"}, Options: answers}
	return newRig(t, content, lsp.Choices{Custom: []lsp.Server{server}, Enabled: []string{"scripted"}}, false)
}

func (r *rig) record(what ledger.Type, _ ledger.Details) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events[what]++
	return nil
}

// wantLives checks how many servers have started, and how many of those are gone.
func (r *rig) wantLives(started, ended int) {
	r.t.Helper()
	if starts, ends := r.count(lsp.Started), r.count(lsp.Ended); starts != started || ends != ended {
		r.t.Errorf("%d starts and %d ends, want %d and %d", starts, ends, started, ended)
	}
}

func (r *rig) count(what ledger.Type) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.events[what]
}

func (r *rig) path(name string) string { return filepath.Join(r.ws.Root(), filepath.FromSlash(name)) }

func (r *rig) write(content files) {
	r.t.Helper()
	for name, text := range content {
		check(r.t, os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
		check(r.t, os.WriteFile(r.path(name), []byte(text), 0o644))
	}
}

// ask calls again, as an agent is told to, while the server is busy.
func (r *rig) ask(query lsp.Query) (answer lsp.Answer, err error) {
	for range 8 {
		answer, err = r.Ask(r.t.Context(), query)
		if fault.CodeOf(err) != fault.Busy && !strings.Contains(answer.Text, "may be incomplete") {
			break
		}
	}
	return answer, err
}

func (r *rig) answer(query lsp.Query) lsp.Answer {
	r.t.Helper()
	answer, err := r.ask(query)
	if err != nil {
		r.t.Fatalf("%+v: %v\n%+v", query, err, r.Statuses())
	}
	return answer
}

func (r *rig) want(query lsp.Query, lines ...string) {
	r.t.Helper()
	if got, want := r.answer(query).Text, strings.Join(lines, "\n"); got != want {
		r.t.Errorf("%+v gave\n%s\nwant\n%s", query, got, want)
	}
}

func (r *rig) wantRefusal(query lsp.Query, code fault.Code, words string) {
	r.t.Helper()
	if answer, err := r.ask(query); fault.CodeOf(err) != code || !strings.Contains(err.Error(), words) {
		r.t.Errorf("%+v gave %q and %v, want %s with %q", query, answer.Text, err, code, words)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// awaitEnds waits until a number of servers are gone.
func (r *rig) awaitEnds(want int) {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), proctest.Patience)
	defer cancel()
	for range r.changes.Watch(ctx) {
		if r.count(lsp.Ended) == want {
			return
		}
	}
	r.t.Fatalf("%d servers have ended, want %d", r.count(lsp.Ended), want)
}
