// Package federation is a client of other MCP servers, whose tools are offered
// to agents as SERVER__TOOL. It decides nothing: each call reaches it as an
// action that was approved.
//
// No server is trusted. Its annotations are dropped; its messages are bounded
// in size and rate; and nothing that it does holds a lock, so a slow or dead one
// delays its own calls only. The tools that it last listed are kept on disk,
// and so can be offered before it has started. They are listed again before
// each call, which is refused if the tool is no longer what the operator saw.
package federation

import (
	"context"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/platform/proxy"
	"arenabridge/internal/platform/secrets"
	"arenabridge/internal/platform/settings"
)

// Topic is published when a server's settings, state or tools change.
const Topic notify.Topic = "servers"

// retryPause is how long a server that failed is left alone, unless it is called.
const retryPause = 30 * time.Second

// Config is what a pool borrows from its host.
type Config struct {
	Version  string
	CacheDir string
	Servers  func() map[string]settings.Server // as they are now
	Secrets  secrets.Store
	// Mask returns the mask of a value in a server's settings, which has the given name there, or "".
	Mask    func(name, value string) string
	Proxy   proxy.Finder
	Changes *notify.Hub
}

// A Pool holds the configured servers, and starts each when it is first needed.
type Pool struct {
	Answers HeldAnswers

	config Config
	links  sync.Map // every *link that is not yet gone

	mu      sync.Mutex
	servers map[string]*server
}

// A server is one configuration's state. The pool's lock guards what can change, legacy aside.
type server struct {
	name, pin string
	life      context.Context // ends when the settings no longer have it
	end       context.CancelCauseFunc
	legacy    atomic.Bool // it does not survive the probe for the modern era
	settings.Server
	listing
	link    *link // the latest, if any
	failed  time.Time
	refusal *fault.Error // of the latest request for its tools
}

// NewPool returns a pool that has started nothing.
func NewPool(config Config) *Pool { return &Pool{config: config, servers: map[string]*server{}} }

// lock takes the lock, and brings the servers in line with the settings. One
// whose program or address has changed is another server.
func (p *Pool) lock() (unlock func()) {
	p.mu.Lock()
	configured := p.config.Servers()
	for name, s := range p.servers {
		if now, ok := configured[name]; !ok || pin(name, now) != s.pin {
			if s.link != nil {
				s.link.end(errStopped)
			}
			s.end(errRemoved.With("name", name))
			_ = os.Remove(p.cachePath(s)) // nothing reads it again
			delete(p.servers, name)
		}
	}
	for name, now := range configured {
		if p.servers[name] == nil {
			s := &server{name: name, pin: pin(name, now)}
			s.life, s.end = context.WithCancelCause(context.Background())
			p.servers[name], s.listing = s, p.recall(s)
		}
		p.servers[name].Server = now
	}
	return p.mu.Unlock
}

// Lifetime returns a context that ends, with the reason as its cause, when a tool's server is removed or changed.
func (p *Pool) Lifetime(t Tool) context.Context {
	defer p.lock()()
	if s := p.servers[t.Server]; s != nil && s.pin == t.pin {
		return s.life
	}
	ended, end := context.WithCancelCause(context.Background())
	end(errRemoved.With("name", t.Server))
	return ended
}

// Sync ends the servers that the settings no longer have, and announces the change.
func (p *Pool) Sync() {
	defer p.lock()()
	p.config.Changes.Publish(Topic)
}

func (p *Pool) sorted() (servers []*server) {
	for _, name := range slices.Sorted(maps.Keys(p.servers)) {
		servers = append(servers, p.servers[name])
	}
	return servers
}

// Stop ends every connection and child, and returns when they are gone. The next call starts its server again.
func (p *Pool) Stop() {
	var ending []*link
	p.mu.Lock()
	for l := range p.links.Range {
		ending = append(ending, l.(*link))
		l.(*link).end(errStopped)
	}
	p.mu.Unlock()
	for _, l := range ending {
		<-l.gone
	}
}

// Restart connects to a server afresh, and waits until it is ready, it has failed, or ctx ends.
func (p *Pool) Restart(ctx context.Context, name string) {
	unlock := p.lock()
	var l *link
	if s, ok := p.servers[name]; ok && ctx.Err() == nil {
		if s.link != nil {
			s.link.end(errStopped)
		}
		l = p.connect(s)
	}
	unlock()
	if l != nil {
		_ = l.await(ctx) // its status tells
	}
}

// A State is how a server is doing.
type State string

// The states.
const (
	Idle     State = "idle" // it starts when it is needed
	Starting State = "starting"
	Ready    State = "ready"
	Failed   State = "failed"
)

// A Status is a server as the operator sees it. It holds nothing from the keyring or the environment,
// and what looks like a secret in its command or URL is masked.
type Status struct {
	Name     string         `json:"name"`
	Tier     string         `json:"tier"`
	Command  []string       `json:"command,omitempty"`
	Cwd      string         `json:"cwd,omitempty"`
	URL      string         `json:"url,omitempty"`
	Env      []string       `json:"env"`     // names only
	Headers  []string       `json:"headers"` // names only
	State    State          `json:"state"`
	Protocol string         `json:"protocol,omitempty"` // while ready
	Error    *fault.Error   `json:"error,omitzero"`
	Log      string         `json:"log,omitempty"` // the end of what it printed besides messages
	Tools    []Tool         `json:"tools"`         // as last listed
	Unlisted []Mark         `json:"unlisted"`      // the marks on tools that are not among those
	Warnings []*fault.Error `json:"warnings"`      // of its settings, and why some tools are left out
}

// Statuses describes every server, by name. It starts none.
func (p *Pool) Statuses() []Status {
	defer p.lock()()
	statuses := []Status{}
	for _, s := range p.sorted() {
		statuses = append(statuses, s.status())
	}
	return statuses
}

// Status describes one server.
func (p *Pool) Status(name string) (Status, error) {
	defer p.lock()()
	s, ok := p.servers[name]
	if !ok {
		return Status{}, ErrNotFound.With("name", name)
	}
	return s.status(), nil
}

func (s *server) status() Status {
	command, address := concealed(s.Server)
	status := Status{
		Name: s.name, Tier: s.Tier, Command: command, Cwd: s.Cwd, URL: address, Env: names(s.Env), Headers: names(s.Headers),
		State: Idle, Tools: s.tools(), Unlisted: s.unlisted(), Warnings: append([]*fault.Error{}, exposures(s.Server)...),
	}
	status.Warnings = append(status.Warnings, s.Warnings...)
	if s.refusal != nil {
		status.Warnings = append(status.Warnings, s.refusal)
	}
	if s.link != nil {
		status.State, status.Error = s.link.state()
		status.Log = s.link.log.String()
	}
	if status.State == Ready {
		status.Protocol = s.link.client.ProtocolVersion()
	}
	return status
}

func names(values map[string]string) []string {
	return append([]string{}, slices.Sorted(maps.Keys(values))...)
}
