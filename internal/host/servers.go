package host

import (
	"errors"
	"path/filepath"
	"strings"

	"arenabridge/internal/extension/federation"
	"arenabridge/internal/extension/skills"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/settings"
)

func (h *Host) newServers() *federation.Pool {
	return federation.NewPool(federation.Config{
		Version: h.Version, CacheDir: filepath.Join(h.StateDir, "servers"), Secrets: h.Secrets, Mask: h.maskSetting, Changes: h.Changes, Proxy: h.Proxy.Choice,
		Servers: func() map[string]settings.Server { return h.Settings.Get().Servers },
	})
}

func (h *Host) stopServers() {
	if h.Servers != nil { // else the host never started
		h.Servers.Stop()
	}
}

// checkExtensions refuses what a hand may have written of servers and skills.
func checkExtensions(s settings.Settings) error {
	for name, server := range s.Servers {
		if err := federation.Check(name, server); err != nil {
			return settings.InField("servers."+name, err)
		}
	}
	for _, mount := range s.Skills.Mounts {
		if !filepath.IsAbs(mount) {
			return settings.InField("skills.mounts", skills.ErrNotFolder.With("path", mount))
		}
	}
	return nil
}

// CheckServer says why [Host.AddServer] would refuse a server, the keyring aside.
func (h *Host) CheckServer(name string, server settings.Server) error {
	own := []string{h.URLs.API, h.URLs.MCP, h.URLs.Admin}
	if b, err := h.Bridge(); err == nil {
		own = append(own, b.Connection().ListenURL)
	}
	if err := federation.CheckNotSelf(name, server, own...); err != nil {
		return err
	}
	if err := federation.CheckNew(name, server); err != nil {
		return err
	}
	return nameIsFree(h.Settings.Get(), name)
}

func nameIsFree(s settings.Settings, name string) error {
	for taken := range s.Servers {
		if strings.EqualFold(taken, name) {
			return federation.ErrTaken.With("name", taken)
		}
	}
	return nil
}

// AddServer saves a server, with its secrets in the keyring. It does not start it.
func (h *Host) AddServer(name string, server settings.Server, by ledger.By) error {
	if err := h.CheckServer(name, server); err != nil {
		return err
	}
	sealed, err := federation.Seal(h.Secrets, server)
	if err != nil {
		return err
	}
	added := false
	err = h.updateServers(by, "added "+name+" at "+server.Tier, func(s *settings.Settings) error {
		if err := nameIsFree(*s, name); err != nil {
			return err
		}
		s.Servers[name], added = sealed, true
		return nil
	})
	if _, saved := h.Settings.Get().Servers[name]; !added || !saved {
		return errors.Join(err, federation.Forget(h.Secrets, sealed, h.Settings.Get().Servers))
	}
	return err
}

// RemoveServer ends a server, takes its tools from every grant, and deletes its secrets.
func (h *Host) RemoveServer(name string, by ledger.By) error {
	var removed settings.Server
	err := h.updateServers(by, "removed "+name, func(s *settings.Settings) error {
		var ok bool
		if removed, ok = s.Servers[name]; !ok {
			return federation.ErrNotFound.With("name", name)
		}
		delete(s.Servers, name)
		return nil
	})
	if err != nil {
		return err
	}
	return federation.Forget(h.Secrets, removed, h.Settings.Get().Servers)
}

// ChangeServer changes what the operator has chosen for a server's tools. what says how, for the ledger.
func (h *Host) ChangeServer(name, what string, by ledger.By, change func(*settings.Server)) error {
	return h.updateServers(by, what, func(s *settings.Settings) error {
		server, ok := s.Servers[name]
		if !ok {
			return federation.ErrNotFound.With("name", name)
		}
		change(&server)
		s.Servers[name] = server
		return nil
	})
}

func (h *Host) updateServers(by ledger.By, what string, change func(*settings.Settings) error) error {
	defer h.Servers.Sync()
	return h.UpdateSettings(by, "servers: "+what, func(s *settings.Settings) error {
		if s.Servers == nil {
			s.Servers = map[string]settings.Server{}
		}
		return change(s)
	})
}
