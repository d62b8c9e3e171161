package host

import (
	"os"
	"path/filepath"

	"arenabridge/internal/extension/federation"
	"arenabridge/internal/platform/settings"
	"arenabridge/internal/workspace/mask"
)

const maskKeyFile = "mask.key"

// startMask gathers the secrets that lie outside any workspace, and has the ledger mask what it keeps.
func (h *Host) startMask() (err error) {
	if h.maskKey, err = mask.OpenKey(filepath.Join(h.StateDir, maskKeyFile)); err != nil {
		return err
	}
	h.Known.AddEnviron(os.Environ())
	h.Secrets = h.Secrets.Watched(func(name, value string) {
		if !federation.KeepsIn(name) { // all of a server's settings are there, secret or not
			h.Known.Add(value)
		}
	})
	h.Ledger.SetMask(mask.New(h.maskKey, &h.Known, nil))
	return nil
}

// learnSettings makes known the secrets that the settings hold or name.
func (h *Host) learnSettings(s settings.Settings) {
	for _, name := range s.SecretVariables() {
		h.Known.Add(os.Getenv(name))
	}
	for _, server := range s.Servers {
		for _, values := range []map[string]string{server.Env, server.Headers} {
			for name, value := range values {
				h.Known.AddEnviron([]string{name + "=" + value})
			}
		}
	}
}

// maskSetting returns the mask of a value in a server's settings, and makes the value known if its name says that it is secret.
func (h *Host) maskSetting(name, value string) string {
	h.Known.AddEnviron([]string{name + "=" + value})
	return h.maskKey.Mask(value)
}
