package tunnel

import (
	"bufio"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/cloudflare/cloudflared/connection"
	"github.com/google/uuid"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
)

// Orders go to the child's stdin, where no other process can read the secret.
// The pipe then stays open: its end is the order to exit, and comes even if the
// parent is killed.
type orders struct {
	Origin      string
	Edge        Edge
	Addr        string
	Proxy       string // its URL, with any password; "" is direct
	Credentials connection.Credentials
	Connector   uuid.UUID
}

// A report is a line of the child's stdout.
type report struct {
	Registered bool
	Log        string       // a line of cloudflared's
	Err        *fault.Error // why it is about to exit
}

// A child is the parent's view of a connector process.
type child struct {
	orders     orders
	log        *logFile
	stop       context.CancelFunc
	registered chan struct{}
	done       chan struct{} // closed once the process is gone
	err        error         // why; set before done closes, and never nil
}

func startChild(ctx context.Context, o orders, log *logFile) (*child, error) {
	ctx, stop := context.WithCancel(ctx)
	c := &child{orders: o, log: log, stop: stop, registered: make(chan struct{}, 1), done: make(chan struct{})}
	if err := c.start(ctx); err != nil {
		stop()
		return nil, errChild.Because(err)
	}
	return c, nil
}

func (c *child) start(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, self, ChildArg) //nolint:gosec // It is our own binary.
	cmd.Env = childEnv()
	cmd.SysProcAttr = hidden()
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return err
	}
	cmd.Cancel, cmd.WaitDelay = stdin.Close, time.Second
	if err := cmd.Start(); err != nil {
		return err
	}

	lastWords := make(chan string, 1)
	go func() { lastWords <- firstLine(stderr) }()
	go func() {
		defer close(c.done)
		_ = jsonform.WriteLine(stdin, c.orders) // if it is already dead, its exit says why
		reported, words := c.listen(stdout), <-lastWords
		_ = cmd.Wait()
		if c.err = reported; reported == nil {
			c.err = errChild.With("cause", strings.TrimSuffix(cmd.ProcessState.String()+", "+words, ", "))
		}
	}()
	return nil
}

// listen reads reports until there are no more, and returns the failure that
// they gave, if any.
func (c *child) listen(stdout io.Reader) (failure error) {
	defer c.stop()
	for reports := jsontext.NewDecoder(stdout, jsonform.Tolerant); ; {
		var r report
		if json.UnmarshalDecode(reports, &r) != nil {
			return nil
		}
		if r.Err != nil {
			return r.Err
		}
		if r.Log != "" {
			c.log.add("%s", r.Log)
		}
		if r.Registered {
			c.registered <- struct{}{}
		}
	}
}

// awaitRegistration allows time to start, to dial and to register.
func (c *child) awaitRegistration() error {
	limit := 3 * c.orders.Edge.Timeout
	select {
	case <-c.registered:
		return nil
	case <-c.done:
		return c.err
	case <-time.After(limit):
		return errEdgeUnreachable.With("address", c.orders.Addr).Because(errNoAnswer.With("time", limit))
	}
}

func (c *child) close() {
	c.stop()
	<-c.done
}

// childEnv is what it takes to load our binary and find the system's
// certificates. The operator's keys stay behind, and its proxy is in its orders.
func childEnv() []string {
	env := []string{} // nil would mean everything
	for _, name := range []string{"SYSTEMROOT", "LD_LIBRARY_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// firstLine drains r and returns its start, where a crash names its cause.
func firstLine(r io.Reader) string {
	line, _ := bufio.NewReader(io.LimitReader(r, 300)).ReadString('\n')
	_, _ = io.Copy(io.Discard, r)
	return strings.TrimSpace(line)
}
