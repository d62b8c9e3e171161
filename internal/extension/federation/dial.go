package federation

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"

	"arenabridge/internal/platform/proc"
	"arenabridge/internal/platform/secrets"
	"arenabridge/internal/platform/settings"
)

// goodbye is how long a server has to exit, or to hear that its session is over.
const goodbye = 2 * time.Second

// inherited matches the only variables of ours that a child gets: what programs
// need to find their files, their language and the network.
var inherited = regexp.MustCompile(`(?i)^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|LANG|LC_\w+|TMPDIR|XDG_(CACHE|CONFIG|DATA)_HOME|` +
	`(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|` +
	`PATHEXT|COMSPEC|OS|SYSTEM(ROOT|DRIVE)|WINDIR|TE?MP|USER(NAME|PROFILE)|HOME(DRIVE|PATH)|(LOCAL)?APPDATA|` +
	`PROGRAM(DATA|FILES|FILES\(X86\))|PROCESSOR_ARCHITECTURE)=`)

// dial opens the way to a server. hangUp returns when it is closed.
func (l *link) dial(store secrets.Store, maskOf func(name, value string) string, config settings.Server) (_ transport.Interface, hangUp func(), err error) {
	unsealed := make(chan error, 1) // a locked keyring must not hold up a Stop
	go func() {
		var filled []string
		var err error
		config, filled, err = unseal(store, config)
		l.log.mask.Store(newMask(config, filled, maskOf))
		unsealed <- err
	}()
	select {
	case err = <-unsealed:
	case <-l.ctx.Done():
		err = context.Cause(l.ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	if l.child {
		return l.spawn(config)
	}
	return l.reach(config)
}

func (l *link) spawn(config settings.Server) (transport.Interface, func(), error) {
	env := slices.DeleteFunc(proc.Environ(), func(entry string) bool { return !inherited.MatchString(entry) })
	for name, value := range config.Env {
		env = proc.Setenv(env, name+"="+value)
	}
	// Never the workspace unasked: npx and its like run what they find in their folder.
	if config.Cwd == "" {
		var err error
		if config.Cwd, err = os.UserHomeDir(); err != nil {
			return nil, nil, err
		}
	}
	tree, err := proc.Start(l.ctx, proc.Spec{Argv: config.Command, Dir: config.Cwd, Env: env, Input: true})
	if err != nil {
		return nil, nil, err
	}
	logged := make(chan struct{})
	go func() {
		defer close(logged)
		_, _ = io.Copy(&l.log, &metered{ReadCloser: tree.Stderr, link: l, budget: newBudget()}) // it ends with the child
	}()
	l.tree = tree
	stdout := &messageReader{lines: bufio.NewReader(&metered{ReadCloser: tree.Stdout, link: l, budget: newBudget(), messages: true}), log: &l.log}
	return siftedStdio{transport.NewIO(stdout, impatient{tree.Stdin, l}, nil), l}, func() {
		tree.Wait()
		select {
		case <-logged:
		case <-time.After(goodbye):
		}
		tree.Close()
	}, nil
}

// watchChild ends the link when its child, if it has one, exits.
func (l *link) watchChild() {
	if tree := l.tree; tree != nil {
		go func() { l.end(errExited.With("name", l.name).With("code", tree.Wait().Code)) }()
	}
}

// explain gives a child whose pipe has closed a moment to exit, as its code says more.
func (l *link) explain(err error) error {
	if _, broken := errors.AsType[*os.PathError](err); l.child && (broken || errors.Is(err, transport.ErrTransportClosed)) {
		if received(l.ctx, time.After(goodbye)) {
			l.fail(nil)
		}
	}
	if cause := context.Cause(l.ctx); cause != nil {
		return cause
	} else if errors.Is(err, transport.ErrMessageTooLarge) {
		return errHugeMessage
	}
	return err
}

func (l *link) reach(config settings.Server) (carrier transport.Interface, hangUp func(), err error) {
	if err := checkAddress(l.name, config.URL); err != nil {
		return nil, nil, err
	}
	connections := l.proxy.Transport()
	web := &http.Client{Transport: meteredWeb{connections, l, newBudget()}, CheckRedirect: sameOrigin}
	quiet := slog.New(slog.DiscardHandler) // its lines could hold the URL's query
	if config.SSE {
		sse := siftedSSE{link: l}
		sse.SSE, err = transport.NewSSE(config.URL, transport.WithHTTPClient(web), transport.WithHeaders(config.Headers),
			transport.WithMaxMessageBytes(maxMessage), transport.WithSSELogger(quiet), transport.WithResponseTimeout(callTimeout))
		carrier = sse
	} else {
		streamable := siftedHTTP{link: l}
		streamable.StreamableHTTP, err = transport.NewStreamableHTTP(config.URL, transport.WithHTTPBasicClient(web), transport.WithHTTPHeaders(config.Headers),
			transport.WithHTTPMaxMessageBytes(maxMessage), transport.WithHTTPLogger(quiet))
		carrier = streamable
	}
	return carrier, func() {
		ctx, closed := context.WithTimeout(context.Background(), goodbye)
		go func() {
			defer closed()
			_ = carrier.Close() // a session that isn't ended expires
			connections.CloseIdleConnections()
		}()
		<-ctx.Done()
	}, err
}

// sameOrigin keeps a server's headers from being sent on to another.
func sameOrigin(request *http.Request, via []*http.Request) error {
	if first := via[0].URL; len(via) > 5 || request.URL.Scheme != first.Scheme || !strings.EqualFold(request.URL.Host, first.Host) {
		return errRedirects
	}
	return nil
}
