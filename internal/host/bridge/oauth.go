package bridge

import (
	"arenabridge/internal/agent/pairing"
	"arenabridge/internal/agent/pairing/oauth"
)

// doors returns the ways to a pairing beside /pair.
func (b *Bridge) doors(pairing *pairing.Pairing) []pairing.Door {
	return []pairing.Door{oauth.New(oauth.Config{
		PublicURL: func() string { return b.Connection().PublicURL },
		Pairing:   pairing,
		Registry:  b.Registry,
	})}
}
