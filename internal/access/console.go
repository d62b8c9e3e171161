package access

import (
	"crypto/rand"
	"sync"

	"arenabridge/internal/platform/fault"
)

var errTicket = fault.Define(fault.Unauthorized, "access.ticket",
	"This console link has been used already, or is from an earlier launch.", "`arenabridge console` prints a new one.")

// A Console signs browsers in to the admin listener. A link carries a ticket
// that works once, so the admin token never reaches a browser's history. The
// zero value is ready.
type Console struct {
	tickets, tokens sync.Map // sets of digests
}

// NewTicket returns a value that can be traded for a token once.
func (c *Console) NewTicket() string {
	ticket := rand.Text()
	c.tickets.Store(digestOf(ticket), true)
	return ticket
}

// SignIn trades a ticket for a token that lasts as long as the process.
func (c *Console) SignIn(ticket string) (string, error) {
	if _, ok := c.tickets.LoadAndDelete(digestOf(ticket)); !ok {
		return "", errTicket
	}
	token := TokenConsole.New()
	c.tokens.Store(digestOf(token), true)
	return token, nil
}

// Knows reports whether token came from SignIn.
func (c *Console) Knows(token string) bool {
	_, ok := c.tokens.Load(digestOf(token))
	return ok
}

// SignOutAll voids every ticket and token.
func (c *Console) SignOutAll() {
	c.tickets.Clear()
	c.tokens.Clear()
}
