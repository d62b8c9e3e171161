package host

import (
	"net/http"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
)

// The default ports.
const (
	APIPort   = 48270
	MCPPort   = 48271
	AdminPort = 48272
)

// portMoved says, for each listener, who is affected when its usual port is taken.
var portMoved = map[string]*fault.Error{
	"api": fault.Define(fault.Unavailable, "host.api_port_moved",
		"Port {port} is taken, so the model gateway is at {url}/v1 this time.",
		"An editor that uses your models through ArenaBridge needs this address. Agents need nothing."),
	"mcp": fault.Define(fault.Unavailable, "host.mcp_port_moved",
		"Port {port} is taken, so the MCP server for local clients is at {url}/mcp this time.",
		"Clients that name the usual port need this address. Those that use `arenabridge stdio` need nothing."),
	"admin": fault.Define(fault.Unavailable, "host.admin_port_moved",
		"Port {port} is taken, so the browser console is at {url} this time.",
		"`arenabridge console` prints a link to it. The window and the command line need nothing."),
}

// URLs are where the local listeners are.
type URLs struct {
	API   string `json:"api_url"`
	MCP   string `json:"mcp_url"`
	Admin string `json:"admin_url"`
}

type listeners struct{ api, mcp, admin *httpguard.Listener }

func (l listeners) close() {
	for _, listener := range []*httpguard.Listener{l.api, l.mcp, l.admin} {
		if listener != nil {
			listener.Close()
		}
	}
}

func (h *Host) listen() (err error) {
	l := &h.listeners
	if l.api, err = h.bind("api", h.APIPort, APIPort); err != nil {
		return err
	}
	if l.mcp, err = h.bind("mcp", h.MCPPort, MCPPort); err != nil {
		return err
	}
	if l.admin, err = h.bind("admin", h.AdminPort, AdminPort); err != nil {
		return err
	}
	h.URLs = URLs{API: l.api.URL(), MCP: l.mcp.URL() + "/mcp", Admin: l.admin.URL()}
	l.api.Serve(h.Gateway)
	l.mcp.Serve(http.HandlerFunc(h.serveMCP))
	l.admin.Serve(h.Admin(h))
	return publishURLs(h.StateDir, h.URLs)
}

// bind takes a named port or fails. Only a default one gives way to a free one.
func (h *Host) bind(name string, named *int, usual int) (*httpguard.Listener, error) {
	if named != nil {
		return httpguard.Listen(name, *named)
	}
	listener, err := httpguard.Listen(name, usual)
	if err == nil {
		return listener, nil
	}
	if listener, err = httpguard.Listen(name, 0); err == nil {
		h.notice("port "+name, portMoved[name].With("port", usual).With("url", listener.URL()))
	}
	return listener, err
}

func (h *Host) serveMCP(w http.ResponseWriter, r *http.Request) {
	token := httpguard.BearerToken(r)
	b, err := h.Bridge()
	if err != nil { // each workspace has its own token, so with none open, none is right
		httpguard.WriteError(w, access.TokenMCP.Refuse(token))
		return
	}
	var grant *access.Grant
	if err = b.Credential.Check(token); err == nil {
		grant, err = h.LocalGrant(b)
	}
	switch {
	case err != nil:
		httpguard.WriteError(w, err)
	case r.URL.Path != "/mcp":
		httpguard.NotFound(w, r)
	default:
		grant.Touch()
		b.MCP.ServeHTTP(w, r.WithContext(access.NewContext(r.Context(), grant)))
	}
}
