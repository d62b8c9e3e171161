package federation

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"golang.org/x/time/rate"

	"arenabridge/internal/platform/memory"
)

const (
	maxMessage = 8 << 20
	maxLog     = 4 << 10
	// lineCost is the bytes that a line counts for besides its own, because many short ones cost more than one long.
	lineCost = 4 << 10
	chunk    = 4 << 10
	// writeTimeout is how long a child may leave its input unread.
	writeTimeout = 30 * time.Second
)

// About how many bytes of memory each byte of a call's answer takes as it is read, and then on its way to the ledger.
const readingCost, answerCost = 3, 8

// newBudget allows 8 MiB or 2,000 lines a second, after a burst of four times that.
func newBudget() *rate.Limiter { return rate.NewLimiter(8<<20, 32<<20) }

// A metered stream is read no faster than its budget allows, so that a flood costs us little.
type metered struct {
	io.ReadCloser
	link     *link
	budget   *rate.Limiter
	messages bool // each line is one
	line     int  // bytes since the last newline
}

func (m *metered) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p[:min(len(p), chunk)])
	cost := n
	if m.messages {
		cost += lineCost * bytes.Count(p[:n], []byte("\n"))
		if m.line += n; m.line > maxMessage {
			m.link.fail(errHugeMessage)
		}
		if i := bytes.LastIndexByte(p[:n], '\n'); i >= 0 {
			m.line = n - i - 1
		}
	}
	// Within the budget, what a child wrote before it exited is still read.
	if !m.budget.AllowN(time.Now(), cost) && m.budget.WaitN(m.link.ctx, cost) != nil || m.line > maxMessage {
		return 0, io.EOF
	}
	return n, err
}

type meteredWeb struct {
	http.RoundTripper
	link   *link
	budget *rate.Limiter
}

func (w meteredWeb) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := w.RoundTripper.RoundTrip(request)
	if err == nil {
		// The protocol says 404, which mcp-go knows, but many servers say 400 with a JSON-RPC error.
		if request.Method == http.MethodPost && request.Header.Get(transport.HeaderKeySessionID) != "" {
			w.link.disowned.Store(response.StatusCode == http.StatusBadRequest)
		}
		events := strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream")
		response.Body = struct {
			io.Reader
			io.Closer
		}{memory.Charged(request.Context(), response.Body, readingCost), response.Body}
		response.Body = &metered{ReadCloser: response.Body, link: w.link, budget: w.budget, messages: events}
	}
	return response, err
}

// impatient ends a child that no longer reads, as a write to its pipe can't be cancelled.
type impatient struct {
	io.WriteCloser
	link *link
}

func (w impatient) Write(p []byte) (int, error) {
	stuck := time.AfterFunc(writeTimeout, func() { w.link.fail(errNotReading) })
	defer stuck.Stop()
	return w.WriteCloser.Write(p)
}

// A tail keeps the end of what a child prints besides messages, and the secrets that must not be shown in it.
type tail struct {
	mu   sync.Mutex
	data []byte
	mask atomic.Pointer[mask] // set once its secrets are known
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	// More is kept than is shown, so that a secret is whole when it is looked for.
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-2*maxLog):]
	return len(p), nil
}

func (t *tail) reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = nil
}

func (t *tail) String() string {
	t.mu.Lock()
	text := string(t.data)
	t.mu.Unlock()
	text = t.masking().hide(text)
	return strings.ToValidUTF8(text[max(0, len(text)-maxLog):], "\uFFFD")
}

func (t *tail) masking() *mask { return cmp.Or(t.mask.Load(), &mask{}) }
