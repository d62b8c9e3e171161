package operator_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/extension/lsp"
	"arenabridge/internal/host"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/settings"
)

func TestLanguageServersAreEnabledPerWorkspace(t *testing.T) {
	h := hosttest.Start(t, hosttest.Files{"a.lua": ""}, func(o *host.Options) { o.Window = true })
	program, err := os.Executable() // never asked anything, and so never run
	hosttest.Check(t, err)
	lua := settings.LanguageServer{Name: "Lua", Command: []string{program}, Languages: map[string]string{"*.LUA": "lua"}}
	want := func(state lsp.State, code fault.Code) func(operator.Navigation, error) {
		return func(_ operator.Navigation, err error) {
			t.Helper()
			now, _ := h.Operator.Navigation()
			if fault.CodeOf(err) != code || now.Servers[0].State != state {
				t.Fatalf("got %v and %+v, want %q and %s", err, now.Servers[0], code, state)
			}
		}
	}
	commandLine := operator.New(h.Host, ledger.DoorCLI)
	want(lsp.Off, fault.Forbidden)(commandLine.SaveLanguageServer(lua))
	want(lsp.Off, fault.Invalid)(h.Operator.SaveLanguageServer(settings.LanguageServer{Name: "lua", Command: []string{"bin/lua"}, Languages: lua.Languages}))
	want(lsp.Off, fault.Invalid)(h.Operator.SaveLanguageServer(settings.LanguageServer{Name: "lua", Command: lua.Command}))
	want(lsp.Off, "")(h.Operator.SaveLanguageServer(lua))
	if got := h.Local().Call("lsp", hosttest.Args{"action": "symbols", "path": "a.lua"}); got.Code != fault.Unavailable || !strings.Contains(got.Text, "lsp enable lua") {
		t.Errorf("before it is enabled: %+v", got)
	}
	want(lsp.Off, fault.Forbidden)(commandLine.EnableLanguageServer("lua"))
	want(lsp.Off, fault.NotFound)(h.Operator.EnableLanguageServer("lau"))
	want(lsp.Idle, "")(h.Operator.EnableLanguageServer("LUA"))

	h.ChangeSettings(func(s *settings.Settings) { *s = settings.Default() })
	hosttest.Check(t, h.Operator.OpenWorkspace(t.TempDir()))
	want(lsp.Off, "")(h.Operator.Navigation())
	h.Restart()
	want(lsp.Idle, "")(h.Operator.Navigation())

	want(lsp.Off, "")(operator.New(h.Host, ledger.DoorCLI).DisableLanguageServer("lua"))
	want(lsp.Idle, "")(h.Operator.EnableLanguageServer("lua"))
	want(lsp.Idle, fault.NotFound)(h.Operator.RemoveLanguageServer("gopls"))
	want(lsp.Off, "")(h.Operator.RemoveLanguageServer("lua"))
	lua.Command = []string{"no-such-server"}
	want(lsp.Off, "")(h.Operator.SaveLanguageServer(lua))
	want(lsp.Off, fault.Unavailable)(h.Operator.EnableLanguageServer("lua"))
	if state, _ := h.Operator.Navigation(); state.Servers[0].Installed || !slices.Equal(state.Servers[0].Extensions, []string{".lua"}) {
		t.Errorf("got %+v", state.Servers[0])
	}
}
