package lsp

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"io"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/proc"
	"arenabridge/internal/workspace"
)

// startLimit is how long a server may take to answer its first request.
const startLimit = 2 * time.Minute

// A session is one life of one server. It outlasts the question that started
// it, so that a slow start is not begun again by each call.
type session struct {
	started   time.Time
	server    Server
	ws        *workspace.Workspace
	sandboxed bool

	life   context.Context // its cause says why it ended
	end    context.CancelCauseFunc
	ready  chan struct{} // closed once it can be asked
	gone   chan struct{} // closed once its processes are
	turn   chan struct{} // held by the question under way, and guards the rest
	inbox  inbox
	stderr tail

	conn        *jsonrpc2.Conn
	pulls       bool      // diagnostics can be asked for
	probed      time.Time // when it was first given a file to report on
	warm        bool      // it has had time to load the project
	silentSince time.Time // when it began to leave questions unanswered
	blanked     int       // protected files that it takes for empty
	known       snapshot
	open        map[string]*document // by path
	version     int                  // the last given to any document
}

func newSession(server Server, ws *workspace.Workspace, sandboxed bool) *session {
	s := &session{
		server: server, started: time.Now(), ws: ws, sandboxed: sandboxed, open: map[string]*document{},
		ready: make(chan struct{}), gone: make(chan struct{}), turn: make(chan struct{}, 1),
		inbox: inbox{changed: make(chan struct{}, 1), work: map[string]bool{}},
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	return s
}

// crash ends the session through the server's fault, unless it has ended already.
func (s *session) crash(cause error) { s.end(errCrashed.With("name", s.server.Name).Because(cause)) }

// failure returns the crash that ended the session, if one did.
func (s *session) failure() error {
	if cause := context.Cause(s.life); errors.Is(cause, errCrashed) {
		return cause
	}
	return nil
}

// run starts the server, and returns when it is gone.
func (s *session) run(config Config) {
	config.Changes.Publish(Topic)
	tree, err := s.launch(config)
	if err != nil {
		s.crash(fault.From(err).Reason())
		return
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(&s.stderr, tree.Stderr)
	}()
	s.conn = connect(s.life, tree, &s.inbox, func() { s.end(errHugeAnswer.With("name", s.server.Name)) })
	if err := s.initialize(); err == nil {
		close(s.ready)
		config.Changes.Publish(Topic)
	} else if !disconnected(err) {
		s.crash(errNoStart.Because(err))
	}
	<-s.conn.DisconnectNotify()
	select { // a server that hangs up is usually about to exit, with a code worth telling
	case <-tree.Done():
		s.crash(errExited.With("code", tree.Wait().Code))
	case <-time.After(time.Second):
		s.crash(errOffProtocol)
	}
	tree.Wait()
	select {
	case <-drained:
	case <-time.After(time.Second):
	}
	tree.Close()
	reason := fault.From(context.Cause(s.life)).Message
	if err := config.Record(Ended, ledger.Details{Name: s.server.Name, Reason: reason}); err != nil {
		slog.Error("recording the end of a language server", "error", err)
	}
}

func (s *session) launch(config Config) (*proc.Tree, error) {
	spec := proc.Spec{Dir: s.ws.Root(), Env: config.Environ(), Input: true}
	program, err := s.server.Locate(spec.Env)
	if err != nil {
		return nil, err
	}
	// Taken first, so that whatever changes from here on is told to the server.
	if s.known, _, err = s.known.next(s.life, s.ws); err != nil {
		return nil, err
	}
	spec.Argv = slices.Concat([]string{program}, s.server.Command[1:])
	details := ledger.Details{Name: s.server.Name, Command: strings.Join(spec.Argv, " "), Commands: "open"}
	if s.sandboxed {
		details.Commands = "sandbox"
		if spec.Argv, spec.Env, err = config.Confine(spec.Argv, spec.Dir); err != nil {
			return nil, err
		}
	}
	if err := config.Record(Started, details); err != nil {
		return nil, err
	}
	spec.Env = proc.Setenv(spec.Env, offline...)
	return proc.Start(s.life, spec)
}

func (s *session) initialize() error {
	ctx, cancel := context.WithTimeout(s.life, startLimit)
	defer cancel()
	var result struct {
		Capabilities struct{ DiagnosticProvider any }
	}
	root := uriOf(s.ws.Root())
	err := s.conn.Call(ctx, "initialize", object{
		"processId":             nil, // it can't see ours from the sandbox, and would take us for dead
		"rootUri":               root,
		"workspaceFolders":      []object{{"uri": root, "name": s.ws.Name()}},
		"capabilities":          jsontext.Value(capabilities),
		"initializationOptions": s.server.Options,
	}, &quoted{&result})
	if err != nil {
		return err
	}
	s.pulls = result.Capabilities.DiagnosticProvider != nil
	s.notify("initialized", object{})
	s.notify("workspace/didChangeConfiguration", object{"settings": object{}}) // pyright waits for one
	s.blankSecrets()
	return nil
}

// notify sends a notification. If it can't, the connection is closed, and the next call says so.
func (s *session) notify(method string, params object) { _ = s.conn.Notify(s.life, method, params) }

// call sends a request, and waits for its result.
func (s *session) call(ctx context.Context, method string, params object, result any) error {
	const contentModified, serverCancelled = -32801, -32802
	for {
		err := s.conn.Call(ctx, method, params, &quoted{result})
		refusal, refused := errors.AsType[*jsonrpc2.Error](err)
		switch {
		case err == nil || ctx.Err() != nil:
			return err
		case disconnected(err):
			<-ctx.Done() // the session is about to end, and knows why
			return err
		case !refused:
			return fault.Newf(fault.Unavailable, "%s gave an answer that does not follow the protocol.", s.server.Name).Hintf("Use search_files instead.")
		case refusal.Code == jsonrpc2.CodeMethodNotFound:
			return fault.Newf(fault.Unavailable, "%s does not offer %s.", s.server.Name, method).Hintf("Use another action, or search_files.")
		case refusal.Code != contentModified && refusal.Code != serverCancelled:
			return fault.Newf(fault.Invalid, "%s refused: %.1000s.", s.server.Name, s.relative(refusal.Message)).
				Hintf("Check the arguments, and the file's diagnostics.")
		}
		s.inbox.await(ctx, 200*time.Millisecond, func() bool { return false })
	}
}
