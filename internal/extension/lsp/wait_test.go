package lsp_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"arenabridge/internal/extension/lsp"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/settings"
)

func TestTheToolHonoursWait(t *testing.T) {
	self, err := os.Executable()
	check(t, err)
	h := hosttest.Start(t, hosttest.Files{"a.x": "name"})
	check(t, h.UpdateSettings(ledger.ByBridge, "navigation", func(s *settings.Settings) error {
		s.SandboxReadOnly = []string{filepath.Dir(self)}
		s.Navigation.Servers = []settings.LanguageServer{{
			Name: "scripted", Command: []string{self, scriptedArg}, Languages: map[string]string{".x": "x"},
			Options: map[string]any{"textDocument/references": "hang"},
		}}
		return nil
	}))
	_, err = h.Operator.EnableLanguageServer("scripted")
	check(t, err)
	agent := h.Pair("ask")
	ctx, cancel := context.WithTimeout(t.Context(), lsp.Limit-time.Second)
	defer cancel()
	got, err := agent.CallContext(ctx, "lsp", hosttest.Args{"action": "references", "path": "a.x", "line": 1, "symbol": "name", "wait": 0})
	if err != nil || got.Code != fault.Busy {
		t.Errorf("got %+v, %v", got, err)
	}
}
