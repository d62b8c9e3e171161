package bridge

import (
	"encoding/json/v2"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"arenabridge/internal/access"
	"arenabridge/internal/agent/pairing"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/settings"
)

// In a workspace's private folder: who may come back, and where they will look for us.
const (
	agentsFile  = "agents.json"
	addressFile = "address.json"
)

var (
	errNobodyAbsent = fault.Define(fault.Conflict, "bridge.nobody_absent",
		"No agent is waiting to continue in this folder. One that was revoked, disconnected or stopped can't, nor one that has expired or been away for 7 days.",
		"Connect, and give the agent the new prompt.")
	errNoPredecessor = fault.Define(fault.NotFound, "bridge.no_predecessor",
		"This folder has never had a grant with the id {id}.", "`arenabridge grants` lists the live ones, and `arenabridge log` shows those that ended.")
)

// An Address is where the bridge was last online.
type Address struct {
	Via       Via    `json:"via"`
	PublicURL string `json:"public_url"`
	ListenURL string `json:"listen_url"`
	// Settings is the tunnel that Settings named then. A request may have chosen another.
	Settings settings.Tunnel `json:"settings"`
}

// Route returns the way to be reached there again. A quick tunnel's name can't be had twice.
func (a Address) Route() Route {
	if a.Via == ViaQuick || a.PublicURL == a.ListenURL {
		return Route{Via: a.Via}
	}
	return Route{Via: a.Via, PublicURL: a.PublicURL}
}

func (b *Bridge) privateFile(name string) string {
	return filepath.Join(b.config.StateDir, privateFolders, b.Info.ID, name)
}

// LastAddress returns where the bridge was last online, or the zero Address.
func (b *Bridge) LastAddress() (last Address) {
	data, err := os.ReadFile(b.privateFile(addressFile))
	if err != nil || json.Unmarshal(data, &last) != nil {
		return Address{}
	}
	return last
}

func (b *Bridge) saveAddress(address Address) {
	data, err := json.Marshal(address)
	if err == nil {
		err = settings.WriteFile(b.privateFile(addressFile), data)
	}
	if err != nil { // Continue will then follow the settings
		slog.Error("saving the public address", "error", err)
	}
}

// A Continued is an agent that was let back in.
type Continued struct {
	ID   string      `json:"id"`
	Name string      `json:"name"`
	Tier access.Tier `json:"tier"`
}

// Continue is Connect for the agents that were paired when the folder was last
// closed. Their tokens work from the first request, since an OAuth client that
// is refused once throws its own away.
func (b *Bridge) Continue(route Route, by ledger.By) (continued []Continued, err error) {
	l, err := b.connect(route, true, by)
	if err != nil {
		return nil, err
	}
	for _, g := range l.continued {
		b.History.ReachBack(g.Created)
		continued = append(continued, Continued{g.ID, g.Name, g.Tier})
	}
	return continued, nil
}

// MovePrompt returns the line that brings an agent with client.py to the
// present address, or "" if none is left at an old one.
func (b *Bridge) MovePrompt(language string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !slices.ContainsFunc(b.leftBehind, (*access.Grant).Live) {
		return ""
	}
	return pairing.MovePrompt(language, b.connection.PublicURL)
}

// noteMove starts to wait for the agents that must be told of a new address.
func (b *Bridge) noteMove() {
	signIns := b.Registry.SignIns()
	paired := slices.DeleteFunc(b.Registry.Grants(), func(g *access.Grant) bool {
		_, connector := signIns[g]
		return g.Origin != access.Paired || connector
	})
	b.update(func(c *Connection) {
		b.leftBehind, c.AddressChanged, c.ConnectorsLost = paired, true, len(signIns) > 0
	})
}

// arrived notes that an agent has found the new address.
func (b *Bridge) arrived(agent *access.Grant) {
	b.mu.Lock()
	awaited := slices.Contains(b.leftBehind, agent)
	b.mu.Unlock()
	if !awaited {
		return
	}
	b.update(func(c *Connection) {
		b.leftBehind = slices.DeleteFunc(b.leftBehind, func(g *access.Grant) bool { return g == agent || !g.Live() })
		if len(b.leftBehind) == 0 && !c.ConnectorsLost {
			c.AddressChanged = false
		}
	})
}

// checkPredecessor refuses to hand over the notes of a grant that this folder never had.
func (b *Bridge) checkPredecessor(id string) error {
	if id == "" {
		return nil
	}
	lineage, err := b.config.Ledger.Lineage(b.Info.ID, id)
	if err == nil && len(lineage) == 0 {
		return errNoPredecessor.With("id", id)
	}
	return err
}
