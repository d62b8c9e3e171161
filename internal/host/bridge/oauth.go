package bridge

import (
	"arenabridge/internal/agent/pairing"
	"arenabridge/internal/agent/pairing/oauth"
)

// doors returns the ways to a pairing beside /pair.
func (b *Bridge) doors(pairings *pairing.Pairing) []pairing.Door {
	return []pairing.Door{oauth.New(oauth.Config{
		PublicURL: func() string { return b.Connection().PublicURL },
		Pairing:   pairings,
		Registry:  b.Registry,
	})}
}
