package operator_test

import (
	"os"
	"slices"
	"testing"

	"arenabridge/internal/access"
	"arenabridge/internal/host"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
)

func TestSavingKeepsAnEditMadeByHand(t *testing.T) {
	h := hosttest.Start(t, nil)
	shown := h.Settings.Get()
	shown.Protected.Secret = []string{"kept", "dropped-by-hand", "dropped-in-form"}
	_, err := h.Operator.EditSettings(operator.SettingsEdit{From: h.Settings.Get(), To: shown})
	hosttest.Check(t, err)
	const byHand = `{"local_tier": "ask", "retention": {"days": 7}, "protected": {"secret": ["kept", "dropped-in-form", "by-hand"]}}`
	hosttest.Check(t, os.WriteFile(h.Settings.Path(), []byte(byHand), 0o600))

	dark := shown
	dark.Theme = "dark"
	saved, err := h.Operator.EditSettings(operator.SettingsEdit{From: shown, To: dark})
	if got := saved.Values; err != nil || got.Theme != "dark" || got.LocalTier != "ask" || !slices.Contains(got.Protected.Secret, "by-hand") {
		t.Fatalf("got %+v, %v", got, err)
	}

	// The form was filled before any of that came into force.
	edited := shown
	edited.Protected.Secret, edited.Retention.Megabytes = []string{"kept", "dropped-by-hand", "in-form"}, 9
	saved, err = h.Operator.EditSettings(operator.SettingsEdit{From: shown, To: edited})
	if got := saved.Values; err != nil || got.Theme != "dark" || got.Retention.Days != 7 || got.Retention.Megabytes != 9 ||
		!slices.Equal(got.Protected.Secret, []string{"kept", "in-form", "by-hand"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestStatusTellsWhatLocalClientsMayDo(t *testing.T) {
	h := hosttest.Start(t, nil, func(o *host.Options) { o.LocalTier, o.LocalCommands = "exec", "open" })
	if status, err := h.Operator.Status(); err != nil || status.Local == nil || status.Local.Commands != access.CommandsOpen {
		t.Errorf("got %+v, %v", status.Local, err)
	}
	hosttest.Check(t, h.Operator.Stop())
	if status, err := h.Operator.Status(); err != nil || status.Local != nil {
		t.Errorf("while stopped: %+v, %v", status.Local, err)
	}
}
