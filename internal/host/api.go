package host

import (
	"arenabridge/internal/agent/gateway"
	"arenabridge/internal/platform/settings"
)

// newGateway returns what the api listener serves.
func (h *Host) newGateway() *gateway.Gateway {
	return gateway.New(gateway.Config{
		Ledger: h.Ledger, Changes: h.Changes, Secrets: h.Secrets, Proxy: h.Proxy.Choice, Memory: h.memory,
		Settings: func() settings.Gateway { return h.Settings.Get().Gateway },
		Admit: func(token string) error {
			if err := h.APIToken.Check(token); err != nil {
				return err
			}
			return h.admit()
		},
	})
}
