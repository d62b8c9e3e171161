package host

import (
	"path/filepath"
	"slices"

	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/platform/settings"
	"arenabridge/internal/workspace"
)

// SettingsError returns why the settings file could not be loaded at the
// start, if that is still so. Once it has been mended, it is loaded.
func (h *Host) SettingsError() error {
	h.mu.Lock()
	broken := h.notices[aboutSettings] != nil
	h.mu.Unlock()
	if !broken {
		return nil
	}
	err := h.Settings.Load()
	h.notice(aboutSettings, err)
	if err == nil {
		h.learnSettings(h.Settings.Get())
		h.Changes.Publish(notify.Settings)
	}
	return err
}

// UpdateSettings changes the settings, saves them and puts them in force.
// what names the part that changed, for the ledger.
func (h *Host) UpdateSettings(by ledger.By, what string, change func(*settings.Settings) error) error {
	record := func() error { return h.Ledger.Record(ledger.Event{Type: ledger.SettingsChanged, By: by, Name: what}) }
	if err := h.Settings.Update(change, record); err != nil {
		return err
	}
	h.notice(aboutSettings, nil)
	h.learnSettings(h.Settings.Get())
	defer h.Changes.Publish(notify.Settings)
	if b, err := h.Bridge(); err == nil {
		scope, err := h.LocalScope()
		if err != nil {
			return err
		}
		b.RetireLocalGrant(scope, by)
		return b.ApplySettings()
	}
	return nil
}

// NewSettings returns the store of a state folder's settings, not yet loaded.
func NewSettings(stateDir string) *settings.Store {
	return settings.NewStore(filepath.Join(stateDir, settings.FileName), checkSettings)
}

func checkSettings(s settings.Settings) error {
	for _, list := range []struct {
		field    string
		patterns []string
	}{{"protected.secret", s.Protected.Secret}, {"protected.sensitive", s.Protected.Sensitive}, {"protected.exempt", s.Protected.Exempt}} {
		for _, pattern := range list.patterns {
			if err := workspace.CheckPattern(pattern); err != nil {
				return settings.InField(list.field, err)
			}
		}
	}
	for _, pattern := range s.Protected.Exempt {
		if err := workspace.CheckExemption(pattern, slices.Concat(s.Protected.Secret, s.Protected.Sensitive)); err != nil {
			return settings.InField("protected.exempt", err)
		}
	}
	return checkExtensions(s)
}
