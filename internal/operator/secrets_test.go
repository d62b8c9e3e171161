package operator_test

import (
	"maps"
	"runtime"
	"testing"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/settings"
)

func TestExemptingAFileFreesNoOther(t *testing.T) {
	names := []string{
		"config.py", "sub/config.py", "a[1].py", "a1.py", "{x,config}.py", "x,config.py", "x;config.py", "x，config.py",
		"sub # note.py", "my config.py", "it's.py", "cost$", "说明/配置.py",
	}
	if runtime.GOOS != "windows" {
		names = append(names, "*.py", "sub /config.py", `sub"`, "x|config.py", "x\tconfig.py", "trailing ")
	}
	files := hosttest.Files{}
	for _, name := range names {
		files[name] = "text\n"
	}
	h, other := hosttest.Start(t, files), hosttest.Start(t, maps.Clone(files))
	here, err := h.Bridge()
	hosttest.Check(t, err)
	there, err := other.Bridge()
	hosttest.Check(t, err)
	for _, exempted := range names {
		h.ChangeSettings(func(s *settings.Settings) { s.Protected.Exempt = nil })
		hosttest.Check(t, h.Operator.ExemptFile(exempted))
		other.ChangeSettings(func(s *settings.Settings) { s.Protected = h.Settings.Get().Protected })
		for _, name := range names {
			if got, elsewhere := here.Workspace.Exempt(name), there.Workspace.Exempt(name); got != (name == exempted) || elsewhere {
				t.Errorf("with %q: got %q exempt here %t and in another folder %t, want %t and false", h.Settings.Get().Protected.Exempt, name, got, elsewhere, name == exempted)
			}
		}
	}
}

func TestAClickDoesNotMakeASensitiveFileOrdinary(t *testing.T) {
	h := hosttest.Start(t, hosttest.Files{".github/workflows/ci.yml": "text\n"})
	if err := h.Operator.ExemptFile(".github/workflows/ci.yml"); fault.CodeOf(err) != fault.Invalid || len(h.Settings.Get().Protected.Exempt) > 0 {
		t.Errorf("got %v and the exemptions %q, want a refusal and none", err, h.Settings.Get().Protected.Exempt)
	}
}
