package bridge

import (
	"errors"
	"net/http"

	"arenabridge/internal/access"
	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/platform/fault"
)

// checkAddress asks a tunnel's public address for this link's mark, as an agent
// would reach it. What goes wrong is a warning: the agent's network is not ours.
func (b *Bridge) checkAddress(l *link, url string) {
	problem := tunnel.CheckAddress(l.ctx, b.config.Edge, b.config.Proxy, url, l.mark)
	b.update(func(c *Connection) {
		// Only a named tunnel's bot rules are the operator's to change, and an agent that got through outranks our own try.
		bots := errors.Is(problem, tunnel.ErrBotsBlocked)
		if l.ctx.Err() == nil && c.PublicURL == url && (bots && c.Via == ViaNamed || !bots && !l.reached.Load()) {
			c.Warning = fault.From(problem)
		}
	})
}

// noteReached withdraws the doubt about an address once a paired agent has come through it,
// and the line that would move that agent there.
func (b *Bridge) noteReached(l *link, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !l.reached.Swap(true) {
			b.update(func(c *Connection) {
				if c.Warning != nil && !c.Warning.Is(tunnel.ErrBotsBlocked) {
					c.Warning = nil
				}
			})
		}
		b.arrived(access.FromContext(r.Context()))
		next.ServeHTTP(w, r)
	})
}

// signInStranded hears that a hosted client was approved, and never came for its tokens.
// Its user's browser reached us and its servers did not, which is how a zone's bot rules show.
func (b *Bridge) signInStranded() {
	b.update(func(c *Connection) {
		if c.Via == ViaNamed {
			c.Warning = tunnel.ErrBotsBlocked.With("url", c.PublicURL)
		}
	})
}
