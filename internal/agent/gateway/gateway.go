// Package gateway relays OpenAI's Chat Completions protocol to the models that
// the operator has configured, so that their keys stay in one place and every
// use is on the record.
//
// It changes two things in a request, the model's name and the key, and nothing
// in an answer, unless a stream must be made whole for a client that asked for none.
// Each request is a run whose execution owner is the client: a
// tool call is bytes on their way back to the caller, and this package imports
// nothing that could execute one. The ledger gets the alias, the duration, the
// tokens and the outcome, and never a word of the conversation.
package gateway

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/platform/proxy"
	"arenabridge/internal/platform/secrets"
	"arenabridge/internal/platform/settings"
)

// Topic is published when a request begins or ends.
const Topic notify.Topic = "models"

// Config is what a [Gateway] borrows from its host.
type Config struct {
	Ledger   *ledger.Ledger
	Changes  *notify.Hub
	Secrets  secrets.Store
	Proxy    proxy.Finder
	Memory   *memory.Budget
	Settings func() settings.Gateway
	// Admit refuses a client's token, or every client while the operator has stopped them.
	Admit func(token string) error
}

// A Gateway is the api listener's handler, and the bridge's own way to a model.
type Gateway struct {
	config   Config
	upstream *http.Transport // not a Client, which would follow a redirect with the prompt
	queue    queue
	bodies   *httpguard.Bodies
	replays  replays
	keys     sync.Map // from the keyring, which takes milliseconds to ask; by secret name
	busy     sync.WaitGroup
	relaying atomic.Int32

	mu     sync.Mutex
	closed bool
	era    context.Context // ends at the next Interrupt
	endEra context.CancelCauseFunc
}

// New returns a gateway. It connects to nothing until it is asked to.
func New(config Config) *Gateway {
	g := &Gateway{config: config, queue: newQueue(), bodies: httpguard.NewBodies(maxBodies, bodyPatience), upstream: config.Proxy.Transport()}
	g.upstream.DialContext, g.upstream.TLSHandshakeTimeout = nil, 0 // the connect deadline covers both
	g.upstream.MaxIdleConnsPerHost = 16
	g.era, g.endEra = context.WithCancelCause(context.Background())
	return g
}

// Interrupt cancels every client's request, and forgets the answers kept for repeats.
func (g *Gateway) Interrupt() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.endEra(errInterrupted)
	g.replays.clear()
	if !g.closed {
		g.era, g.endEra = context.WithCancelCause(context.Background())
	}
}

// Close interrupts every request, and returns when all are on the record.
func (g *Gateway) Close() {
	g.mu.Lock()
	g.closed = true
	g.mu.Unlock()
	g.Interrupt()
	g.busy.Wait()
	g.upstream.CloseIdleConnections()
}

// enter begins some work that Interrupt cancels, and Close waits for until leave is called.
func (g *Gateway) enter(parent context.Context) (ctx context.Context, leave func(), err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		return nil, nil, errInterrupted
	}
	g.busy.Add(1)
	ctx, cancel := context.WithCancelCause(parent)
	unhook := context.AfterFunc(g.era, func() { cancel(errInterrupted) })
	return ctx, func() { unhook(); cancel(nil); g.busy.Done() }, nil
}

// Relaying returns how many requests of clients a model has yet to finish.
func (g *Gateway) Relaying() int { return int(g.relaying.Load()) }

// Model returns the model with an alias, or says which there are.
func (g *Gateway) Model(alias string) (settings.Model, error) {
	configured := g.config.Settings()
	if model, ok := configured.Find(alias); ok {
		return model, nil
	}
	if len(configured.Models) == 0 {
		return settings.Model{}, errNoModels
	}
	var aliases []string
	for _, model := range configured.Models {
		aliases = append(aliases, model.Alias)
	}
	return settings.Model{}, errNoSuchModel.With("alias", charset.Clip(alias, 80, "…")).With("aliases", strings.Join(aliases, ", "))
}
