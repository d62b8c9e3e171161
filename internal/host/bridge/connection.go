package bridge

import (
	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/notify"
)

// A State is how the connection to the outside is doing.
type State string

// The states.
const (
	Off          State = "off"
	Starting           = State(tunnel.Starting)
	Online             = State(tunnel.Online)
	Reconnecting       = State(tunnel.Reconnecting)
	Failed             = State(tunnel.Failed)
)

// A Connection is what the operator is told of the remote listener and its tunnel.
type Connection struct {
	State     State        `json:"state"`
	Via       Via          `json:"via,omitempty"`
	Step      tunnel.Step  `json:"step,omitzero"`      // while starting, or the one that failed
	ReadyAt   string       `json:"ready_at,omitempty"` // while the step is settling
	ListenURL string       `json:"listen_url,omitempty"`
	Error     *fault.Error `json:"error,omitzero"`
	// PublicURL is withheld until it is safe to look up: asking DNS too early
	// caches the name as missing for half an hour.
	PublicURL string `json:"public_url,omitempty"`
	// AddressChanged says that the tunnel came back under another name, which agents have yet to be told.
	AddressChanged bool `json:"address_changed"`
	// ConnectorsLost says that some of them signed in with OAuth, and must be added anew.
	ConnectorsLost bool `json:"connectors_lost,omitzero"`
	// Warning is why agents may not get through, although the tunnel is online.
	Warning *fault.Error `json:"warning,omitzero"`
}

// Invitation returns an invitation that has the addresses, and no code.
func (c Connection) Invitation() Invitation {
	return Invitation{PublicURL: c.PublicURL, ListenURL: c.ListenURL, ConnectorURL: c.PublicURL + "/mcp"}
}

// Connection returns the state of the connection.
func (b *Bridge) Connection() Connection {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.connection
}

func (b *Bridge) update(change func(*Connection)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change(&b.connection)
	b.config.Changes.Publish(notify.Status)
}
