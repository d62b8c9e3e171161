package operator

import (
	"context"
	"strings"
	"time"

	"arenabridge/internal/extension/federation"
	"arenabridge/internal/host"
	"arenabridge/internal/platform/settings"
	"arenabridge/internal/platform/userpath"
)

// serverStartTime is how long a method waits to report how a server's start went. The start itself goes on.
const serverStartTime = 8 * time.Second

// Servers returns the federated servers, with their states and tools. It starts none.
func (o *Operator) Servers() ([]federation.Status, error) { return o.host.Servers.Statuses(), nil }

// A ServerRequest adds a server, with either a command or a URL. The values of Env and Headers and the
// URL's query go to the OS keyring, but for those that refer to an environment variable as ${NAME}, as Command and URL can too.
type ServerRequest struct {
	Name    string            `json:"name"`
	Tier    string            `json:"tier"` // code or exec
	Command []string          `json:"command,omitempty"`
	Cwd     string            `json:"cwd,omitempty"` // "" is the home folder
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	SSE     bool              `json:"sse,omitzero"` // the older HTTP+SSE transport
	Headers map[string]string `json:"headers,omitempty"`
}

func (r ServerRequest) server() settings.Server {
	return settings.Server{
		Tier: strings.ToLower(r.Tier), Command: userpath.ParseCommand(r.Command), Cwd: userpath.Parse(r.Cwd), Env: r.Env, URL: strings.TrimSpace(r.URL), SSE: r.SSE, Headers: r.Headers,
	}
}

// AddServer saves a server for the grants issued from now on, and starts it to learn its tools.
// One that fails to start is added all the same: its status says why. If the local grant is replaced, a warning says so.
func (o *Operator) AddServer(request ServerRequest) (federation.Status, error) {
	if err := o.mayWiden(); err != nil {
		return federation.Status{}, err
	}
	local := o.localGrant()
	err := o.host.AddServer(request.Name, request.server(), o.by)
	if err != nil {
		return federation.Status{}, err
	}
	o.startServer(request.Name)
	return o.statusAfter(request.Name, local)
}

// RestartServer connects to a server afresh, which lists its tools again.
func (o *Operator) RestartServer(name string) (federation.Status, error) {
	if err := o.mayWiden(); err != nil {
		return federation.Status{}, err
	}
	if o.host.Stopped() {
		return federation.Status{}, host.ErrStopped
	}
	local := o.localGrant()
	o.startServer(name)
	return o.statusAfter(name, local)
}

func (o *Operator) startServer(name string) {
	if o.host.Stopped() {
		return
	}
	ctx, cancel := context.WithTimeout(o.host.Context(), serverStartTime)
	defer cancel()
	o.host.Servers.Restart(ctx, name)
	if o.host.Stopped() { // a Stop came just before the start
		o.host.Servers.Stop()
	}
}

// RemoveServer ends a server, takes its tools from every grant, and deletes its secrets.
func (o *Operator) RemoveServer(name string) error { return o.host.RemoveServer(name, o.by) }
