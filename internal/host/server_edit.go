package host

import (
	"errors"
	"strings"

	"arenabridge/internal/extension/federation"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/settings"
)

// EditServer replaces the server of a name with next, under a name that may be new. It does not start it.
// Grants are pinned to the server as it was, so if anything changes, they lose its tools.
func (h *Host) EditServer(name, newName string, next settings.Server, by ledger.By) error {
	old, ok := h.Settings.Get().Servers[name]
	if !ok {
		return federation.ErrNotFound.With("name", name)
	}
	if err := h.CheckServer(newName, next); err != nil && (!errors.Is(err, federation.ErrTaken) || !strings.EqualFold(name, newName)) {
		return err
	}
	sealed, err := federation.Seal(h.Secrets, next)
	if err != nil {
		return err
	}
	err = h.updateServers(by, "changed "+name+" to "+newName+" at "+next.Tier, func(s *settings.Settings) error {
		if old, ok = s.Servers[name]; !ok {
			return federation.ErrNotFound.With("name", name)
		}
		edited, err := federation.Edited(old, sealed)
		if err != nil {
			return err
		}
		delete(s.Servers, name)
		if err := nameIsFree(*s, newName); err != nil {
			return err
		}
		s.Servers[newName] = edited
		return nil
	})
	// Whichever of the two is not in the settings now must leave no secret behind.
	saved := h.Settings.Get().Servers
	return errors.Join(err, federation.Forget(h.Secrets, old, saved), federation.Forget(h.Secrets, sealed, saved))
}
