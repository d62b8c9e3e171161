package bridge

import (
	"context"

	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/platform/fault"
)

// checkAddress asks a tunnel's public address for this link's mark, as an agent
// would reach it. What goes wrong is a warning: the agent's network is not ours.
func (b *Bridge) checkAddress(ctx context.Context, l *link, url string) {
	problem := tunnel.CheckAddress(ctx, b.config.Edge, b.config.Proxy, url, l.mark)
	b.update(func(c *Connection) {
		if ctx.Err() == nil && c.PublicURL == url {
			c.Warning = fault.From(problem)
		}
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
