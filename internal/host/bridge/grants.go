package bridge

import (
	"cmp"
	"slices"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/agent/pairing"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/extension/federation"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

var (
	errClosed = fault.Define(fault.Unavailable, "bridge.closed",
		"This folder has just been closed.", "Try again in the one that is open now.")
	errOffline = fault.Define(fault.Conflict, "bridge.offline",
		"A pairing code needs a connection that is online, and this one is {state}.", "Connect first, or wait until it is online.")
)

// CheckScope refuses a scope that this machine can't honour. A missing sandbox
// is never made up for with a weaker mode.
func CheckScope(scope access.Scope) error {
	if scope.Commands == access.CommandsSandbox {
		return shell.ProbeSandbox()
	}
	return nil
}

// WithServers fixes the servers that exist now on a scope, which may yet be narrowed as far as lowest.
func WithServers(servers *federation.Pool, scope access.Scope, lowest access.Tier) access.Scope {
	scope.Servers, scope.Pins = servers.Offer(func(tier string) bool { return lowest.Includes(access.Tier(tier)) })
	return scope
}

// admit refuses to let anyone new in. It is asked under the reach lock, which
// Stop and Close take afterwards, so that nobody slips in behind them.
func (b *Bridge) admit() error {
	if b.closed {
		return errClosed
	}
	return b.config.Admit()
}

// Terms are what the operator offers with a pairing code.
type Terms struct {
	Scope    access.Scope
	GrantTTL time.Duration
	Language string // of the prompt
	// Predecessor, if set, is the grant whose notes the new agent takes over.
	Predecessor string
}

// An Invitation is a pairing code, and all that goes with it. The code is not kept.
type Invitation struct {
	PublicURL    string             `json:"public_url"`
	ListenURL    string             `json:"listen_url"`
	ConnectorURL string             `json:"connector_url"` // for clients that pair by OAuth
	Code         string             `json:"code"`
	CodeID       string             `json:"code_id"`
	Prompt       string             `json:"prompt"`
	Tier         access.Tier        `json:"tier"`
	Commands     access.CommandMode `json:"commands,omitempty"`
	Expires      string             `json:"expires"`
	// Continued are the agents that Continue let back in.
	Continued []Continued `json:"continued,omitempty"`
	// Move is the line that brings them to a new address. With no code, it is the prompt too.
	Move string `json:"move,omitempty"`
}

// CheckTerms refuses terms that can't be honoured in this folder.
func (b *Bridge) CheckTerms(terms Terms) error {
	return cmp.Or(CheckScope(terms.Scope), b.checkPredecessor(terms.Predecessor))
}

// Invite issues a pairing code for the open connection.
func (b *Bridge) Invite(terms Terms, by ledger.By) (Invitation, error) {
	if err := b.CheckTerms(terms); err != nil {
		return Invitation{}, err
	}
	b.reach.Lock()
	defer b.reach.Unlock()
	connection := b.Connection()
	if connection.State != Online {
		return Invitation{}, errOffline.With("state", connection.State)
	}
	code, text, err := b.Registry.IssueSuccessorCode(terms.Predecessor, terms.Scope, terms.GrantTTL, by)
	if err != nil {
		return Invitation{}, err
	}
	b.update(func(c *Connection) {
		c.AddressChanged, c.ConnectorsLost = false, false
		b.leftBehind = slices.DeleteFunc(b.leftBehind, func(g *access.Grant) bool { return g.ID == terms.Predecessor })
	})
	invitation := connection.Invitation()
	invitation.Code, invitation.CodeID, invitation.Expires = text, code.ID, ledger.Timestamp(code.Expires)
	invitation.Tier, invitation.Commands = code.Tier, code.Commands
	invitation.Prompt, err = pairing.Prompt(terms.Language, connection.PublicURL, text, terms.Scope)
	return invitation, err
}
